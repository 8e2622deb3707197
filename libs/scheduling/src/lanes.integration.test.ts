import { recordingLogger } from '#test/backends.ts';
import { copyToFirstSchema } from '#test/first-schema.ts';
import { conditionsFor } from '#test/games.ts';
import { insertPairings } from '#test/pairings.ts';
import { SIZES, openCluster, reportOn } from '#test/stand-ins.ts';
import { JOB_FORMAT } from '@ludus/contracts';
import { MatchWorker } from '@ludus/jobs';
import { describe, it } from 'vitest';
import { planRoundRobin } from '../../evaluations/src/kinds/tournament/round-robin.ts';

const WITH_C = ['isolate', 'bubblewrap:c'];
const WITH_C_AND_JAVA = ['isolate', 'docker:c', 'docker:java'];

/**
 * A round robin of bots named after their languages, or `isolate`. With `pairings` of its own it has
 * only the `checks` given, each of two bots.
 */
async function addEvaluation(
  { store },
  names,
  { samples = 3, pairings = undefined, checks = [] } = {},
) {
  const id = crypto.randomUUID();
  const entrants = names.map((name) => ({
    name,
    bot: name,
    hash: '0'.repeat(64),
    ...(name === 'isolate' ? { runner: name } : { runner: 'process', language: name }),
  }));
  const members = pairings ?? planRoundRobin(names.length, 1, { bots: 9, matches: 99 }).pairings;
  const conditions = conditionsFor({ game: 'fruitbots' });
  await store.transaction(async (store) => {
    const evaluation = await store.evaluations.add({
      id,
      spec: { kind: 'tournament', seed: 1, seedRule: 'standard', conditions, entrants, seats: 2 },
      planned: members.length * samples * 2,
      cancelAt: null,
      idempotencyKey: null,
      requestHash: '',
      summary: { matches: 0, copies: 0, digest: null, standings: [], crossTable: [] },
    });
    await insertPairings(store, evaluation, members, samples);
    if (!pairings) await store.leases.addCheck(evaluation, { firstEntrant: 0 });
    for (const firstEntrant of checks)
      await store.leases.addCheck(evaluation, { firstEntrant, endEntrant: firstEntrant + 2 });
  });
  return id;
}

const CHECKED = { samples: 1000, pairings: [[0, 1]] };
const botsIn = (jobs) => new Set(jobs.map(({ bots }) => bots.map(({ name }) => name).join()));

