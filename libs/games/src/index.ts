import { jsonProtocol } from '@ludus/match';
import type { BundledGame } from './bundled-game.ts';
import { connect4 } from './connect4/index.ts';
import { crissCross } from './criss-cross/index.ts';
import { filler } from './filler/index.ts';
import { fruitbots } from './fruitbots/index.ts';
import { hive } from './hive/index.ts';
import { poker, pokerTable } from './poker/index.ts';
import { uno } from './uno/index.ts';

export type { BuiltinBot, BundledGame } from './bundled-game.ts';
export { checkConformance, seatCountsOf, type Conformance } from './conformance/index.ts';
export type { OnePly, Problem, Serving } from './serving.ts';
export * as fillerParts from './filler/index.ts';
export { BrokenRules, completeGame, type CallWatcher } from './own/complete.ts';
export { OWN_PROTOCOLS, describeAsJson, outlinedGame } from './own/outline.ts';
export { SCRIPT_PARAMETERS, runScript } from './own/script.ts';
export { Playthrough, type Step } from './playthrough.ts';

export const GAMES: readonly BundledGame[] = [
  fruitbots,
  filler,
  crissCross,
  hive,
  poker,
  pokerTable,
  connect4,
  uno,
].map((game: BundledGame) => ({ ...game, protocols: [...game.protocols, jsonProtocol] }));

/** The users' games that this process knows, by `NAME@HASH`. */
const registered = new Map<string, BundledGame>();

export function registerGame(game: BundledGame): void {
  registered.set(`${game.rules.name}@${game.hash ?? ''}`, game);
}

/** A bundled game by its name. A registered one also takes its hash, which may be given as `NAME@HASH`. */
export function findGame(name: string, hash?: string): BundledGame | undefined {
  if (hash !== undefined) return registered.get(`${name}@${hash}`);
  return registered.get(name) ?? GAMES.find((game) => game.rules.name === name.toLowerCase());
}
