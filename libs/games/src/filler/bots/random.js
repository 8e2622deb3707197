/* global playerWith */

const onLine = playerWith(() => ({ costAt: () => Math.random() }));
