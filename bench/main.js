// `npm run bench` takes a few minutes; `npm run bench -- --large` adds the comparison of peak memory.

import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { measure } from './measure.js';

const MATCHES = 20_000;
const MANY_MATCHES = 200_000;
const MATCHES_PER_BARE_RUN = 4000;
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
async function runLudus(bots, matches, jobs) {
  const data = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
  try {
    const measured = await ludus(
      'run',
      'fruitbots',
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

/** Its CPU-seconds per match, with or without V8's helper threads, whichever is the cheaper. */
async function runBareLoopUntil(ended, bots, calls) {
  let done = false;
  const finish = () => (done = true);
  ended.then(finish, finish);
  const variants = [[], ['--single-threaded']].map((flags) => ({
    flags,
    cpuSeconds: 0,
    matches: 0,
  }));
  for (let run = 0; !done || run < variants.length; run++) {
    const variant = variants[run % variants.length];
    const args = [
      '--no-node-snapshot',
      ...variant.flags,
      here('bare-loop.js'),
      MATCHES_PER_BARE_RUN,
      calls,
      ...bots,
    ];
    variant.cpuSeconds += (await measure(process.execPath, args)).cpuSeconds;
    variant.matches += MATCHES_PER_BARE_RUN;
  }
  return Math.min(...variants.map(({ cpuSeconds, matches }) => cpuSeconds / matches));
}

function verdict(met) {
  if (!met) process.exitCode = 1;
  return met ? 'met' : 'MISSED';
}

async function compareSpeed(title, bots) {
  const { turns, wallSeconds } = await runLudus(bots, MATCHES, 2);
  // Side by side, since a shared machine's speed changes by the minute. One call is for new_game().
  const running = runLudus(bots, MATCHES, 1);
  const bareSeconds = await runBareLoopUntil(running, bots, turns + 1);
  const ownSeconds = (await running).cpuSeconds / MATCHES;
  const share = bareSeconds / ownSeconds;
  console.log(`\n${title}: ${whole(MATCHES)} matches of ${whole(turns)} turns`);
  console.log(
    `  ludus run  ${whole(1 / ownSeconds)} matches per CPU-second; ${whole(MATCHES / wallSeconds)} a second with two jobs`,
  );
  console.log(`  bare loop  ${whole(1 / bareSeconds)} matches per CPU-second`);
  console.log(
    `  ${percent(share)} of the bare loop; target ${percent(LEAST_SHARE)}: ${verdict(share >= LEAST_SHARE)}`,
  );
}

async function compareMemory(bots) {
  const [few, many] = [await runLudus(bots, MATCHES, 2), await runLudus(bots, MANY_MATCHES, 2)];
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
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
);
await compareSpeed('Two bots that always pass', [idler, idler]);
await compareSpeed('Two bots that move at random', [wanderer, wanderer]);
if (flags.large) await compareMemory([wanderer, wanderer]);
