import { BUNDLED_GAMES } from './catalog.ts';
import type { PlayableGame } from './game.ts';

export { BUNDLED_GAMES, GameCatalog, type GameKey } from './catalog.ts';
export { hasSecrets, type BuiltinBot, type GameFacts, type PlayableGame } from './game.ts';
export { checkConformance, seatCountsOf, type Conformance } from './conformance/index.ts';
export type { Problem, Serving } from './serving.ts';
export * as fillerParts from './filler/index.ts';
export { BrokenRules, completeGame, type CallWatcher } from './own/complete.ts';
export { OWN_PROTOCOLS, describeAsJson, factsOf, withoutPositions } from './own/outline.ts';
export { SCRIPT_PARAMETERS, runScript } from './own/script.ts';
export { Playthrough, type Step } from './playthrough.ts';

/** The users' games that this process knows, by `NAME@HASH`. */
const registered = new Map<string, PlayableGame>();

export function registerGame(game: PlayableGame): void {
  registered.set(`${game.rules.name}@${game.hash ?? ''}`, game);
}

/** A bundled game by its name. A registered one also takes its hash, which may be given as `NAME@HASH`. */
export function findGame(name: string, hash?: string): PlayableGame | undefined {
  if (hash !== undefined) return registered.get(`${name}@${hash}`);
  return (
    registered.get(name) ?? BUNDLED_GAMES.find((game) => game.rules.name === name.toLowerCase())
  );
}
