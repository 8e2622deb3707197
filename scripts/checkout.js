import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

export const inCheckout = (...steps) => path.join(import.meta.dirname, '..', ...steps);

export function readIfThere(file) {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return undefined;
  }
}

/** All of the step's output goes to stderr, since stdout may be the command's JSON. */
export function runStep(doing, command, args) {
  console.error(`ludus: ${doing}…`);
  const { status, error } = spawnSync(command, args, {
    cwd: inCheckout(),
    stdio: ['ignore', 2, 2],
  });
  if (status !== 0) throw new Error(`${doing} failed${error ? `: ${error.message}` : ''}`);
}
