import type { BundledGame } from './bundled-game.ts';
import { fruitbots } from './fruitbots/index.ts';

export type { BuiltinBot, BundledGame } from './bundled-game.ts';

export const GAMES: readonly BundledGame[] = [fruitbots];

export function findGame(name: string): BundledGame | undefined {
  return GAMES.find((game) => game.rules.name === name.toLowerCase());
}
