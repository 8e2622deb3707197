import { GameCatalog } from '@ludus/games';
import { resolveConditions } from '@ludus/evaluations';

const catalog = new GameCatalog();

export const bundledGame = (name) => catalog.findBundled(name);

/** Of a bundled game, with every default written out. */
export const conditionsFor = (request) => resolveConditions(bundledGame(request.game), request);
