// Real workers on the real queue, around an arena that waits as long as the matches would take.
// Usage: REDIS_URL SLOTS MS_FOR_A_MATCH [MS_BY_WHICH_THAT_VARIES_EITHER_WAY]
// Prints a line once all have announced themselves.

import { createRandom } from '@ludus/match';
import { seedAndRotation } from '@ludus/match/node';
import { openQueue } from '@ludus/queue';
import { setTimeout as sleep } from 'node:timers/promises';
import { MatchWorker } from '../libs/jobs/src/match-worker.ts';
import { CUT_SHORT_MS } from '../libs/runners/src/batch.ts';

const SLOTS_PER_WORKER = 20;
/** In logits: about 700 Elo from the weakest bot to the strongest. */
const SPREAD = 4;
const [redisUrl, ...figures] = process.argv.slice(2);
const [allSlots, matchMs, varyingMs = 0] = figures.map(Number);

const strengthOf = (hash) => (SPREAD * parseInt(hash.slice(0, 4), 16)) / 2 ** 16;

/** It follows from the seed and the bots alone, as a real one does. */
function matchOf(hashes, { seed, rotation }) {
  const random = createRandom(seed, rotation + parseInt(hashes[0].slice(4, 10), 16));
  const forms = hashes.map(
    (_, seat) =>
      strengthOf(hashes[(seat + rotation) % hashes.length]) - Math.log(-Math.log(random())),
  );
  const seats = forms.map((own) => {
    const rank = 1 + forms.filter((other) => other > own).length;
    return { rank, score: hashes.length - rank, fault: null, substitutions: 0 };
  });
  const hash = `${seed.toString(16)}${rotation}`.padStart(32, '0');
  return { result: { seed, turns: 30, actionHash: hash, chanceHash: hash, seats }, replay: hash };
}

const arena = {
  admitIsolates: () => Promise.resolve(),
  check: () => Promise.resolve(''),
  async play({ hashes, seed, first, end, limitMs = CUT_SHORT_MS }, signal, onMove) {
    const seats = hashes.length;
    let [count, ms] = [0, 0];
    for (; first + count < end && (ms < limitMs || count % seats > 0); count++)
      ms += matchMs + varyingMs * (2 * Math.random() - 1);
    const moving = setInterval(onMove, 1000);
    await sleep(ms, undefined, { signal }).finally(() => clearInterval(moving));
    return Array.from({ length: count }, (_, offset) =>
      matchOf(hashes, seedAndRotation({ seed, conditions: {} }, first + offset, seats)),
    );
  },
};

async function addWorker(slots) {
  const logger = { info: () => undefined, warn: () => undefined, error: () => undefined };
  const queue = await openQueue(redisUrl, logger);
  const worker = new MatchWorker(arena, queue, { slots, logger });
  queue.consumeJobs(worker.lane, slots, (job) => worker.handle(job));
  while (!(await queue.workers()).some(({ name }) => name === worker.name)) await sleep(10);
}

async function main() {
  for (let left = allSlots; left > 0; left -= SLOTS_PER_WORKER)
    await addWorker(Math.min(left, SLOTS_PER_WORKER));
  console.log('ready');
}

void main();
