// Ladders whose tables have one seat, or several sizes. The workers are stand-ins.

import { runSql } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { gameFailure, openLadder, play, strengthOf } from '#test/ladders.ts';
import { SIZES } from '#test/stand-ins.ts';
import { entryOfSeed } from '@ludus/match/node';
import { readGame } from '@ludus/programs';
import { beforeAll, describe, it } from 'vitest';
import { readLeaders } from '../../ladders.ts';
import { Kinds } from '../index.ts';

const [size] = SIZES;

it('recovers known strengths from tables of 2 to 4, and opens none that it cannot fill', async (context) => {
  const { expect } = context;
  const request = { game: 'uno', seats: { min: 2, max: 4 }, seed: 1, budget: 30, precision: 1 };
  const club = await openLadder(context, size, ['e0', 'e100', 'e200'], request);
  await club.rested();
  const batches = () => club.jobs.filter(({ kind }) => kind === 'batch');
  expect(new Set(batches().map(({ bots }) => bots.length))).toEqual(new Set([2, 3]));

  await club.join('e300');
  await club.join('e400');
  await club.api.ladders.resume('club', { budget: 1500 });
  const { bots, seats, minSeats } = await club.rested();
  expect([minSeats, seats]).toEqual([2, 4]);
  for (const { name, bot, matches, standing } of bots) {
    const margin = standing.eloHigh - standing.elo;
    expect(margin).toBeLessThan(20);
    expect(Math.abs(standing.elo - (strengthOf({ name }) - 200))).toBeLessThan(2.2 * margin);
    for (const seats of [2, 3, 4]) {
      const own = batches().filter(
        (job) => job.bots.length === seats && job.bots.some((each) => each.name === bot),
      );
      expect(own.reduce((sum, { samples }) => sum + samples * seats, 0) / matches).toBeGreaterThan(
        0.2,
      );
    }
  }
  const tables = new Map(
    batches().map((job) => [job.bots.map(({ name }) => name).join(), job.seed]),
  );
  expect(new Set(tables.values()).size).toBe(tables.size);
  expect((await club.api.ladders.rebuild('club')).agrees).toBe(true);
});

/** A seed is worth up to 1,000, and a bot adds its strength. A `quitter` crashes where it would score badly. */
function playAlone(job) {
  const reports = play(job);
  const [bot] = job.bots;
  for (const { seed, seats } of reports[0].results ?? []) {
    seats[0].score = (seed % 1000) + 1 + strengthOf(bot);
    if (bot.name.includes('quitter') && seed % 1000 < 500)
      seats[0].fault = { kind: 'crash', turn: 1, message: 'gave up' };
  }
  return reports;
}

const hasSample = ({ kind, firstSample, samples }, sample) =>
  kind === 'batch' && firstSample <= sample && sample < firstSample + samples;

