import { jsonProtocol } from '@ludus/match';
import type { BundledGame } from './bundled-game.ts';
import { games as connect4 } from './connect4/index.ts';
import { games as crissCross } from './criss-cross/index.ts';
import { games as filler } from './filler/index.ts';
import { fruitbots } from './fruitbots/index.ts';
import { games as hive } from './hive/index.ts';
import { games as poker } from './poker/index.ts';
import { games as uno } from './uno/index.ts';

export type { BuiltinBot, BundledGame } from './bundled-game.ts';
export * as fillerParts from './filler/index.ts';

export const GAMES: readonly BundledGame[] = [
  fruitbots,
  ...filler,
  ...crissCross,
  ...hive,
  ...poker,
  ...connect4,
  ...uno,
].map((game: BundledGame) => ({ ...game, protocols: [...game.protocols, jsonProtocol] }));

export function findGame(name: string): BundledGame | undefined {
  return GAMES.find((game) => game.rules.name === name.toLowerCase());
}
