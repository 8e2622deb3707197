import type { BundledGame } from '../bundled-game.ts';

export const games: readonly BundledGame[] = [];
