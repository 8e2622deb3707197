/* global playerWith */

const onLine = playerWith(() => () => Math.random());
