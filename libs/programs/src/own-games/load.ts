import type { PackedGame } from './package.ts';

/** Whoever plays only bundled games is spared the start-up of esbuild. */
export async function readGame(file: string): Promise<PackedGame> {
  return (await import('./read.ts')).bundleGame(file);
}
