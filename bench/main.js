// `npm run bench` takes a few minutes; `npm run bench -- --large` adds the comparison of peak memory.

import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { measure } from './measure.js';

const MATCHES = 20_000;
const MANY_MATCHES = 200_000;
const CORES = Math.min(2, availableParallelism());
const ROUNDS = 2;
const LEAST_SHARE = 0.5;
const MOST_GROWTH = 1.2;

const { values: flags } = parseArgs({ options: { large: { type: 'boolean' } } });
const here = (...steps) => path.join(import.meta.dirname, ...steps);
const ludus = (...args) => measure(process.execPath, [here('..', 'bin', 'ludus.js'), ...args]);
const whole = (number) => Math.round(number).toLocaleString('en');
const percent = (share) => `${Math.round(share * 100)}%`;

for (const name of Object.keys(process.env))
  if (name.startsWith('LUDUS_')) delete process.env[name];

/** The whole command, from start-up to stored results and standings. */
async function runLudus(bots, matches) {
  const data = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
  try {
    const measured = await ludus(
      'run',
      'fruitbots',
      ...bots,
      '--matches',
      matches,
      '--jobs',
      CORES,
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

/**
 * One loop on each core, since a core is slower when its neighbours are busy. With and without V8's
 * helper threads, since either may be the cheaper.
 */
async function runBareLoops(bots, calls) {
  const runs = [];
  for (const threads of [[], ['--single-threaded']]) {
    const args = [
      '--no-node-snapshot',
      ...threads,
      here('bare-loop.js'),
      MATCHES / CORES,
      calls,
      ...bots,
    ];
    const loops = await Promise.all(
      Array.from({ length: CORES }, () => measure(process.execPath, args)),
    );
    runs.push({ cpuSeconds: loops.reduce((sum, loop) => sum + loop.cpuSeconds, 0) });
  }
  return runs;
}

const cheapest = (runs) => runs.toSorted((one, other) => one.cpuSeconds - other.cpuSeconds)[0];

function verdict(met) {
  if (!met) process.exitCode = 1;
  return met ? 'met' : 'MISSED';
}

async function compareSpeed(title, bots) {
  const [ours, bare] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await runLudus(bots, MATCHES));
    // One call for each turn, and one for new_game().
    bare.push(...(await runBareLoops(bots, ours[0].turns + 1)));
  }
  const [best, yardstick] = [cheapest(ours), cheapest(bare)];
  const share = yardstick.cpuSeconds / best.cpuSeconds;
  console.log(
    `\n${title}: ${whole(MATCHES)} matches of ${whole(best.turns)} turns, best of ${ROUNDS}`,
  );
  console.log(
    `  ludus run  ${whole(MATCHES / best.cpuSeconds)} matches per CPU-second (${whole(MATCHES / best.wallSeconds)} a second)`,
  );
  console.log(`  bare loop  ${whole(MATCHES / yardstick.cpuSeconds)} matches per CPU-second`);
  console.log(
    `  ${percent(share)} of the bare loop; target ${percent(LEAST_SHARE)}: ${verdict(share >= LEAST_SHARE)}`,
  );
}

async function compareMemory(bots) {
  const [few, many] = [await runLudus(bots, MATCHES), await runLudus(bots, MANY_MATCHES)];
  const growth = many.peakMb / few.peakMb;
  console.log('\nPeak resident memory of all processes together');
  console.log(
    `  ${whole(few.peakMb)} MB at ${whole(MATCHES)} matches, ${whole(many.peakMb)} MB at ${whole(MANY_MATCHES)}`,
  );
  console.log(
    `  ${percent(growth)}; target at most ${percent(MOST_GROWTH)}: ${verdict(growth <= MOST_GROWTH)}`,
  );
}

const [wanderer, idler] = ['wanderer.js', 'idler.js'].map((file) => here('bots', file));
console.log(`Node ${process.versions.node}, ${CORES} cores of ${cpus()[0]?.model}`);
await compareSpeed('Two bots that always pass', [idler, idler]);
await compareSpeed('Two bots that move at random', [wanderer, wanderer]);
if (flags.large) await compareMemory([wanderer, wanderer]);
