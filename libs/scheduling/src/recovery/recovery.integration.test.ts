import { PLAYING_KINDS, never, openMortalCluster } from '#test/mortal-workers.ts';
import { SIZES, reportOn } from '#test/stand-ins.ts';
import { sampleSeed } from '@ludus/match';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, it, vi } from 'vitest';

const [SMALL, LARGE] = SIZES;
const calm = {};

/** An evaluation to which nothing happens, and the match that other tests pick on. */
function undisturbed(context, kind) {
  return (calm[kind] ??= openMortalCluster(context, SMALL).then(async (cluster) => {
    cluster.addMortal();
    const id = await cluster.start(kind);
    const summary = await cluster.summaryOf(id);
    const { items } = await cluster.api.listMatches(id, { limit: 1000 });
    return { summary, victim: items[kind === 'tuning' ? 3 : 25] };
  }));
}

// They share one event loop, and SQLite holds it. With more, connections to PostgreSQL time out.
vi.setConfig({ maxConcurrency: 3 });

describe.concurrent('a match that kills its workers', () => {
  const cases = PLAYING_KINDS.map(({ noun }, index) => [noun, SIZES[index % 2]]);
  for (const [kind, size] of [...cases, ['tournament', LARGE]])
    it.runIf(size.available)(`is set aside in a ${kind} on ${size.name}`, async (context) => {
      const { summary, victim } = await undisturbed(context, kind);
      const cluster = await openMortalCluster(context, size);
      const { api, expect } = cluster;
      let lethal = true;
      cluster.addMortal({ before: ({ seed, die }) => lethal && seed === victim.seed && die() });
      const id = await cluster.start(kind);
      const skipsNothing = kind === 'comparison' || kind === 'tuning';
      const stopped = await cluster.until(id, skipsNothing ? 'failed' : 'finished');
      const { pairing, sample, seed } = victim;
      expect(stopped.summary.setAside).toMatchObject([
        { pairing, sample, seed, reason: 'it killed every worker that played it' },
      ]);
      expect(cluster.deaths.length).toBeLessThan(12);
      expect(cluster.healed).toContain('set-aside');
      if (skipsNothing) expect(stopped.error).toMatch(`a ${kind} may skip no match`);
      else if (kind !== 'ladder')
        expect(stopped.played).toBe(summary.matches - (kind === 'list' ? 1 : 2));

      lethal = false;
      await api.resume(id, {});
      const resumed = await cluster.summaryOf(id);
      expect([resumed.digest, resumed.setAside]).toEqual([summary.digest, undefined]);
      expect(await api.getMatch(stopped.summary.setAside[0].matches[0])).toMatchObject({ seed });
    });

  it('does not stop a comparison that is decided before it', async (context) => {
    const { summary, victim } = await undisturbed(context, 'comparison');
    const cluster = await openMortalCluster(context, SMALL);
    const beyond = sampleSeed(1, summary.comparison.matches / 2);
    // The verdict's samples are held back until the later one has been set aside. Where batches are
    // cut depends on timing, and one that has both must reach the later one, or it is never split.
    const isHeld = (seeds) => !seeds.includes(beyond) && !cluster.healed.includes('set-aside');
    cluster.addMortal({
      before: ({ seed, seeds, die, quit }) =>
        seed === beyond ? die() : seed === victim.seed && isHeld(seeds) && quit(),
      slots: 1,
    });
    const ended = await cluster.summaryOf(await cluster.start('comparison', { maxMatches: 200 }));
    cluster.expect(cluster.healed).toContain('set-aside');
    cluster.expect([ended.digest, ended.setAside]).toEqual([summary.digest, undefined]);
  });

  it('ends the evaluation, and is not blamed, if no match at all can be played', async (context) => {
    const cluster = await openMortalCluster(context, SMALL);
    cluster.addMortal({ before: ({ die }) => die() });
    const { error, summary } = await cluster.until(
      await cluster.start('tournament', { matches: 2 }),
      'failed',
    );
    cluster
      .expect([error, summary.setAside])
      .toEqual(['a job killed 6 workers that had nothing else to do', undefined]);
  });

  it('is treated alike if it only fails, on a worker that plays the rest', async (context) => {
    const { victim } = await undisturbed(context, 'tournament');
    const cluster = await openMortalCluster(context, SMALL);
    const fail = () => Promise.reject(new Error('the host was lost'));
    cluster.addMortal({ before: ({ seed }) => seed === victim.seed && fail() });
    const { setAside, matches } = await cluster.summaryOf(await cluster.start('tournament'));
    cluster.expect(setAside).toMatchObject([{ seed: victim.seed, reason: 'the host was lost' }]);
    cluster.expect([matches, cluster.receipts.includes('split')]).toEqual([118, true]);
  });
});

