import { BUNDLED_GAMES, GameCatalog } from '@ludus/games';
import { resolveConditions } from '@ludus/evaluations';

const catalog = new GameCatalog();

export const bundledGame = (name) => catalog.findBundled(name);

/** The bundled games that know their own rules, so that any bot can play them without a referee. */
export const RULED_GAMES = BUNDLED_GAMES.filter(({ needsReferee }) => !needsReferee);

/** Of a bundled game, with every default written out. */
export const conditionsFor = (request) => resolveConditions(bundledGame(request.game), request);
