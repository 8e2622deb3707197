import { addFaulty, openMortalCluster } from '#test/mortal-workers.ts';
import { SIZES } from '#test/stand-ins.ts';
import { createRandom } from '@ludus/match';
import { describe, expect, it, vi } from 'vitest';
import { recordsOf } from './suspects.ts';

describe.concurrent.each(SIZES)('on $name', (size) => {
  const test = it.runIf(size.available);

  test("rebuilds a ladder's ratings", async (context) => {
    const cluster = await openMortalCluster(context, size);
    const { api, expect, summaryOf } = cluster;
    const faulty = addFaulty(cluster);
    const id = await cluster.start('ladder');
    await summaryOf(id);

    cluster.addMortal();
    await api.workers.void(faulty.name, {});
    const mended = await summaryOf(id);
    const { name } = (await api.getEvaluation(id)).spec;
    expect(await api.ladders.rebuild(name)).toMatchObject({ agrees: true });
    const { points } = await api.ladders.history(name, {});
    expect(
      points
        .at(-1)
        .ratings.map(({ elo }) => elo)
        .sort(),
    ).toEqual(mended.standings.map(({ elo }) => elo).sort());
  });

  test('voids by evaluation and by time, with the copies, and reuses none of it', async (context) => {
    const cluster = await openMortalCluster(context, size);
    const { api, expect, summaryOf } = cluster;
    const { name } = addFaulty(cluster);
    const play = async (seed) => {
      const id = await cluster.start('tournament', { seed, matches: 20 });
      return summaryOf(id).then(() => id);
    };
    const [early, other] = [await play(1), await play(2)];
    const until = new Date(Date.now() + 1).toISOString();
    await vi.waitUntil(() => Date.now() > Date.parse(until));
    const [copy, late] = [await play(1), await play(3)];
    const hit = async (request) =>
      (await api.workers.void(name, request)).evaluations.map(({ id, matches }) => [id, matches]);

    expect(await hit({ evaluation: other, until })).toEqual([[other, 20]]);
    await summaryOf(other);
    expect(await hit({ until })).toEqual([
      [early, 20],
      [copy, 20],
    ]);
    await Promise.all([early, copy].map(summaryOf));
    expect(await hit({ evaluation: late })).toEqual([[late, 20]]);
    // It has been dismissed, so nothing is played until another comes.
    await expect.poll(() => api.listWorkers()).toEqual([]);
    const again = await cluster.start('tournament', { seed: 3, matches: 20 });
    cluster.addMortal();
    for (const id of [again, late])
      expect((await summaryOf(id)).standings.map(({ faults }) => faults.timeout)).toEqual([0, 0]);
    await expect(api.workers.void('nobody', {})).rejects.toThrow('no worker called "nobody"');
    await expect(api.workers.void(name, { since: until, until })).rejects.toThrow(
      'must begin before',
    );
  });

  test('names a suspect, until it is voided, and refuses what it sends after that', async (context) => {
    const cluster = await openMortalCluster(context, size);
    const { api, queue, expect } = cluster;
    const first = cluster.addMortal();
    const faulty = cluster.addMortal({ before: () => 'fault' });
    const id = await cluster.start('tournament', { matches: 1_000_000 });
    await expect
      .poll(async () => (await api.workers.list()).workers)
      .toMatchObject([
        { name: faulty.name, suspect: true, present: true, expectedFaults: 0 },
        { name: first.name, suspect: false, faults: 0 },
      ]);
    await first.stop();
    // The signal that dismisses it is lost.
    const signal = queue.signal.bind(queue);
    queue.signal = async (sent) => sent.kind === 'dismissed' || signal(sent);
    await api.workers.void(faulty.name, {});
    await expect.poll(() => cluster.receipts).toContain('voided');
    const { summary } = await api.cancel(id);
    expect(summary.standings.map(({ faults }) => faults.timeout)).toEqual([0, 0]);
    expect((await api.workers.list()).workers.filter(({ suspect }) => suspect)).toEqual([]);
  });
});

describe('a suspect', () => {
  const count = (worker, pairing, matches, faults) => ({
    evaluation: 1,
    pairing,
    worker,
    matches,
    faults,
    lastAt: 1,
  });
  const suspects = (counts) =>
    recordsOf(counts, []).flatMap(({ name, suspect }) => (suspect ? name : []));

  it('is not one that merely drew the faulty bots, or played alone', () => {
    const counts = [
      count('a', 0, 1000, 900),
      count('b', 0, 20, 18),
      count('a', 1, 20, 0),
      count('b', 1, 1000, 0),
    ];
    expect(suspects([...counts, count('c', 2, 500, 500)])).toEqual([]);
    expect(suspects([...counts, count('d', 1, 250, 232)])).toEqual(['d']);
  });

  it('is none of 2,000 alike workers, though their faults come in pairs', () => {
    const random = createRandom(1, 0);
    const counts = Array.from({ length: 2000 }, (_, worker) => {
      const pairs = Array.from({ length: 100 }, random).filter((draw) => draw < 0.1).length;
      return count(`w${worker}`, worker % 200, 200, 2 * pairs);
    });
    expect(suspects(counts)).toEqual([]);
  });
});