describe.concurrent.each(SIZES)('on $name', (size) => {
  const test = it.runIf(size.available);

  /** Runs a tournament on these workers, which must end as if nothing had happened. */
  async function expectUnharmed(context, addWorkers) {
    const { summary, victim } = await undisturbed(context, 'tournament');
    const cluster = await openMortalCluster(context, size);
    await addWorkers(cluster, victim.seed);
    const { digest, setAside } = await cluster.summaryOf(await cluster.start('tournament'));
    cluster.expect([digest, setAside]).toEqual([summary.digest, undefined]);
    return cluster;
  }

  test('takes over a stuck batch, whose worker lives and holds it, and frees the slot', async (context) => {
    let hangs = 1;
    const { healed, expect } = await expectUnharmed(context, (cluster, victim) =>
      cluster.addMortal({
        slots: 1,
        before: ({ seed }) => seed === victim && hangs-- > 0 && never(),
      }),
    );
    expect(healed).toEqual(['takeover']);
  });

  test('leaves a slow match alone for as long as it makes moves', async (context) => {
    const { healed, expect } = await expectUnharmed(context, (cluster, victim) =>
      cluster.addMortal({
        async before({ seed, rotation, onMove }) {
          if (seed !== victim || rotation > 0) return;
          for (const ticks = cluster.waiting.length + 16; cluster.waiting.length < ticks; onMove())
            await sleep(20);
        },
      }),
    );
    expect(healed).toEqual([]);
  });

  test('takes over from a worker that shows no progress, and still stores its late report', async (context) => {
    const cluster = await openMortalCluster(context, size);
    const work = async (job) => {
      if (job.kind === 'check') return [reportOn(job)];
      await vi.waitUntil(() => cluster.healed.includes('takeover'), 90_000);
      return job.ticket.attempt === 1 ? [reportOn(job)] : [];
    };
    await cluster.addWorker({ work });
    const id = await cluster.start('tournament', { matches: 2 });
    await cluster.summaryOf(id);
    cluster.expect(await cluster.api.getMatch(`${id}-0-0-0`)).toMatchObject({ attempt: 1 });
  });

  test('blames no match when ten workers in a row are killed, whatever they play', async (context) => {
    let played = 0;
    const { deaths, expect } = await expectUnharmed(context, (cluster) =>
      cluster.addMortal({
        before: ({ die }) => ++played > 100 && cluster.deaths.length < 10 && die(),
      }),
    );
    expect(deaths).toHaveLength(10);
  });

  test('counts nothing against a batch whose workers are restarted', async (context) => {
    let restarts = 9;
    const { healed, expect } = await expectUnharmed(context, (cluster, victim) =>
      cluster.addMortal({
        before: ({ seed, quit }) => seed === victim && restarts-- > 0 && quit(),
      }),
    );
    expect([healed, restarts < 0]).toEqual([[], true]);
  });

  for (const [where, capabilities] of [
    ['the same lane', ['isolate']],
    ['a lane of its own', ['isolate', 'url']],
  ])
    test(`plays on beside a worker on which no sandbox starts, in ${where}`, async (context) => {
      const { receipts, expect } = await expectUnharmed(context, (cluster) => {
        const before = () => Promise.reject(new Error('no sandbox starts'));
        cluster.addMortal({ slots: 4, capabilities, before });
        cluster.addMortal({
          before: () => vi.waitUntil(() => cluster.receipts.includes('retry'), 90_000),
        });
      });
      expect(receipts).toContain('retry');
    });
});

it.concurrent(
  'counts nothing against a batch whose job and claim are wiped, or whose report is',
  async (context) => {
    const { summary, victim } = await undisturbed(context, 'tournament');
    const cluster = await openMortalCluster(context, SMALL);
    const { queue, issued } = cluster;
    const [addReport, losses] = [queue.addReport.bind(queue), { wipes: 5, reports: 5 }];
    // As after an outage of the database that outlasts a report's retries.
    queue.addReport = async (report) =>
      (report.results?.some(({ seed }) => seed === victim.seed) && losses.reports-- > 0) ||
      addReport(report);
    async function before({ seed, die }) {
      if (seed !== victim.seed || losses.wipes-- <= 0) return;
      for (const { ticket } of issued) await queue.claim(ticket, undefined);
      await die();
    }
    cluster.addMortal({ slots: 1, before });
    const { digest } = await cluster.summaryOf(await cluster.start('tournament'));
    cluster
      .expect([digest, cluster.healed, losses.reports < 0])
      .toEqual([summary.digest, [], true]);
  },
);
