// docs/internals/performance.md has the figures and their method.

import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { measureAttributes } from './attributes.js';
import { measureCluster } from './cluster.js';
import { compareWithFastchess } from './engines.js';
import { compareSizes } from './growth.js';
import { compareJobs, compareWithBareLoop } from './isolates.js';
import { measureLadderPages } from './ladder-pages.js';
import { compareMatchmaking } from './ladder.js';
import { CORES } from './measure.js';
import { measurePages } from './pages.js';
import { compareWithPeers } from './peers.js';
import { compareSandboxes, measureFiller } from './processes.js';
import { comparePythonStarters } from './python.js';
import { measureRatings } from './ratings.js';
import { compareWithBrutaltester } from './referees.js';
import { compareJavaCompilers, measureRuntimeStarts } from './runtimes.js';
import { measureScale } from './scale.js';
import { measureScrubbing } from './scrubbing.js';
import { measureStartUp } from './start-up.js';
import { compareWithWarmNode } from './thinking.js';

/** Each: what it runs, and the flag that it waits for. */
const PARTS = {
  start: [measureStartUp],
  isolates: [compareWithBareLoop],
  thinking: [compareWithWarmNode],
  jobs: [compareJobs],
  cluster: [measureCluster],
  scale: [measureScale],
  processes: [compareSandboxes],
  python: [comparePythonStarters],
  runtimes: [measureRuntimeStarts],
  compilers: [compareJavaCompilers, 'large'],
  referees: [compareWithBrutaltester],
  filler: [measureFiller],
  ratings: [measureRatings, 'large'],
  ladder: [compareMatchmaking, 'large'],
  viewer: [measureScrubbing],
  pages: [() => measurePages().then(measureLadderPages), 'large'],
  attributes: [measureAttributes],
  growth: [compareSizes, 'large'],
  peers: [compareWithPeers, 'peers'],
  engines: [compareWithFastchess, 'peers'],
};

const { values: flags } = parseArgs({
  options: { large: { type: 'boolean' }, peers: { type: 'boolean' }, only: { type: 'string' } },
});
const names = Object.keys(PARTS);
const wanted =
  flags.only?.split(',') ?? names.filter((name) => flags[PARTS[name][1]] ?? !PARTS[name][1]);
if (wanted.some((name) => !names.includes(name))) throw new Error(`--only takes: ${names.join()}`);
if (CORES.length < 2) throw new Error('the benchmarks need two cores');

console.log(`Node ${process.versions.node}, 2 cores of ${cpus()[0]?.model}`);
for (const name of wanted) await PARTS[name][0]();
