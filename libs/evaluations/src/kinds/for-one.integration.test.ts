// Comparing, tuning and judging in a game for one. The workers are stand-ins, and a bot's name says how it scores.

import { botFiles } from '#test/files.ts';
import { gameFailure, play, strengthOf } from '#test/ladders.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { CompareRequest, Evaluation, JudgeRequest, TuneRequest } from '@ludus/contracts';
import { entryOfSeed } from '@ludus/match/node';
import { readGame } from '@ludus/programs';
import { beforeAll, describe, it } from 'vitest';
import { Visibility } from '../../../ludus/src/access/visibility.ts';

const game = 'knapsack';
let gameFile;
beforeAll(async () => {
  gameFile = (await readGame('examples/knapsack/game.ts')).bytes;
});

/**
 * A seed is worth 1 to 100. A bot adds its strength, or loses by how far its `x` is from 7. A `quitter` crashes where
 * it would score badly, and a `sore` one breaks the game there.
 */
function work(job) {
  const [reports, [bot]] = [play(job), job.bots];
  const x = bot.parameters?.x ?? (bot.name === 'tunable' ? 2 : 7);
  for (const { seed, seats } of reports[0].results ?? []) {
    const worth = (seed % 100) + 1;
    seats[0].score = worth + strengthOf(bot) + 100 - 10 * Math.abs(x - 7);
    if (worth > 50) continue;
    if (bot.name.includes('sore')) return gameFailure(job, 'it threw');
    if (bot.name.includes('quitter')) seats[0].fault = { kind: 'crash', turn: 1, message: '' };
  }
  return reports;
}

async function open(context, bots, size = SIZES[0]) {
  const cluster = await openCluster(context, await size.locate());
  const { api } = cluster;
  await api.addGame(gameFile);
  for (const name of bots) {
    const files = botFiles({
      'bot.js': `export function act() {} // ${name}`,
      'bot.yaml': name === 'tunable' ? 'parameters: { x: [2, 0, 10] }' : 'protocol: json',
    });
    await api.uploadBot({ game, files, settings: { name } });
  }
  const { jobs } = await cluster.addWorker({ work });
  const finished = async (started) =>
    Evaluation.parse(await cluster.until((await started).id, 'finished'));
  const addCases = async (count) => {
    const texts = Array.from({ length: count }, (_, at) => [`${at}.txt`, `${at + 1}`]);
    return (await api.addCases(botFiles(Object.fromEntries(texts)))).hash;
  };
  return { ...cluster, jobs, finished, addCases };
}

describe('a comparison', () => {
  const compare = async ({ api, finished }, candidate, baseline, more) =>
    (await finished(api.compare(CompareRequest.parse({ game, candidate, baseline, ...more }))))
      .summary;

  it.for(SIZES.filter(({ available }) => available))(
    'finds a steady gain on shared seeds, on $name',
    async (size, context) => {
      const cluster = await open(context, ['e100', 'e0'], size);
      const { comparison } = await compare(cluster, 'e100', 'e0');
      context.expect(comparison).toMatchObject({
        verdict: 'stronger',
        counts: [0, 0, comparison.matches / 2],
        meanDifference: { mean: 100, samples: comparison.matches / 2 },
      });
    },
  );

  it('does not pass a version whose mean rises because it fails', async (context) => {
    const cluster = await open(context, ['e9-quitter', 'e0']);
    const { comparison, standings } = await compare(cluster, 'e9-quitter', 'e0');
    context.expect(comparison).toMatchObject({
      verdict: 'not-stronger',
      meanDifference: { mean: 9 },
      candidateFailures: comparison.counts[0],
      baselineFailures: 0,
    });
    context.expect(standings.map(({ bot }) => bot)).toEqual(['e0', 'e9-quitter']);
  });

  it('plays each case once, and claims nothing from a few', async (context) => {
    const cluster = await open(context, ['e100', 'e0']);
    const cases = await cluster.addCases(12);
    const { comparison } = await compare(cluster, 'e100', 'e0', { cases, maxMatches: 1000 });
    context.expect(comparison).toMatchObject({ verdict: 'inconclusive', matches: 24 });
    const { items } = await cluster.api.listEvaluations({ limit: 1 });
    const played = await cluster.api.listMatches(items[0].id, { bot: 'e0', limit: 100 });
    context.expect(new Set(played.items.map(({ seed }) => entryOfSeed(seed, 12))).size).toBe(12);
  });
});

