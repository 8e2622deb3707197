// The store, the queue, the scheduler and the result keeper are real. The workers are stand-ins that play nothing.

import { QUEUES, STORES, recordingLogger } from '#test/backends.ts';
import { readQuotas } from '@ludus/contracts';
import { openQueue } from '@ludus/queue';
import { Store } from '@ludus/store';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ResultKeeper, Scheduler, createStoredApi } from './index.ts';

const SLOTS = 2;

/** The first of the pairing loses every fourth sample and wins the rest. */
function reportOn({ kind, ticket, firstSample, samples }, played = samples) {
  if (kind === 'check') return { kind: 'checked', ticket, worker: 'stand-in', problem: null };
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

describe.each([0, 1].map((size) => ({ storeKind: STORES[size], queueKind: QUEUES[size] })))(
  'on $storeKind.name and $queueKind.name',
  ({ storeKind, queueKind }) => {
    const test = it.runIf(storeKind.available && queueKind.available);

    /** `work` turns a job into the reports to send. */
    async function cluster(work = (job) => [reportOn(job)], schedulers = 1) {
      const logger = recordingLogger();
      const store = await Store.open(await storeKind.locate());
      const queue = await openQueue(await queueKind.locate(), logger);
      await queue.announce({ name: 'stand-in', slots: SLOTS, runners: ['isolate'] });
      const receipts = [];
      const parts = [
        ...Array.from(
          { length: schedulers },
          () => new Scheduler(store, queue, { logger, exposed: false, leaseMs: 100 }),
        ),
        new ResultKeeper(store, queue, {
          logger,
          onRecord: (_report, receipt) => receipts.push(receipt),
        }),
      ];
      const jobs = [];
      const consumer = queue.consumeJobs('isolate', SLOTS, async (job) => {
        jobs.push(job);
        for (const report of await work(job)) await queue.addReport(report);
      });
      onTestFinished(async () => {
        await consumer.close();
        for (const part of parts) await part.stop();
        await Promise.all([queue.close(), store.close()]);
        expect(logger.errors).toEqual([]);
      });

      const api = createStoredApi(store, queue, readQuotas({}));
      const submit = async (matches, more = {}) =>
        (
          await api.submit({
            game: 'fruitbots',
            bots: ['builtin:random', 'builtin:nearest'],
            seed: 1,
            matches,
            ...more,
          })
        ).id;
      async function until(id, status) {
        await expect.poll(async () => (await api.getProgress(id)).status).toBe(status);
        return api.getEvaluation(id);
      }
      return { api, queue, jobs, receipts, submit, until };
    }

    async function undisturbed(matches) {
      const { submit, until } = await cluster();
      return (await until(await submit(matches), 'finished')).summary;
    }

    test('rounds up to whole samples for every pairing, and rates them', async () => {
      const { submit, until } = await cluster();
      const { planned, summary } = await until(await submit(235, { bots: [] }), 'finished');
      expect([planned, summary.matches]).toEqual([240, 240]);
      expect(summary.standings).toMatchObject([
        { bot: 'random', wins: 120, losses: 40 },
        { bot: 'nearest', wins: 80, losses: 80, elo: 0 },
        { bot: 'planner', wins: 40, losses: 120 },
      ]);
    });

    test('stores each match once though reports are lost, late, partial or failed, with two schedulers', async () => {
      const late = [];
      let count = 0;
      const { submit, until, receipts } = await cluster((job) => {
        if (job.kind === 'check' || job.ticket.attempt > 1)
          return [reportOn(job), ...late.splice(0)];
        if (++count % 4 === 1) {
          late.push(reportOn(job));
          return [];
        }
        if (count % 4 === 2)
          return [{ kind: 'failed', ticket: job.ticket, worker: 'stand-in', error: 'no sandbox' }];
        return [reportOn(job, Math.ceil(job.samples / 2))];
      }, 2);
      const { summary } = await until(await submit(600), 'finished');
      expect(receipts).toEqual(expect.arrayContaining(['ignored', 'retry']));
      expect(summary).toEqual(await undisturbed(600));
    });

    test('queues a bounded window of a large evaluation, and lets a small one through', async () => {
      let mostQueued = 0;
      const { api, queue, submit, until, jobs } = await cluster(async (job) => {
        const { waitingJobs, activeJobs } = await queue.depths();
        mostQueued = Math.max(mostQueued, waitingJobs + activeJobs);
        await new Promise((resolve) => setTimeout(resolve, 20));
        return [reportOn(job)];
      });
      const large = await submit(10_000_000);
      await expect.poll(() => jobs.length).toBeGreaterThan(10);
      await until(await submit(100), 'finished');
      const { status, played } = await api.cancel(large);
      expect(status).toBe('cancelled');
      expect(played).toBeLessThan(100_000);
      expect(mostQueued).toBeLessThanOrEqual(5 * SLOTS);
    });

    test('keeps ratings current, holds still when cancelled, and resumes to the same end', async () => {
      let stalling = true;
      const { api, submit, until } = await cluster((job) =>
        stalling && job.firstSample > 100 ? [] : [reportOn(job)],
      );
      const id = await submit(600);
      await expect
        .poll(async () => (await api.getEvaluation(id)).summary.standings[0]?.elo)
        .toBeGreaterThan(50);
      const cancelled = await api.cancel(id);
      stalling = false;
      expect(cancelled.summary.matches).toBe(cancelled.played);
      expect(await api.getEvaluation(id)).toEqual(cancelled);
      await api.resume(id, {});
      expect((await until(id, 'finished')).summary).toEqual(await undisturbed(600));
    });

    test('lists an unbroken run of matches only up to the first that is missing', async () => {
      const { api, submit } = await cluster((job) =>
        job.firstSample === 1 ? [] : [reportOn(job)],
      );
      const id = await submit(100);
      await expect.poll(async () => (await api.getProgress(id)).played).toBe(98);
      expect((await api.listMatches(id, { limit: 1000 })).items).toHaveLength(98);
      expect((await api.listMatches(id, { limit: 1000, unbroken: true })).items).toHaveLength(2);
    });

    test('fails, with nothing rated, when workers keep failing, and can be resumed', async () => {
      let broken = true;
      const failure = ({ ticket }) => ({
        kind: 'failed',
        ticket,
        worker: 'stand-in',
        error: 'no sandbox',
      });
      const { api, submit, until } = await cluster((job) => [
        broken && job.kind === 'batch' ? failure(job) : reportOn(job),
      ]);
      const id = await submit(20);
      expect(await until(id, 'failed')).toMatchObject({
        played: 0,
        error: 'a batch failed 5 times: no sandbox',
      });
      broken = false;
      await api.resume(id, {});
      expect(await until(id, 'finished')).toMatchObject({ played: 20, error: null });
    });

    test('counts copies as results but not as evidence', async () => {
      const copied = (report) => ({
        ...report,
        results: report.results?.map((result) => ({
          ...result,
          actionHash: String(Number(result.seed % 4 === 0)),
        })),
      });
      const { submit, until } = await cluster((job) => [copied(reportOn(job))]);
      const { summary } = await until(await submit(400), 'finished');
      expect(summary).toMatchObject({ matches: 400, copies: 396 });
      expect(summary.standings[0]).toMatchObject({ wins: 300, elo: 0, provisional: true });
    });
  },
);
