// Test files share their modules, so a helper's own `afterAll` would run only after the first to import it.

const cleanUps = [];

export const afterEachFile = (cleanUp) => cleanUps.push(cleanUp);

export const runCleanUps = () => Promise.all(cleanUps.map((cleanUp) => cleanUp()));
