// What every kind must do, whatever it plays. The store, the queue, the scheduler and the workers are real.

import { readRows, recordingLogger, tablesWith } from '#test/backends.ts';
import {
  OWN_BOT,
  PLAYING_KINDS,
  addFaulty,
  never,
  openMortalCluster,
} from '#test/mortal-workers.ts';
import { SIZES } from '#test/stand-ins.ts';
import { Evaluation, SCHEDULES, readQuotas } from '@ludus/contracts';
import { createStoredApi } from '@ludus/ludus';
import { openQueue } from '@ludus/queue';
import { halt } from '@ludus/scheduling';
import { Store } from '@ludus/store';
import { describe, it } from 'vitest';
import { createContext } from '../context.ts';
import { KINDS } from './index.ts';

const figuresOf = ({ digest, standings, comparison, tuning }) => ({
  ...{ digest, comparison, values: tuning?.values },
  standings: standings.map(({ bot, elo, wins, faults }) => ({ bot, elo, wins, faults })),
});

/** Its worker plays so many matches, and then never ends another. */
async function startAndStall(cluster, noun) {
  let left = 12;
  const worker = cluster.addMortal({ slots: 1, before: () => (left-- > 0 ? undefined : never()) });
  const id = await cluster.startWithOwnBot(noun);
  await cluster.expect
    .poll(async () => left < 0 && (await cluster.api.getProgress(id)).played)
    .toBeTruthy();
  await worker.stop();
  return id;
}

