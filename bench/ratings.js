import { buildSync } from 'esbuild';
import { appendFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { here, withFolder } from './command.js';
import { measure } from './measure.js';
import { verdict, whole } from './report.js';

const BOTS = 1000;
const ROWS = 1e6;
const MAX_RATE_MB = 200;
/** "About a second", and "the same" for two timings on a machine that does other things too. */
const [MAX_REFIT_SECONDS, MAX_GROWTH] = [1.5, 1.5];

// Each: a name, the kind of results, opponents for each bot, and few and many samples for each pairing.
// A table's tally grows until its 64 blocks of seeds are in use, which would take 4 GB in a round robin.
const REFITS = [
  ['paired matches, 20 opponents each', 'pairs', 20, [10, 100_000]],
  ['paired matches, all against all', 'pairs', BOTS, [10, 100_000]],
  ['single matches, 20 opponents each', 'sides', 20, [10, 100_000]],
  ['single matches, all against all', 'sides', BOTS, [10, 100_000]],
  ['tables, 20 opponents each', 'tables', 20, [64, 640_000]],
  ['with records, sides and cross-table, 20 opponents each', 'summary', 20, [10, 100_000]],
];

async function measureRefits(folder) {
  const script = path.join(folder, 'refit.cjs');
  buildSync({ entryPoints: [here('refit.js')], outfile: script, bundle: true, platform: 'node' });
  console.log(`\nRefitting ${whole(BOTS)} bots with intervals; the memory includes the results`);
  for (const [name, kind, opponents, sizes] of REFITS) {
    console.log(`  ${name}`);
    const runs = [];
    for (const samples of sizes) {
      const args = ['--expose-gc', script, kind, opponents, samples];
      const run = JSON.parse((await measure(process.execPath, args)).stdout);
      console.log(
        `    ${whole(run.matches).padStart(15)} matches: ${run.cpuSeconds.toFixed(2)} s of CPU, ${whole(run.peakMb)} MB`,
      );
      runs.push(run);
    }
    const [few, many] = runs;
    const quick = runs.every(({ cpuSeconds }) => cpuSeconds <= MAX_REFIT_SECONDS);
    const level = ['cpuSeconds', 'peakMb'].every((key) => many[key] <= MAX_GROWTH * few[key]);
    console.log(`    about a second: ${verdict(quick)}; no growth with matches: ${verdict(level)}`);
  }
}

/** Every bot meets every other in both seatings, which is the most that there is to remember. */
function writeRows(file, bots) {
  writeFileSync(file, 'first,second,result\n');
  let seed = 1;
  const random = () => (seed = (seed * 16_807) % 2_147_483_647) / 2_147_483_647;
  for (let start = 0; start < ROWS; start += 10_000) {
    const rows = Array.from({ length: 10_000 }, (_, offset) => {
      const first = (start + offset) % bots;
      const second = (first + 1 + (Math.floor((start + offset) / bots) % (bots - 1))) % bots;
      const chance = 1 / (1 + 10 ** ((2 * (second - first)) / bots));
      return `bot${first},bot${second},${random() < chance ? '1-0' : '0-1'}\n`;
    });
    appendFileSync(file, rows.join(''));
  }
}

async function measureRate(folder) {
  const file = path.join(folder, 'results.csv');
  // The system's own record of the peak, which sampling could miss.
  const hook = path.join(folder, 'peak.cjs');
  writeFileSync(hook, "process.on('exit', () => console.log(process.resourceUsage().maxRSS));");
  console.log(`\nludus rate on ${whole(ROWS)} rows`);
  for (const bots of [20, BOTS]) {
    writeRows(file, bots);
    const command = ['--require', hook, here('..', 'bin', 'ludus.js'), 'rate', file, '--json'];
    const { stdout, cpuSeconds } = await measure(process.execPath, command);
    const [, document, peakKb] = /^(.*\})\s+(\d+)\s*$/s.exec(stdout);
    const { matches } = JSON.parse(document);
    if (matches !== ROWS) throw new Error(`${matches} of ${ROWS} rows were rated`);
    const peakMb = peakKb / 1024;
    console.log(
      `  ${whole(bots).padStart(5)} bots: ${cpuSeconds.toFixed(1)} s of CPU, ${whole(peakMb)} MB; under ${MAX_RATE_MB} MB: ${verdict(peakMb < MAX_RATE_MB)}`,
    );
  }
}

export const measureRatings = () =>
  withFolder(async (folder) => {
    await measureRefits(folder);
    await measureRate(folder);
  });
