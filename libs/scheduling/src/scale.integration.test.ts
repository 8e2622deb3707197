// The scheduler is ticked by hand, and no worker takes a job, so that each step can be counted.

import { STORES, recordingLogger } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { reportOn } from '#test/stand-ins.ts';
import { Hypotheses, readQuotas } from '@ludus/contracts';
import { Kinds, createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { abilitiesOf } from '../../jobs/src/match-worker.ts';
import { GroupCommit } from './group-commit.ts';
import { recordReports } from './recorder.ts';
import { lookedAt } from './recovery/history.ts';
import { patienceMs } from './recovery/review.ts';
import { Scheduler } from './scheduler.ts';
import { isSlow } from './sharing/bids.ts';

const SAMPLE_MS = 500;
const BOTS = ['builtin:random', 'builtin:nearest'];

const played = (job) => ({ ...reportOn(job), playMs: job.samples * SAMPLE_MS });
const samplesIn = (jobs) => jobs.reduce((sum, { samples }) => sum + samples, 0);

describe.each(STORES)('on $name', ({ available, locate }) => {
  const test = it.runIf(available);

  async function openCluster(slots) {
    const [logger, kinds, issued] = [recordingLogger(), new Kinds(), []];
    const store = await Store.open(await locate());
    onTestFinished(() => store.close());
    const queue = await openQueue(undefined, logger);
    await queue.announce({ name: 'idle', slots, ...abilitiesOf(['isolate']) });
    const api = createStoredApi(createContext(store, queue, readQuotas({})));
    const options = { logger, exposed: false, leaseMs: 1e6, onIssue: (job) => issued.push(job) };
    async function addScheduler() {
      const scheduler = new Scheduler(store, queue, kinds, options);
      await scheduler.stop();
      return () => scheduler.tick().then(() => issued.splice(0));
    }
    const tick = await addScheduler();
    const record = (...reports) => recordReports(store, queue, kinds, reports);
    const submit = (more) => api.submit({ game: 'fruitbots', bots: BOTS, fresh: true, ...more });

    /** Answers the checks, and returns the first batches. */
    async function begin() {
      for (const check of await tick()) await record(reportOn(check));
      return tick();
    }
    async function countStatements(work) {
      const executor = Object.getPrototypeOf(store.db.sql.getExecutor());
      const statements = vi.spyOn(executor, 'executeQuery');
      await work();
      const { length } = statements.mock.calls;
      statements.mockRestore();
      expect(length).toBeGreaterThan(0);
      return length;
    }
    let fakeNow = performance.now();
    /** With all the looks that are taken only every so often, so that the count does not depend on time. */
    function countTick() {
      const clock = vi.spyOn(performance, 'now').mockReturnValue((fakeNow += 1e9));
      return countStatements(tick).finally(() => clock.mockRestore());
    }
    return {
      store,
      queue,
      api,
      record,
      tick,
      addScheduler,
      submit,
      begin,
      countStatements,
      countTick,
    };
  }

  test('a tick takes as few statements for many waiting evaluations as for two', async () => {
    const { submit, tick, record, countTick } = await openCluster(40);
    const [counts, checks] = [[], []];
    for (const more of [2, 18]) {
      for (let seed = 0; seed < more; seed++) await submit({ matches: 20, seed });
      checks.push(...(await tick()));
      await tick();
      counts.push(await countTick());
    }
    expect(checks).toHaveLength(20);
    expect(counts[1]).toBeLessThanOrEqual(counts[0]);

    // No hint is sent, so the change is found in SQL.
    await record(reportOn(checks[7]));
    const woken = new Set((await tick()).map(({ ticket }) => ticket.evaluation));
    expect([...woken]).toEqual([checks[7].ticket.evaluation]);
  });

  test('two schedulers come to rest on full windows, and take no more locks', async () => {
    const { store, submit, begin, tick, addScheduler } = await openCluster(4);
    for (const seed of [1, 2]) await submit({ matches: 2000, seed });
    expect(await begin()).toHaveLength(4);
    const ticks = [await addScheduler(), tick];
    const revisions = await store.evaluations.revisions();
    for (const each of ticks) expect(await each()).toEqual([]);
    const locks = vi.spyOn(store, 'withEvaluation');
    for (const each of [...ticks, ...ticks]) await each();
    expect(locks).not.toHaveBeenCalled();
    expect(await store.evaluations.revisions()).toEqual(revisions);
  });

  test('leaves to others the slots that a comparison may not use yet', async () => {
    const { api, submit, record, tick } = await openCluster(700);
    const [candidate, baseline] = BOTS;
    await api.compare({ game: 'fruitbots', candidate, baseline, test: Hypotheses.parse({}) });
    const { id } = await submit({ matches: 10_000 });
    for (const check of await tick()) await record(reportOn(check));
    const jobs = [...(await tick()), ...(await tick())];
    expect([jobs.length, jobs.filter(({ ticket }) => ticket.evaluation === id).length]).toEqual([
      700, 450,
    ]);
  });

  test('issues and stores many batches in as many statements as a few', async () => {
    const counts = [];
    for (const slots of [4, 40]) {
      const { api, submit, begin, record, countStatements, countTick } = await openCluster(slots);
      const { id } = await submit({ bots: [], matches: 30_000 });
      const jobs = await begin();
      expect(jobs).toHaveLength(2 * slots);
      // Three pairings advance together.
      expect(jobs.map(({ firstSample }) => firstSample)).toEqual(
        jobs.map((_, at) => Math.floor(at / 3)),
      );
      counts.push([await countStatements(() => record(...jobs.map(played))), await countTick()]);
      expect((await api.getProgress(id)).played).toBe(4 * slots);
    }
    expect(counts[1][0]).toBe(counts[0][0]);
    expect(counts[1][1]).toBeLessThanOrEqual(counts[0][1]);
  });

  test('stores reports that come together once each, and one that does not fit harms no other', async () => {
    const { api, submit, begin, record } = await openCluster(5);
    const { id } = await submit({ matches: 1000 });
    const [first, second, misfit, ...rest] = await begin();
    const groups = [];
    const commits = new GroupCommit(async (reports) =>
      groups.push((await record(...reports)).receipts),
    );
    const addAll = async (jobs) => {
      const outcomes = await Promise.allSettled(jobs.map((job) => commits.add(played(job))));
      return outcomes.map(({ reason }) => reason?.message);
    };
    await addAll([first, second, first]);
    expect(groups).toEqual([['stored', 'stored', 'ignored']]);
    expect(await addAll([second, { ...misfit, samples: 2 }, ...rest])).toEqual([
      undefined,
      'the report from stand-in does not fit its batch',
      ...rest.map(() => undefined),
    ]);
    expect((await api.getProgress(id)).played).toBe(18);
  });

  test('gives 2,000 slots long batches, which are not taken for slow ones, and drops all on cancelling', async () => {
    const { store, queue, api, submit, begin, record, tick } = await openCluster(2000);
    const { id } = await submit({ matches: 1_000_000 });
    await record(...(await begin()).slice(0, 10).map(played));
    const jobs = await tick();
    const seconds = jobs.map(({ samples }) => (samples * SAMPLE_MS) / 1000);
    expect(Math.min(...seconds)).toBeGreaterThanOrEqual(4.5);
    expect(Math.max(...seconds)).toBeLessThanOrEqual(11.5);
    expect(new Set(seconds).size).toBeGreaterThan(8);
    expect(jobs.every(({ samples, limitMs }) => limitMs > samples * SAMPLE_MS)).toBe(true);

    const { number } = await store.evaluations.get(id);
    const [job] = jobs;
    const lease = (await store.leases.find(number, [job.ticket.lease])).get(job.ticket.lease);
    const playing = lookedAt(lease, { state: 'active' });
    const slowAfter = (ms) => isSlow(playing, lease.issuedAt + job.samples * SAMPLE_MS + ms);
    expect([slowAfter(1000), slowAfter(5000)]).toEqual([false, true]);
    // Its worker tells of no more than one move meanwhile.
    const { spec } = await store.evaluations.get(id);
    const trace = { claim: { steps: 1 } };
    expect(patienceMs(lease, trace, { spec, stuckMs: 0 })).toBeGreaterThan(job.limitMs);

    await api.cancel(id);
    // Only the jobs that were answered above without being taken.
    expect((await queue.depths()).waitingJobs).toBe(11);
  });

  test("allows a list's long batches their time too", async () => {
    const { api, begin, record, tick } = await openCluster(1000);
    const lines = Array.from({ length: 5000 }, (_, seed) => JSON.stringify({ bots: BOTS, seed }));
    await api.submitList({ game: 'fruitbots', fresh: true }, [Buffer.from(lines.join('\n'))]);
    const [{ ticket }] = await begin();
    const report = reportOn({ ticket, firstSample: 0, samples: 1 });
    await record({ ...report, results: report.results.slice(0, 1), playMs: SAMPLE_MS });
    const [{ runs, limitMs }] = await tick();
    expect(runs[0].seeds.length * SAMPLE_MS).toBeGreaterThan(1000);
    expect(limitMs).toBeGreaterThan(2000);
  });

  test("holds back none of a tuning's generation, though its length is not fixed either", async () => {
    const { api, begin } = await openCluster(2000);
    const yaml = 'runner: isolate\nparameters: { x: [1, 0, 10] }\n';
    const files = botFiles({ 'bot.js': 'function make_move() {}', 'bot.yaml': yaml });
    await api.uploadBot({ game: 'fruitbots', files, settings: { name: 'mine' } });
    const request = { game: 'fruitbots', bot: 'mine', test: Hypotheses.parse({}), matches: 20_000 };
    const { spec } = await api.tune(request);
    expect(spec.samples).toBeGreaterThan(1);
    expect(samplesIn(await begin())).toBe(Math.min(500, spec.probes * spec.samples));
  });

  test('keeps a comparison on 2,000 slots within 500 matches or a quarter of what it has read', async () => {
    const { api, begin, record, tick } = await openCluster(2000);
    const [candidate, baseline] = BOTS;
    const test = Hypotheses.parse({ elo1: 0.1, alpha: 1e-6, beta: 1e-6 });
    const { id } = await api.compare({
      game: 'fruitbots',
      candidate,
      baseline,
      test,
      maxMatches: 100_000,
    });
    const [first, ...later] = await begin();
    expect(samplesIn([first, ...later])).toBe(250);
    // The test cannot read past the first, so what comes after it makes no room.
    await record(...later.map(played));
    expect(await tick()).toEqual([]);

    const ahead = [];
    for (let jobs = [first]; ahead.length < 5; ahead.push(samplesIn(jobs))) {
      await record(...jobs.map(played));
      jobs = await tick();
    }
    expect(ahead).toEqual([250, 250, 250, 250, 313]);
    expect((await api.getProgress(id)).status).toBe('running');
  });
});
