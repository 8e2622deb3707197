// The workers are stand-ins: a match goes to the bot whose `x` is nearest to 7, give or take some luck.

import { botFiles } from '#test/files.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { Hypotheses, allPages } from '@ludus/contracts';
import { createRandom, entrantInSeat, sampleSeed } from '@ludus/match';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';

const YAML = 'runner: isolate\nparameters: { x: [1, 0, 10], fixed: 4 }\n';
const SOURCE = 'function make_move() {} function act() {} function onLine() {}';

function reportOn({ kind, ticket, bots, seed, firstSample, samples, rotation }) {
  if (kind === 'check')
    return { kind: 'checked', ticket, worker: 'stand-in', problem: null, checks: [] };
  const results = Array.from({ length: samples }, (_, offset) =>
    (rotation === undefined ? [...bots.keys()] : [rotation]).map((turn) => {
      const own = sampleSeed(seed, firstSample + offset);
      const luck = createRandom(own, turn);
      const scores = bots.map((_, seat) => {
        const { name, parameters } = bots[entrantInSeat(seat, turn, bots.length)];
        return 4 * luck() - Math.abs((parameters?.x ?? (name === 'mine' ? 1 : 4)) - 7);
      });
      const seats = scores.map((score) => ({
        rank: 1 + scores.filter((other) => other > score).length,
        score,
        fault: null,
        substitutions: 0,
      }));
      return { seed: own, turns: 1, actionHash: own.toString(16), chanceHash: '0', seats };
    }),
  ).flat();
  return { kind: 'played', ticket, worker: 'stand-in', results, replays: '', playMs: samples };
}

async function open(context, size, { game = 'fruitbots', yaml = YAML } = {}) {
  const cluster = await openCluster(context, await size.locate());
  const files = botFiles({ 'bot.js': SOURCE, 'bot.yaml': yaml });
  await cluster.api.uploadBot({ game, files, settings: { name: 'mine' } });
  const request = { game, bot: 'mine', seed: 1, matches: 200, test: Hypotheses.parse({}) };
  return {
    ...cluster,
    tune: (more) => cluster.api.tune({ ...request, ...more }),
    async outcomeOf({ id }) {
      const { tuning, digest } = (await cluster.until(id, 'finished')).summary;
      const { comparison } = (await cluster.until(tuning.comparison, 'finished')).summary;
      return { values: tuning.values, digest, comparison };
    },
  };
}

const atOnce = (job) => [reportOn(job)];

describe('a tuning', () => {
  it('ends alike on one slot, and on eight out of order with a stop on the way', async (context) => {
    const alone = await open(context, SIZES[0]);
    await alone.addWorker({ slots: 1, work: atOnce });
    const started = await alone.tune();
    const outcome = await alone.outcomeOf(started);
    expect(Math.abs(outcome.values.x - 7)).toBeLessThan(1.5);
    expect(outcome).toMatchObject({ values: { fixed: 4 }, comparison: { verdict: 'stronger' } });

    const seedsOf = async (id) => {
      const seeds = [];
      for await (const page of allPages((query) => alone.api.listMatches(id, query)))
        seeds.push(...page.map(({ seed }) => seed));
      return new Set(seeds);
    };
    const { summary, played } = await alone.api.getEvaluation(started.id);
    const [tried, tested] = [await seedsOf(started.id), await seedsOf(summary.tuning.comparison)];
    expect(tried.size).toBe(played / 2);
    expect([...tested].filter((seed) => tried.has(seed))).toEqual([]);

    const many = await open(
      context,
      SIZES.findLast((size) => size.available),
    );
    let jobs = 0;
    const { id } = await many.tune();
    await many.addWorker({
      slots: 8,
      async work(job) {
        if (++jobs === 35) await many.api.cancel(id);
        await sleep((jobs * 7) % 11);
        return [reportOn(job), reportOn(job)];
      },
    });
    expect((await many.until(id, 'cancelled')).summary.tuning.comparison).toBeNull();
    await many.api.resume(id, {});
    expect(await many.outcomeOf({ id })).toEqual(outcome);
  });

  it.for([
    { game: 'uno', more: { seats: 3, matches: 300 } },
    { game: 'criss-cross', yaml: `${YAML}seats: 2`, more: { against: ['builtin:random'] } },
  ])('finds better values in $game', async ({ more, ...bot }, context) => {
    const cluster = await open(context, SIZES[0], bot);
    await cluster.addWorker({ slots: 4, work: atOnce });
    const started = await cluster.tune({ ...more, bot: { bot: 'mine', parameters: { x: 3 } } });
    expect(started.summary.tuning.values.x).toBe(3);
    const { values, comparison } = await cluster.outcomeOf(started);
    expect(Math.abs(values.x - 7)).toBeLessThan(2);
    expect(comparison.verdict).toBe('stronger');
  });

  it('cancels and resumes its comparison with it', async (context) => {
    const { api, addWorker, tune, until } = await open(context, SIZES[0]);
    const { id } = await tune({ matches: 8 });
    await addWorker({ work: (job) => (job.ticket.evaluation === id ? atOnce(job) : []) });
    const { comparison } = (await until(id, 'finished')).summary.tuning;
    await api.cancel(id);
    expect((await api.getProgress(comparison)).status).toBe('cancelled');
    await api.resume(id, {});
    expect((await api.getProgress(comparison)).status).toBe('running');
  });

  it('refuses what cannot be tuned, and values that the bot does not declare', async (context) => {
    const { expect } = context;
    const { tune } = await open(context, SIZES[0]);
    const given = (parameters) => tune({ bot: { bot: 'mine', parameters } });
    await expect(tune({ bot: 'builtin:random' })).rejects.toThrow('no parameter with a range');
    await expect(given({ PATH: 1 })).rejects.toThrow('no parameter "PATH" (it has: x, fixed)');
    await expect(given({ x: 11 })).rejects.toThrow('outside its range of 0 to 10');
  });
});