it('shows cases, and the seeds that lead to them, only to the owner', async (context) => {
  const { expect } = context;
  const cluster = await open(context, ['e0']);
  const cases = await cluster.addCases(3);
  const { spec } = await cluster.finished(cluster.api.submit({ game, bots: ['e0'], cases }));
  const sees = (name, more) =>
    new Visibility(
      { isAdmin: false, name, hasUploaded: () => true },
      { spec: { ...spec, ...more }, owner: 'ada', culprit: null, hasEnded: true },
    ).seesMatchSeeds;
  const conditions = { ...spec.conditions, cases: undefined };
  expect([sees('ada'), sees('bo')]).toEqual([true, false]);
  expect([sees('bo', { conditions }), sees('bo', { conditions, kind: 'ladder' })]).toEqual([
    true,
    false,
  ]);
});

it('tunes on half of the cases, and tests on the others', async (context) => {
  const { expect } = context;
  const { api, finished, addCases } = await open(context, ['tunable']);
  const cases = await addCases(400);
  const fields = { game, bot: 'tunable', matches: 400, cases, seed: 1, test: { elo1: 100 } };
  const { spec, summary } = await finished(api.tune(TuneRequest.parse(fields)));
  expect(Math.abs(summary.tuning.values.x - 7)).toBeLessThan(1);
  const closing = await finished({ id: summary.tuning.comparison });
  expect(closing.summary.comparison.verdict).toBe('stronger');
  const halves = [spec, closing.spec].map(({ conditions }) => conditions.cases);
  expect(halves.map(({ count }) => count)).toEqual([200, 200]);
  expect(halves[0].hash).not.toBe(halves[1].hash);
});

describe('a judging', () => {
  async function judge(context, bots, more) {
    const { api, finished } = await open(context, bots);
    const { id } = await finished(api.judge(JudgeRequest.parse({ game, bots, seed: 1, ...more })));
    return (await api.listVerdicts(id, { limit: 100 })).items;
  }
  const marksOf = (verdicts) => verdicts.map(({ verdict }) => verdict);
  const BOTS = ['e100', 'e0', 'e100-quitter'];

  it('passes a mean only without failures', async (context) => {
    const verdicts = await judge(context, BOTS, { needScore: 200, matches: 20 });
    context.expect(marksOf(verdicts)).toEqual(['pass', 'fail', 'fail']);
    context.expect(verdicts[2].series[0].mean).toBeGreaterThan(verdicts[0].series[0].mean);
  });

  it('counts the matches that reach the score, and no failure among them', async (context) => {
    const verdicts = await judge(context, BOTS, { needScore: 201, need: { wins: 3, games: 20 } });
    context.expect(marksOf(verdicts)).toEqual(['pass', 'fail', 'pass']);
    const [{ wins, failures }] = verdicts[2].series;
    context.expect([wins + failures, failures > 0]).toEqual([20, true]);
  });

  it('gives every submission the same few of many cases', async (context) => {
    const bots = ['e0', 'e1', 'e2'];
    const { api, finished, addCases } = await open(context, bots);
    const request = { game, bots, cases: await addCases(60), needScore: 1, matches: 5 };
    const { id } = await finished(api.judge(JudgeRequest.parse(request)));
    const { items } = await api.listMatches(id, { limit: 100 });
    const met = await Promise.all(items.map(async (each) => (await api.getMatch(each.id)).options));
    context.expect([met.length, new Set(met.map((options) => options.case)).size]).toEqual([15, 5]);
    const { standings } = (await api.getBreakdown(id, {})).kept;
    context.expect(standings.at(-1).score.relative).toBeLessThan(1);
  });

  it('has no relative scores where each submission has its own seeds', async (context) => {
    const bots = ['e0', 'e100'];
    const { api, finished } = await open(context, bots);
    const request = { game, bots, needScore: 1, matches: 5 };
    const { id } = await finished(api.judge(JudgeRequest.parse(request)));
    const { standings } = (await api.getBreakdown(id, {})).kept;
    context.expect(standings.map(({ score }) => score.relative)).toEqual([null, null]);
  });

  it('sets aside a bot with which the game keeps failing, and marks the rest', async (context) => {
    const verdicts = await judge(context, ['e100-sore', 'e100'], { needScore: 200, matches: 20 });
    context
      .expect(verdicts)
      .toMatchObject([
        { verdict: 'undecided', setAside: 'it threw', refereeFailures: 3, faults: { crash: 0 } },
        { verdict: 'pass' },
      ]);
  });

  it('is rejected if the game fails with everyone', async (context) => {
    const bots = ['e0-sore', 'e1-sore'];
    const { api, until } = await open(context, bots);
    const { id } = await api.judge(JudgeRequest.parse({ game, bots, seed: 1, needScore: 1 }));
    context.expect((await until(id, 'rejected')).error).toContain('it threw');
  });
});
