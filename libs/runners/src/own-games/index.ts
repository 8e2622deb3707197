// A user's game plays only inside isolate hosts, where a watchdog can end it. Services know it by its
// outline. Its code runs in a command's own process only to be packed, and to draw a replay.

import type { PackedGame } from './package.ts';

export { GameError } from './game-error.ts';
export {
  admitGame,
  fetchGame,
  knowGame,
  trustGame,
  unpackGame,
  type PackedGame,
} from './package.ts';

/** Whoever plays only bundled games is spared the start-up of esbuild. */
export async function readGame(file: string): Promise<PackedGame> {
  return (await import('./read.ts')).readGame(file);
}