describe('a ladder for one', () => {
  let gameFile;
  beforeAll(async () => {
    gameFile = (await readGame('examples/knapsack/game.ts')).bytes;
  });
  const open = (context, bots, more) =>
    openLadder(context, size, bots, { game: 'knapsack', gameFile, work: playAlone, ...more });

  async function seedsOf({ api, evaluation }, bot) {
    const { items } = await api.listMatches(evaluation, { limit: 1000, bot });
    return items.map(({ seed }) => seed).sort();
  }

  it('plays every bot on the same seeds, and lets no failure improve a place', async (context) => {
    const { expect } = context;
    const club = await open(context, ['e100', 'e150-quitter']);
    const { ladders } = club.api;
    await club.rested();
    await club.join('e200');
    await club.join('e200-twin');
    const { bots, goal, seedRule } = await club.rested();
    expect([goal, seedRule]).toEqual([{ budget: 40 }, 'keyed']);
    expect(bots.map(({ rank, name }) => `${rank} ${name}`)).toEqual([
      '1 e200',
      '1 e200-twin',
      '3 e100',
      '4 e150-quitter',
    ]);
    expect(bots[3].standing.score.mean).toBeGreaterThan(bots[2].standing.score.mean);
    const seeds = await seedsOf(club, 'e100@1');
    expect(new Set(seeds).size).toBe(40);
    expect(await seedsOf(club, 'e200@1')).toEqual(seeds);

    const { points } = await ladders.history('club', { bot: 'e100' });
    const { relative, mean } = bots[2].standing.score;
    expect(points.at(-1)).toMatchObject({
      ratings: [],
      scores: [{ bot: 'e100@1', relative, mean }],
    });
    const [{ leaders }] = await readLeaders(club.store, new Kinds(), { ladders: 1, bots: 1 });
    expect(leaders).toMatchObject([{ bot: 'e200', rated: null, score: { relative: 1 } }]);

    await expect(ladders.resume('club', { precision: 10 })).rejects.toThrow('no precision');
    await expect(ladders.resume('club', { budget: 39 })).rejects.toThrow('can only be raised');
    await ladders.retire('club', { bots: ['e200', 'e200-twin'] });
    await ladders.resume('club', { budget: 50 });
    expect((await club.rested()).bots).toMatchObject([
      { rank: 1, name: 'e100', matches: 50 },
      { rank: 2, matches: 50 },
      { rank: null, matches: 40 },
      { rank: null, matches: 40 },
    ]);

    expect((await ladders.rebuild('club')).agrees).toBe(true);
    await runSql(club.place.location, 'update pairings set tally = null where pairing = 0');
    expect(await ladders.rebuild('club')).toMatchObject({ agrees: false, repairedPairings: 1 });
    expect((await ladders.rebuild('club')).agrees).toBe(true);
  });

  it('sets aside a bot that cannot get past a seed, which finishes the set once it returns', async (context) => {
    const { expect } = context;
    let isBroken = true;
    const fails = (job) => isBroken && job.bots[0].name === 'e300@1' && hasSample(job, 25);
    const work = (job) => (fails(job) ? gameFailure(job, 'it threw') : playAlone(job));
    const club = await open(context, ['e300', 'e100'], { work });
    expect((await club.rested()).bots).toMatchObject([
      { name: 'e100', rank: 1, standing: { score: { relative: 1 } } },
      { name: 'e300', rank: null, problem: 'it threw', gameFailure: { alone: true } },
    ]);
    isBroken = false;
    await club.api.ladders.join('club', { bots: ['e300'] });
    expect((await club.rested()).bots[0]).toMatchObject({ name: 'e300', rank: 1, matches: 40 });
    expect(await seedsOf(club, 'e300@1')).toEqual(await seedsOf(club, 'e100@1'));
    const { played, planned } = await club.api.getProgress(club.evaluation);
    expect([played, planned]).toEqual([80, 80]);
  });

  it('plays each case once, and again what is voided', async (context) => {
    const { expect } = context;
    const club = await open(context, ['e0', 'e100']);
    const { api } = club;
    await api.ladders.delete('club');
    const files = botFiles(Object.fromEntries([...'abcdefg'].map((name) => [`${name}.txt`, name])));
    const { hash: cases } = await api.addCases(files);
    const request = { name: 'club', game: 'knapsack', bots: ['e0', 'e100'], cases };
    await expect(api.ladders.create({ ...request, budget: 8 })).rejects.toThrow('at most 7');
    const { evaluation } = await api.ladders.create(request);
    await club.until(evaluation, 'finished');
    const before = await club.get();

    await club.addWorker({
      work: (job) => playAlone(job).map((report) => ({ ...report, worker: 'sound' })),
    });
    await club.leave();
    await api.workers.void('stand-in', {});
    await expect.poll(async () => (await club.get()).status).toBe('resting');
    const scoresOn = ({ bots }) => bots.map(({ rank, standing }) => [rank, standing.score]);
    expect(scoresOn(await club.get())).toEqual(scoresOn(before));
    const { items } = await api.listMatches(evaluation, { limit: 100, bot: 'e0@1' });
    expect(items.map(({ seed, worker }) => `${entryOfSeed(seed, 7)} ${worker}`).sort()).toEqual(
      [0, 1, 2, 3, 4, 5, 6].map((place) => `${place} sound`),
    );

    await api.bots.delete('knapsack', 'e100');
    const relativeOf = async () => (await club.get()).bots[0].standing.score.relative;
    await expect.poll(relativeOf).toBe(1);
    expect((await club.get()).bots).toMatchObject([
      { bot: 'e0@1', rank: 1 },
      { reason: 'deleted' },
    ]);
  });

  it('rests, and blames nobody, at a seed on which no bot has a score', async (context) => {
    function work(job) {
      if (job.bots[0].name === 'e0@1' && hasSample(job, 25)) return gameFailure(job, 'it threw');
      const reports = playAlone(job);
      if (hasSample(job, 25))
        reports[0].results[25 - job.firstSample].seats[0].fault = {
          kind: 'timeout',
          turn: 1,
          message: '',
        };
      return reports;
    }
    const club = await open(context, ['e0', 'e100'], { work });
    await club.until(club.evaluation, 'finished');
    context.expect((await club.get()).bots).toMatchObject([
      { name: 'e100', rank: 1 },
      { name: 'e0', rank: null, membership: 'active' },
    ]);
  });

  it('stops at a seed that no bot gets past', async (context) => {
    const { expect } = context;
    function work(job) {
      if (job.bots[0].name !== 'junk@1')
        return hasSample(job, 25) ? gameFailure(job, 'it threw') : playAlone(job);
      // It is out before the game can fail, and so shows nothing.
      const reports = playAlone(job);
      for (const { seats } of reports[0].results ?? [])
        seats[0].fault = { kind: 'illegal', turn: 1, message: '' };
      return reports;
    }
    const club = await open(context, ['e0', 'e100', 'junk'], { work });
    await club.until(club.evaluation, 'failed');
    expect(await club.get()).toMatchObject({
      status: 'paused',
      problem: 'it threw',
      activeBots: 3,
    });
  });
});
