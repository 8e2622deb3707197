import { here, runLudus } from './command.js';
import { measure } from './measure.js';
import { percent, verdict, whole } from './report.js';

const MATCHES = 20_000;
/** For the mean length of a match, and the rate with two jobs. */
const TRIAL_MATCHES = 6000;
const MANY_MATCHES = 200_000;
const MATCHES_PER_BARE_RUN = 4000;
const LEAST_SHARE = 0.5;
const MOST_GROWTH = 1.2;

/** Its CPU-seconds per match, with or without V8's helper threads, whichever is the cheaper. */
async function runBareLoopUntil(ended, game, bots, calls) {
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
      game,
      MATCHES_PER_BARE_RUN,
      calls,
      ...bots,
    ];
    variant.cpuSeconds += (await measure(process.execPath, args)).cpuSeconds;
    variant.matches += MATCHES_PER_BARE_RUN;
  }
  return Math.min(...variants.map(({ cpuSeconds, matches }) => cpuSeconds / matches));
}

export async function compareSpeed(title, game, bots) {
  const { turns, wallSeconds } = await runLudus(game, bots, TRIAL_MATCHES, 2);
  // Side by side, since a shared machine's speed changes by the minute. One call starts the bot.
  // A host inside bubblewrap is no child of the command, and its CPU time would go uncounted.
  const running = runLudus(game, [...bots, '--sandbox', 'none'], MATCHES, 1);
  const bareSeconds = await runBareLoopUntil(running, game, bots, turns + 1);
  const ownSeconds = (await running).cpuSeconds / MATCHES;
  const share = bareSeconds / ownSeconds;
  if (share > 1) throw new Error('the CPU time of the isolate host was not counted');
  console.log(`\n${title}: ${whole(MATCHES)} matches of ${whole(turns)} turns`);
  console.log(
    `  ludus run  ${whole(1 / ownSeconds)} matches per CPU-second; ${whole(TRIAL_MATCHES / wallSeconds)} a second with two jobs`,
  );
  console.log(`  bare loop  ${whole(1 / bareSeconds)} matches per CPU-second`);
  console.log(
    `  ${percent(share)} of the bare loop; target ${percent(LEAST_SHARE)}: ${verdict(share >= LEAST_SHARE)}`,
  );
}

export async function compareMemory(bots) {
  const [few, many] = [
    await runLudus('fruitbots', bots, MATCHES, 2),
    await runLudus('fruitbots', bots, MANY_MATCHES, 2),
  ];
  const growth = many.peakMb / few.peakMb;
  console.log('\nPeak resident memory of all processes together');
  console.log(
    `  ${whole(few.peakMb)} MB at ${whole(MATCHES)} matches, ${whole(many.peakMb)} MB at ${whole(MANY_MATCHES)}`,
  );
  console.log(
    `  ${percent(growth)}; target at most ${percent(MOST_GROWTH)}: ${verdict(growth <= MOST_GROWTH)}`,
  );
}