describe.concurrent.each(PLAYING_KINDS)('a $noun', (kind) => {
  const { noun, schedule } = kind;
  const usable = SIZES.filter(({ available }) => available);
  const open = (context) =>
    openMortalCluster(context, usable[PLAYING_KINDS.indexOf(kind) % usable.length]);
  // An endless one chooses its pairings as it goes, so no two are alike.
  const repeatable = schedule !== 'endless';

  it('is listed once submitted, and plays what it has planned', async (context) => {
    const { api, expect, start, addMortal, until } = await open(context);
    const id = await start(noun);
    const { items } = await api.listEvaluations({ limit: 10 });
    expect(items).toMatchObject([{ id, status: 'running', played: 0 }]);
    expect([KINDS[items[0].kind], SCHEDULES[items[0].kind]]).toEqual([kind, schedule]);
    addMortal();
    const { played, planned, summary } = Evaluation.parse(await until(id, 'finished'));
    const matches = await api.listMatches(id, { limit: 1000 });
    expect([matches.items.length, planned]).toEqual([played, played]);
    expect([played > 0, summary.digest !== null]).toEqual([true, repeatable]);
  });

  it('holds still once cancelled, and resumes to the same end', async (context) => {
    const cluster = await open(context);
    const { api, expect, summaryOf } = cluster;
    const id = await startAndStall(cluster, noun);
    const cancelled = await api.cancel(id);
    cluster.addMortal();
    await cluster.afterTick();
    expect([cancelled.status, await api.getEvaluation(id)]).toEqual(['cancelled', cancelled]);

    await api.resume(id, {});
    const resumed = await summaryOf(id);
    expect(resumed.matches).toBeGreaterThan(cancelled.summary.matches);
    if (!repeatable) return;
    const calm = await summaryOf(await cluster.startWithOwnBot(noun, { fresh: true }));
    expect(figuresOf(resumed)).toEqual(figuresOf(calm));
  });

  it(repeatable ? 'reuses its matches' : 'reuses nothing', async (context) => {
    const { expect, start, addMortal, until } = await open(context);
    addMortal();
    const first = await until(await start(noun), 'finished');
    const second = await until(await start(noun), 'finished');
    expect(first.reused).toBe(0);
    if (!repeatable) return expect(second.reused).toBe(0);
    expect(second.reused).toBeGreaterThanOrEqual(first.summary.matches);
    expect(figuresOf(second.summary)).toEqual(figuresOf(first.summary));
  });

  for (const size of SIZES)
    it.runIf(size.available && repeatable)(
      `ends as if a voided worker had never been there, on ${size.name}`,
      async (context) => {
        const cluster = await openMortalCluster(context, size);
        const { api, expect, summaryOf } = cluster;
        // A sound worker plays the start, and then leaves the rest to the faulty one.
        let [sound, faulty] = [12, undefined];
        const first = cluster.addMortal({
          slots: 1,
          before: () =>
            void (sound-- === 0 && first.stop().then(() => (faulty = addFaulty(cluster)))),
        });
        const id = await cluster.start(noun);
        const spoilt = await summaryOf(id);

        cluster.addMortal();
        const voiding = await api.workers.void(faulty.name, {});
        expect(voiding).toMatchObject({
          dismissed: true,
          evaluations: expect.arrayContaining([expect.objectContaining({ id })]),
        });
        const mended = await summaryOf(id);
        const calm = await summaryOf(await cluster.start(noun, { fresh: true }));
        expect(figuresOf(mended)).toEqual(figuresOf(calm));
        expect(spoilt.digest).not.toBe(calm.digest);
        const kept = await readRows(cluster.location, 'select worker from voided_results');
        expect(kept).toHaveLength(voiding.matches);
      },
    );

  it.runIf(!repeatable).for(usable)(
    "plays a voided worker's matches again, on $name",
    async (size, context) => {
      const cluster = await openMortalCluster(context, size);
      const { api, expect, summaryOf } = cluster;
      const timeouts = ({ standings }) =>
        standings.reduce((sum, one) => sum + one.faults.timeout, 0);
      const faulty = addFaulty(cluster);
      const id = await cluster.start(noun);
      const spoilt = await summaryOf(id);
      cluster.addMortal();
      await api.workers.void(faulty.name, {});
      const mended = await summaryOf(id);
      expect([timeouts(spoilt) > 0, timeouts(mended), mended.matches]).toEqual([
        true,
        0,
        spoilt.matches,
      ]);
    },
  );

  it('keeps its figures when a bot is deleted, and no trace of the name', async (context) => {
    const cluster = await open(context);
    const { api, expect } = cluster;
    cluster.addMortal();
    const id = await cluster.startWithOwnBot(noun);
    const before = await cluster.summaryOf(id);
    expect(await tablesWith(cluster.location, OWN_BOT)).toContain('evaluations');
    await api.bots.delete('fruitbots', OWN_BOT);
    const after = await cluster.summaryOf(id);
    const numbers = ({ digest, matches, standings }) => [
      digest,
      matches,
      standings.map(({ elo }) => elo),
    ];
    expect(numbers(after)).toEqual(numbers(before));
    expect(await tablesWith(cluster.location, OWN_BOT)).toEqual([]);
  });

  it('comes to rest when a bot is deleted on the way', async (context) => {
    const cluster = await open(context);
    const id = await startAndStall(cluster, noun);
    await cluster.api.bots.delete('fruitbots', OWN_BOT);
    // One that gives marks is played to its end before the bot is erased.
    if (kind.givesMarks) cluster.addMortal();
    const { played } = await cluster.until(
      id,
      schedule === 'sequential' ? 'cancelled' : 'finished',
    );
    cluster.expect(played).toBeGreaterThan(0);
  });

  it('gives its last word to a reader, who writes nothing', async (context) => {
    const cluster = await open(context);
    const { expect, location } = cluster;
    const id = await startAndStall(cluster, noun);
    await cluster.stop();
    // With no result keeper, its stored summary stays behind.
    const [store, queue] = [
      await Store.open(location),
      await openQueue(undefined, recordingLogger()),
    ];
    context.onTestFinished(() => Promise.all([store.close(), queue.close()]));
    await halt(store, queue, id);
    const rows = () =>
      Promise.all(
        ['evaluations', 'pairings', 'leases', 'ladder_history'].map((table) =>
          readRows(location, `select * from ${table}`),
        ),
      );
    const before = await rows();

    const api = createStoredApi(createContext(store, queue, readQuotas({})));
    const { summary } = await api.getEvaluation(id);
    const page = { limit: 10 };
    await Promise.all([
      ...[api.getProgress(id), api.listEvaluations(page), api.listMatches(id, page)],
      ...[
        api.listVerdicts(id, page),
        api.listRegressions(id, page),
        api.bots.playedIn('fruitbots', OWN_BOT, page),
      ],
    ]);
    for (const { name } of (await api.ladders.list(page)).items)
      await Promise.all([
        api.ladders.get(name),
        api.ladders.crossTable(name),
        api.ladders.history(name, {}),
      ]);
    expect(await rows()).toEqual(before);
    expect((await api.cancel(id)).summary).toEqual(summary);
    expect(await rows()).not.toEqual(before);
  });
});

describe.concurrent('a build', () => {
  it('can be cancelled and resumed, and is gone once its report is kept', async (context) => {
    const { api, expect, start, addMortal } = await openMortalCluster(context, SIZES[0]);
    const id = await start('build');
    const listed = async () => (await api.listEvaluations({ limit: 10 })).items;
    expect(await listed()).toMatchObject([{ id, kind: 'build', status: 'running' }]);
    await api.cancel(id);
    expect(await listed()).toEqual([]);
    await api.resume(id, {});
    addMortal({ check: async () => 'a warning' });
    await expect
      .poll(() => api.bots.build('fruitbots', OWN_BOT))
      .toMatchObject({ state: 'built', output: 'a warning' });
    await expect(api.getEvaluation(id)).rejects.toThrow('there is no evaluation');
  });

  it('goes with its bot', async (context) => {
    const { api, expect, start, location } = await openMortalCluster(context, SIZES[0]);
    await start('build');
    await api.bots.delete('fruitbots', OWN_BOT);
    expect(await readRows(location, 'select id from evaluations')).toEqual([]);
  });
});
