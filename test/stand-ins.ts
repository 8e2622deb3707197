// The store, the queue, the scheduler and the result keeper are real. The workers are stand-ins that play nothing.

import { JOB_FORMAT, readQuotas } from '@ludus/contracts';
import { Kinds, ResultKeeper, createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { PRESENCE_MS, laneOf, openQueue } from '@ludus/queue';
import { Scheduler } from '@ludus/scheduling';
import { Store } from '@ludus/store';
import { vi } from 'vitest';
import { abilitiesOf } from '../libs/jobs/src/match-worker.ts';
import { QUEUES, STORES, recordingLogger } from './backends.ts';

export const SIZES = [0, 1].map((size) => ({
  name: `${STORES[size].name} and ${QUEUES[size].name}`,
  available: STORES[size].available && QUEUES[size].available,
  locate: async () => ({
    location: await STORES[size].locate(),
    redisUrl: await QUEUES[size].locate(),
  }),
}));

/** The first of the pairing loses every fourth sample and wins the rest. */
export function reportOn({ kind, ticket, firstSample, samples }, played = samples) {
  if (kind === 'check')
    return { kind: 'checked', ticket, worker: 'stand-in', problem: null, checks: [] };
  const results = Array.from({ length: played * 2 }, (_, index) => {
    const sample = firstSample + (index >> 1);
    const winner = (index + Number(sample % 4 === 0)) % 2;
    const seats = [0, 1].map((seat) => ({
      rank: seat === winner ? 1 : 2,
      score: 0,
      fault: null,
      substitutions: 0,
    }));
    return { seed: sample, turns: 1, actionHash: sample.toString(16), chanceHash: '0', seats };
  });
  return { kind: 'played', ticket, worker: 'stand-in', results, replays: '', playMs: played * 20 };
}

/** Starts without workers, and stops after the test whose context it is given. */
export async function openCluster({ expect, onTestFinished }, place, schedulers = 1, more = {}) {
  const logger = recordingLogger();
  const store = await Store.open(place.location);
  const queue = await openQueue(place.redisUrl, logger);
  const api = createStoredApi(createContext(store, queue, readQuotas({})));
  const seen = { issued: [], receipts: [], waiting: [], healed: [], warnings: logger.warnings };
  const options = {
    logger,
    exposed: false,
    leaseMs: 100,
    onIssue: (job) => seen.issued.push(job),
    onHeal: ({ kind }) => seen.healed.push(kind),
    ...more,
    onWaiting: (evaluations) => seen.waiting.push(evaluations),
  };
  const onRecord = (_report, receipt) => seen.receipts.push(receipt);
  const parts = [new ResultKeeper(store, queue, { logger, onRecord })];
  const addScheduler = () => parts.unshift(new Scheduler(store, queue, new Kinds(), options));
  for (let count = 0; count < schedulers; count++) addScheduler();

  async function stop() {
    if (parts.length === 0) return;
    for (const part of parts.splice(0)) await part.stop();
    await Promise.all([queue.close(), store.close()]);
    expect(logger.errors).toEqual([]);
  }
  onTestFinished(stop);

  /**
   * `work` turns a job into the reports to send. With none, the worker is there but takes nothing.
   */
  async function addWorker({
    runners = ['isolate'],
    games = abilitiesOf([]).games,
    jobFormat = JOB_FORMAT,
    slots = 2,
    work = (job) => [reportOn(job)],
  } = {}) {
    const info = { name: crypto.randomUUID(), slots, runners, games, jobFormat };
    const lane = laneOf(info);
    const jobs = [];
    await queue.announce(info);
    const presence = setInterval(() => queue.announce(info), PRESENCE_MS / 5);
    const consumer =
      work &&
      queue.consumeJobs(lane, slots, async (job) => {
        jobs.push(job);
        for (const report of await work(job)) await queue.addReport(report);
      });
    async function leave() {
      clearInterval(presence);
      await consumer?.close();
      await queue.withdraw(info.name);
    }
    parts.unshift({ stop: leave });
    return { lane, jobs, leave };
  }

  const bots = ['builtin:random', 'builtin:nearest'];
  const submit = async (matches, more = {}) =>
    (await api.submit({ game: 'fruitbots', bots, seed: 1, matches, ...more })).id;

  async function until(id, status) {
    await expect.poll(async () => (await api.getProgress(id)).status).toBe(status);
    return api.getEvaluation(id);
  }

  /** Until a scheduler has made a whole round that began after this call. */
  async function afterTick() {
    const ticks = seen.waiting.length + 3;
    await vi.waitUntil(() => queue.tellOfChange().then(() => seen.waiting.length >= ticks), 90_000);
  }
  /** Has a part stopped before the rest. */
  const own = (part) => parts.unshift(part);
  return {
    ...seen,
    own,
    api,
    store,
    queue,
    addScheduler,
    addWorker,
    submit,
    until,
    afterTick,
    stop,
  };
}
