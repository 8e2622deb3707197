// Stores over a million matches of 200 bots: `pages-fill.js LOCATION`, which prints the evaluations' ids.
// The results are made up, and their replays are empty. The product's own code stores and rates them.
// It imports TypeScript, so serving.js bundles it first.

import { createContext } from '../libs/evaluations/src/context.ts';
import { Kinds } from '../libs/evaluations/src/kinds/index.ts';
import { abilitiesOf } from '../libs/jobs/src/match-worker.ts';
import { setTimeout as sleep } from 'node:timers/promises';
import { CompareRequest } from '../libs/contracts/src/comparisons.ts';
import { readQuotas } from '../libs/contracts/src/quotas.ts';
import { tallySamples } from '../libs/evaluations/src/kinds/fixed-schedule.ts';
import { ResultKeeper } from '../libs/evaluations/src/result-keeper.ts';
import { refreshSummary } from '../libs/evaluations/src/summary.ts';
import { createStoredApi } from '../libs/ludus/src/stored-api.ts';
import { createRandom } from '../libs/match/src/random.ts';
import { openQueue } from '../libs/queue/src/index.ts';
import { laneOf } from '../libs/queue/src/queue.ts';
import { placeBatch, storeBatches } from '../libs/scheduling/src/batch-log.ts';
import { Scheduler } from '../libs/scheduling/src/scheduler.ts';
import { expectedScore } from '../libs/stats/src/elo.ts';
import { Store } from '../libs/store/src/store.ts';

const BOTS = 200;
const TOURNAMENT_MATCHES = BOTS * (BOTS - 1) * 2;
const DUEL_SAMPLES = 450_000;
const game = 'fruitbots';
const random = createRandom(1, 0);

const logger = {
  info() {},
  warn() {},
  // The product would try again for ever.
  error({ err }) {
    console.error(err);
    process.exit(1);
  },
};

const seat = (rank, kind) => ({
  rank,
  score: 3 - rank,
  fault: kind ? { kind, turn: 7, message: `a made-up ${kind}` } : null,
  substitutions: 0,
});

/** bot-0 never loses. bot-1 often times out. Each draws or crashes in the duel's last samples alone. */
function seatsOf([one, other], sample) {
  if (one === 0 && sample === DUEL_SAMPLES - 1) return [seat(1), seat(2, 'crash')];
  if (one === 0 && sample === DUEL_SAMPLES - 2) return [seat(1), seat(1)];
  if (one === 0) return [seat(1), seat(2, other === 1 && random() < 0.1 ? 'timeout' : null)];
  if (other === 0) return seatsOf([other, one], sample).reverse();
  if (random() < 0.1) return [seat(1), seat(1)];
  return random() < expectedScore(4 * (other - one)) ? [seat(1), seat(2)] : [seat(2), seat(1)];
}

function resultsOf(names, firstSample, samples) {
  const bots = names.map((name) => Number(name.split('-')[1]));
  const hash = () =>
    Math.floor(random() * 2 ** 48)
      .toString(16)
      .padStart(16, '0');
  return Array.from({ length: 2 * samples }, (_, index) => {
    const sample = firstSample + (index >> 1);
    const seats = seatsOf(bots, sample);
    if (index % 2 === 1) seats.reverse();
    return { seed: sample, turns: 40, actionHash: hash(), chanceHash: hash(), seats };
  });
}

/** The scheduler and the result keeper are real, and the worker makes its reports up. */
async function withStandIn({ store, queue }, work) {
  const worker = { name: 'stand-in', slots: 2, ...abilitiesOf(['isolate']) };
  await queue.announce(worker);
  const scheduler = new Scheduler(store, queue, new Kinds(), { logger, exposed: false });
  const keeper = new ResultKeeper(store, queue, { logger });
  const consumer = queue.consumeJobs(laneOf(worker), worker.slots, (job) => {
    const sender = { ticket: job.ticket, worker: worker.name };
    if (job.kind === 'check') {
      const checks = job.separately ? job.bots.map(() => ({ problem: null, buildOutput: '' })) : [];
      return queue.addReport({ ...sender, kind: 'checked', problem: null, checks });
    }
    const names = job.bots.map(({ name }) => name);
    const results = resultsOf(names, job.firstSample, job.samples);
    return queue.addReport({ ...sender, kind: 'played', results, replays: '', playMs: 1 });
  });
  const ids = await work();
  await Promise.all([scheduler.stop(), consumer.close(), keeper.stop()]);
  return ids;
}

/** With no queue and in one transaction, since 19,900 of them would take minutes. */
async function playAtOnce(store, evaluation) {
  const { number, spec, planned } = evaluation;
  for (const lease of await store.leases.all(number)) await store.leases.delete(lease);
  for (const pairing of await store.pairings.all(number)) {
    const { members, samples } = pairing;
    const names = members.map((entrant) => spec.entrants[entrant].name);
    const played = { results: resultsOf(names, 0, samples), replayFile: Buffer.alloc(0) };
    const origin = { worker: 'stand-in', attempt: 1 };
    const batch = placeBatch(
      evaluation,
      pairing,
      { firstSample: 0, samples },
      { ...played, ...origin },
    );
    await storeBatches(store, evaluation, [batch]);
    await tallySamples(store, evaluation, [batch]);
    await store.pairings.update(pairing, { nextSample: samples, samplesPlayed: samples });
  }
  await store.evaluations.update(number, { played: planned });
}

async function fill(location) {
  const store = await Store.open(location);
  const queue = await openQueue(undefined, logger);
  const api = createStoredApi(createContext(store, queue, readQuotas({})));
  const bots = Array.from({ length: BOTS }, (_, bot) => `bot-${bot}`);
  for (const name of bots) {
    const files = [{ path: 'bot.js', bytes: Buffer.from(`function make_move() {} // ${name}`) }];
    await api.uploadBot({ game, files, settings: { name } });
  }
  const common = { game, seed: 1, fresh: true };

  const { id: tournament } = await api.submit({ ...common, bots, matches: TOURNAMENT_MATCHES });
  await new Kinds().change(store, tournament, playAtOnce);
  await refreshSummary(store, await new Kinds().get(store, tournament));

  async function finished(starting) {
    for (let { id, status } = await starting; ; { status } = await api.getProgress(id)) {
      if (status === 'finished') return id;
      if (status !== 'running') throw new Error(`evaluation ${id} is ${status}`);
      await sleep(100);
    }
  }
  const ids = await withStandIn({ store, queue }, async () => ({
    duel: await finished(
      api.submit({ ...common, bots: bots.slice(0, 2), matches: 2 * DUEL_SAMPLES }),
    ),
    comparison: await finished(
      api.compare(
        CompareRequest.parse({
          ...{
            ...common,
            candidate: 'bot-100',
            baseline: 'bot-101',
            against: bots.slice(102, 107),
          },
          ...{ test: { elo1: 1, alpha: 1e-9, beta: 1e-9 }, maxMatches: 20_000 },
        }),
      ),
    ),
    judging: await finished(
      api.judge({
        ...common,
        bots: bots.slice(2),
        against: bots.slice(0, 2),
        need: { wins: 3, games: 6 },
      }),
    ),
  }));
  const { id: waiting } = await api.submit({ ...common, bots, matches: TOURNAMENT_MATCHES });
  await Promise.all([queue.close(), store.close()]);
  console.log(JSON.stringify({ ...ids, tournament, waiting }));
}

void fill(JSON.parse(process.argv[2]));
