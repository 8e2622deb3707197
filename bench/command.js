import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { measure } from './measure.js';

export const here = (...steps) => path.join(import.meta.dirname, ...steps);
export const ludus = (...args) =>
  measure(process.execPath, [here('..', 'bin', 'ludus.js'), ...args]);

// The user's own server or store would be measured, and written to.
for (const name of Object.keys(process.env))
  if (/^LUDUS_(?!IMAGE|CGROUP)/.test(name)) delete process.env[name];

/** The whole command, from start-up to stored results and standings. */
export async function runLudus(game, bots, matches, jobs) {
  const data = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
  try {
    const measured = await ludus(
      'run',
      game,
      ...bots,
      '--matches',
      matches,
      '--jobs',
      jobs,
      '--data',
      data,
      '--json',
    );
    const rows = (await ludus('matches', '--csv', '--data', data)).stdout
      .trim()
      .split('\n')
      .slice(1);
    if (rows.length !== matches)
      throw new Error(`${rows.length} of ${matches} matches were stored`);
    const turns = rows.reduce((sum, row) => sum + Number(row.split(',')[2]), 0) / matches;
    return { ...measured, turns };
  } finally {
    rmSync(data, { recursive: true });
  }
}