describe.concurrent.each(SIZES)('on $name', ({ available, locate }) => {
  const test = it.runIf(available);
  const open = async (context) => openCluster(context, await locate());

  test('gives a worker only the pairings that it can run', async (context) => {
    const cluster = await open(context);
    const plain = await cluster.addWorker({ slots: 4 });
    const able = await cluster.addWorker({ runners: WITH_C });
    await cluster.until(await addEvaluation(cluster, ['isolate', 'isolate', 'c']), 'finished');
    context.expect(botsIn(plain.jobs)).toEqual(new Set(['isolate,isolate']));
    context.expect([...botsIn(able.jobs)]).toContain('isolate,isolate,c');
    context.expect(cluster.warnings).toEqual([]);
  });

  test('issues nothing and warns once, until an able worker joins', async (context) => {
    const { expect } = context;
    const cluster = await open(context);
    await cluster.addWorker({ runners: WITH_C });
    const evaluation = await addEvaluation(cluster, ['c', 'java']);
    await cluster.afterTick();
    expect([cluster.issued, cluster.waiting.at(-1)]).toEqual([[], 1]);

    await cluster.addWorker({ runners: WITH_C_AND_JAVA });
    await cluster.until(evaluation, 'finished');
    expect(cluster.warnings).toEqual([{ evaluation, reason: 'no worker can run java bots' }]);
    expect(cluster.waiting.at(-1)).toBe(0);
  });

  test('gives no match to a worker with other rules, or without the game', async (context) => {
    const { expect } = context;
    const cluster = await open(context);
    const others = [];
    for (const games of [['fruitbots@2'], ['uno@1']])
      others.push(await cluster.addWorker({ games }));
    const evaluation = await cluster.submit(8);
    await cluster.afterTick();
    expect(cluster.warnings).toEqual([
      { evaluation, reason: 'no worker has version 1 of the rules of fruitbots' },
    ]);
    await cluster.addWorker();
    await cluster.until(evaluation, 'finished');
    expect(others.flatMap(({ jobs }) => jobs)).toEqual([]);
  });

  test('sends nothing to a worker of another job format, and tells it and the owner why', async (context) => {
    const { expect } = context;
    const { api, queue, submit, until, addWorker, warnings } = await open(context);
    const signals = [];
    queue.onSignal((signal) => signals.push(signal));
    const other = await addWorker({ jobFormat: JOB_FORMAT + 1 });
    await expect.poll(() => signals).toContainEqual({ kind: 'job-format', wanted: JOB_FORMAT });

    const id = await submit(8);
    await expect
      .poll(async () => (await api.getProgress(id)).waiting)
      .toBe(
        `the workers have job format ${JOB_FORMAT + 1}, and the coordinator has ${JOB_FORMAT}: run the same release of Ludus on both`,
      );
    await addWorker();
    await until(id, 'finished');
    expect(other.jobs).toEqual([]);
    expect(warnings.filter(({ worker }) => worker)).toHaveLength(1);
  });

  test('has a worker log once why a coordinator of another job format sends it nothing', async (context) => {
    const { queue, own } = await open(context);
    const errors = [];
    const logger = { ...recordingLogger(), error: (_, message) => errors.push(message) };
    own(new MatchWorker({}, queue, { slots: 1, logger }));
    for (const wanted of [JOB_FORMAT, 98, 98, 99])
      await queue.signal({ kind: 'job-format', wanted });
    await context.expect
      .poll(() => errors)
      .toEqual(
        [98, 99].map((wanted) =>
          context.expect.stringContaining(
            `job format ${JOB_FORMAT}, and the coordinator has ${wanted}`,
          ),
        ),
      );
  });

  test('needs no worker for an entrant that has no pairing', async (context) => {
    const cluster = await open(context);
    await cluster.addWorker({ runners: WITH_C });
    const id = await addEvaluation(cluster, ['c', 'java', 'isolate'], { pairings: [[0, 2]] });
    await cluster.until(id, 'finished');
    context.expect(cluster.warnings).toEqual([]);
  });

  test('checks each range of entrants in a lane that can run it', async (context) => {
    const cluster = await open(context);
    const workers = [];
    for (const runners of [['none:c'], ['none:java']])
      workers.push(await cluster.addWorker({ runners }));
    const pairings = [
      [0, 1],
      [2, 3],
    ];
    const id = await addEvaluation(cluster, ['c', 'c', 'java', 'java'], {
      pairings,
      checks: [0, 2],
    });
    await cluster.until(id, 'finished');
    context.expect(workers.map(({ jobs }) => [jobs[0].kind, ...botsIn(jobs)])).toEqual([
      ['check', 'c,c'],
      ['check', 'java,java'],
    ]);
  });

  test('moves jobs out of a lane whose workers have gone', async (context) => {
    const { expect } = context;
    const cluster = await open(context);
    const leaver = await cluster.addWorker({ runners: WITH_C, work: null });
    const id = await addEvaluation(cluster, ['c', 'c'], { ...CHECKED, samples: 4 });
    await expect.poll(() => cluster.queue.depths()).toMatchObject({ waitingJobs: 4 });
    await leaver.leave();
    await expect.poll(() => cluster.queue.depths()).toMatchObject({ waitingJobs: 0 });

    const heir = await cluster.addWorker({ runners: WITH_C_AND_JAVA });
    await cluster.until(id, 'finished');
    expect(heir.jobs.map(({ ticket }) => ticket.attempt)).toEqual([2, 2, 2, 2]);
  });

  test('shares each lane by its slots, and only between those that can use it', async (context) => {
    const { expect } = context;
    const cluster = await openCluster(context, await locate(), 0);
    const lanes = [];
    for (const [runners, slots] of [
      [['isolate'], 2],
      [['isolate'], 3],
      [WITH_C, 4],
    ])
      lanes.push((await cluster.addWorker({ runners, slots, work: null })).lane);
    const ids = [];
    for (const name of ['isolate', 'c', 'java'])
      ids.push(await addEvaluation(cluster, [name, name], CHECKED));
    cluster.addScheduler();
    await cluster.afterTick();

    const count = (id, lane) =>
      cluster.issued.filter((job) => job.ticket.evaluation === id && job.lane === lane).length;
    // Two batches for each slot of a lane that it has to itself, and one where it has rivals.
    expect(ids.map((id) => lanes.slice(1).map((lane) => count(id, lane)))).toEqual([
      [10, 2],
      [0, 2],
      [0, 0],
    ]);
    await cluster.api.cancel(ids[0]);
    await cluster.api.cancel(ids[1]);
    await cluster.afterTick();
    expect((await cluster.queue.depths()).waitingJobs).toBe(0);
  });

  test('carries on with the leases of a database from before lanes', async (context) => {
    const { expect } = context;
    const place = await locate();
    const before = await openCluster(context, place);
    const work = (job) => (job.firstSample > 2 ? [] : [reportOn(job)]);
    await before.addWorker({ work });
    const id = await addEvaluation(before, ['isolate', 'isolate'], { samples: 10 });
    await expect.poll(async () => (await before.api.getProgress(id)).played).toBe(6);
    await before.stop();
    const old = await locate();
    await copyToFirstSchema(place.location, old.location);

    const after = await openCluster(context, old);
    const batches = await after.store.batches.ofPairings(1, 0);
    expect(batches).toMatchObject(
      [0, 1, 2].map((firstSample) => ({ firstSample, samples: 1, matches: 2, worker: 'stand-in' })),
    );
    const { jobs } = await after.addWorker({ runners: WITH_C });
    expect((await after.until(id, 'finished')).summary.matches).toBe(20);
    expect(jobs.reduce((sum, { samples }) => sum + samples, 0)).toBe(7);
  });
});
