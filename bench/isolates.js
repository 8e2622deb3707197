import { here, runLudus, turnsOf } from './command.js';
import { CORES, measure } from './measure.js';
import { atLeast, times, whole } from './report.js';
import { BIDDING, IDLING, LONG_DUEL, SHORT_DUEL, WANDERING } from './workloads.js';

const MATCHES_PER_BARE_RUN = 2000;
const [ONE, OTHER] = CORES.map((core) => ({ cores: [core] }));

function runBareLoop({ game, bots }, calls, flags, place) {
  const args = [here('bare-loop.js'), game, MATCHES_PER_BARE_RUN, calls, ...bots];
  return measure(process.execPath, ['--no-node-snapshot', ...flags, ...args], place);
}

/** Its CPU-seconds per match, with or without V8's helper threads, whichever is the cheaper. */
async function runBareLoopUntil(ended, workload, calls) {
  let done = false;
  const finish = () => (done = true);
  ended.then(finish, finish);
  const variants = [[], ['--single-threaded']].map((flags) => ({ flags, seconds: 0, matches: 0 }));
  for (let run = 0; !done || run < variants.length; run++) {
    const variant = variants[run % variants.length];
    variant.seconds += (await runBareLoop(workload, calls, variant.flags, OTHER)).cpuSeconds;
    variant.matches += MATCHES_PER_BARE_RUN;
  }
  return Math.min(...variants.map(({ seconds, matches }) => seconds / matches));
}

export async function compareWithBareLoop() {
  for (const workload of [SHORT_DUEL, LONG_DUEL, IDLING, WANDERING, BIDDING]) {
    const { title, words, matches, rounds, leastShare = 0.8 } = workload;
    const turns = rounds ?? (await turnsOf(words, 400));
    // Side by side, since a shared machine's speed changes by the minute. One call starts the bot.
    const running = runLudus(words, matches, ONE);
    const bare = 1 / (await runBareLoopUntil(running, workload, turns + 1));
    const own = matches / (await running).cpuSeconds;
    console.log(`\n${title}: ${whole(matches)} matches of ${whole(turns)} turns`);
    console.log(`  ${whole(own)} matches per CPU-second; the bare loop ${whole(bare)}`);
    atLeast('of the bare loop', own / bare, leastShare);
  }
}

export async function compareJobs() {
  const { title, words, matches, rounds } = SHORT_DUEL;
  const one = matches / (await runLudus(words, matches, ONE)).wallSeconds;
  const two = (2 * matches) / (await runLudus(words, 2 * matches)).wallSeconds;
  console.log(`\n${title}: ${whole(one)} matches a second on one core, ${whole(two)} on two`);
  atLeast('as many', two / one, 1.8, times);

  // What the machine itself gives, since its cores may share a cache or a real core.
  const bare = async (place) =>
    1 / (await runBareLoop(SHORT_DUEL, rounds + 1, ['--single-threaded'], place)).wallSeconds;
  const alone = await bare(ONE);
  const [first, second] = await Promise.all([ONE, OTHER].map(bare));
  console.log(`  two bare loops play ${times((first + second) / alone)} as many as one`);
}
