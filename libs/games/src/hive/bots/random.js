/* global engineWith */

const onLine = engineWith((moves) => moves[Math.floor(Math.random() * moves.length)]);
