// Quick bots in isolates, beside a bare loop.

import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { matchesIn, runLudus, withFolder } from './command.js';
import { CORES, measure } from './measure.js';
import { atLeast, times, whole } from './report.js';
import { bundle } from './source.js';
import { BIDDING, IDLING, LONG_DUEL, SHORT_DUEL, WANDERING } from './workloads.js';

/** The bare loop's bots draw other random numbers, so its matches are only about as long. */
const TURNS_TOLERANCE = 0.05;
const MATCHES_PER_BARE_RUN = 2000;
const [ONE, OTHER] = CORES.map((core) => ({ cores: [core] }));

/** Gives `work` a function that runs the bare loop with an isolate host's settings, which make it faster too. */
async function withBareLoop(work) {
  const { NODE_FLAGS, ENVIRONMENT } = await withFolder(async (folder) =>
    createRequire(import.meta.url)(
      await bundle('../libs/runners/src/isolate/node-settings.ts', folder),
    ),
  );
  return withFolder(async (cwd) => {
    const script = await bundle('bare-loop.js', cwd);
    const env = { ...process.env, ...ENVIRONMENT };
    const run = async ({ game, options, bots }, matches, place) => {
      const args = [...NODE_FLAGS, script, game, JSON.stringify(options), matches, ...bots];
      const measured = await measure(process.execPath, args, { ...place, cwd, env });
      return { ...measured, ...JSON.parse(measured.stdout) };
    };
    return work(run, cwd);
  });
}

async function compareOn(workload, runBareLoop, folder) {
  const { title, words, matches } = workload;
  const data = path.join(folder, 'data');
  const stop = () => writeFileSync(path.join(folder, 'stop'), '');
  // Side by side and for equally long, since a shared machine's speed changes by the minute.
  const [own, bare] = await Promise.all([
    runLudus(words, matches, { ...ONE, data }).finally(stop),
    runBareLoop(workload, Infinity, OTHER),
  ]);
  const turns = (await matchesIn(data)).reduce((sum, match) => sum + match.turns, 0) / matches;
  const bareTurns = bare.turns / bare.played;
  if (Math.abs(bareTurns / turns - 1) > TURNS_TOLERANCE)
    throw new Error(`${title}: a match has ${turns} turns, but ${bareTurns} in the bare loop`);
  const [ownRate, bareRate] = [matches / own.cpuSeconds, bare.played / bare.cpuSeconds];
  console.log(`\n${title}: ${whole(matches)} matches of ${whole(turns)} turns`);
  console.log(`  ${whole(ownRate)} matches per CPU-second; the bare loop ${whole(bareRate)}`);
  atLeast('of the bare loop', ownRate / bareRate, 0.8);
}

export async function compareWithBareLoop() {
  for (const workload of [SHORT_DUEL, LONG_DUEL, IDLING, WANDERING, BIDDING])
    await withBareLoop((run, folder) => compareOn(workload, run, folder));
}

export async function compareJobs() {
  const { title, words, matches } = SHORT_DUEL;
  const one = matches / (await runLudus(words, matches, ONE)).wallSeconds;
  const two = (2 * matches) / (await runLudus(words, 2 * matches)).wallSeconds;
  console.log(`\n${title}: ${whole(one)} matches a second on one core, ${whole(two)} on two`);
  atLeast('as many', two / one, 1.8, times);

  // What the machine itself gives, since its cores may share a cache or a real core.
  await withBareLoop(async (run) => {
    const rate = async (place) =>
      1 / (await run(SHORT_DUEL, MATCHES_PER_BARE_RUN, place)).wallSeconds;
    const alone = await rate(ONE);
    const [first, second] = await Promise.all([ONE, OTHER].map(rate));
    console.log(`  two bare loops play ${times((first + second) / alone)} as many as one`);
  });
}
