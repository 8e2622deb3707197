import { SIZES, openCluster, reportOn } from '#test/stand-ins.ts';
import { describe, it } from 'vitest';

const SLOTS = 2;

describe.concurrent.each(SIZES)('on $name', ({ available, locate }) => {
  const test = it.runIf(available);

  async function cluster(context, work = undefined, schedulers = 1) {
    const opened = await openCluster(context, await locate(), schedulers);
    const { jobs } = await opened.addWorker({ slots: SLOTS, work });
    return { ...opened, jobs, expect: context.expect };
  }

  let calm;
  /** The summary of 600 matches to which nothing happens. */
  const undisturbed = (context) =>
    (calm ??= cluster(context).then(
      async ({ submit, until }) => (await until(await submit(600), 'finished')).summary,
    ));

  test('rounds up to whole samples for every pairing, and rates them', async (context) => {
    const { submit, until, expect } = await cluster(context);
    const { planned, summary } = await until(await submit(235, { bots: [] }), 'finished');
    expect([planned, summary.matches]).toEqual([240, 240]);
    expect(summary.standings).toMatchObject([
      { bot: 'random', wins: 120, losses: 40 },
      { bot: 'nearest', wins: 80, losses: 80, elo: 0 },
      { bot: 'planner', wins: 40, losses: 120 },
    ]);
  });

  test('stores each match once though reports are lost, late, partial or failed, with two schedulers', async (context) => {
    const late = [];
    let count = 0;
    const { submit, until, receipts, expect } = await cluster(
      context,
      (job) => {
        if (job.kind === 'check' || job.ticket.attempt > 1)
          return [reportOn(job), ...late.splice(0)];
        if (++count % 4 === 1) {
          late.push(reportOn(job));
          return [];
        }
        if (count % 4 === 2)
          return [
            {
              kind: 'failed',
              stage: 'play',
              ticket: job.ticket,
              worker: 'stand-in',
              error: 'no sandbox',
            },
          ];
        return [reportOn(job, Math.ceil(job.samples / 2))];
      },
      2,
    );
    const { summary } = await until(await submit(600), 'finished');
    expect(receipts).toEqual(expect.arrayContaining(['ignored', 'retry']));
    expect(summary).toEqual(await undisturbed(context));
  });

  test('queues a bounded window of a large evaluation, and lets a small one through', async (context) => {
    let mostQueued = 0;
    const { api, queue, submit, until, jobs, expect } = await cluster(context, async (job) => {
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

  test('keeps ratings current, holds still when cancelled, and resumes to the same end', async (context) => {
    let stalling = true;
    const { api, submit, until, expect } = await cluster(context, (job) =>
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
    expect((await until(id, 'finished')).summary).toEqual(await undisturbed(context));
  });

  test('lists an unbroken run of matches only up to the first that is missing', async (context) => {
    const { api, submit, expect } = await cluster(context, (job) =>
      job.firstSample === 1 ? [] : [reportOn(job)],
    );
    const id = await submit(100);
    await expect.poll(async () => (await api.getProgress(id)).played).toBe(98);
    expect((await api.listMatches(id, { limit: 1000 })).items).toHaveLength(98);
    expect((await api.listMatches(id, { limit: 1000, unbroken: true })).items).toHaveLength(2);
  });

  test('fails, with nothing rated, when workers keep failing, and can be resumed', async (context) => {
    let broken = true;
    const failure = ({ ticket }) => ({
      kind: 'failed',
      stage: 'play',
      ticket,
      worker: 'stand-in',
      error: 'no sandbox',
    });
    const { api, submit, until, expect } = await cluster(context, (job) => [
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

  test('counts copies like any sample, and says how few were different', async (context) => {
    const copied = (report) => ({
      ...report,
      results: report.results?.map((result) => ({
        ...result,
        actionHash: String(Number(result.seed % 4 === 0)),
      })),
    });
    const { submit, until, expect } = await cluster(context, (job) => [copied(reportOn(job))]);
    const { summary } = await until(await submit(400), 'finished');
    expect(summary).toMatchObject({ matches: 400, copies: 396 });
    expect(summary.standings[0]).toMatchObject({ wins: 300, distinct: 2, provisional: true });
    // A score of 75% is a lead of 191, less a little for the prior.
    expect(summary.standings[0].elo - summary.standings[1].elo).toBeCloseTo(190.3, 0);
  });
});
