// The store, the queue, the scheduler and the result keeper are real. The workers are stand-ins: a bot's
// name says how strong it is, or what is wrong with it.

import { runSql } from '#test/backends.ts';
import { botFiles } from '#test/files.ts';
import { openLadder, play } from '#test/ladders.ts';
import { SIZES, openCluster } from '#test/stand-ins.ts';
import { LadderRequest, readQuotas } from '@ludus/contracts';
import { createStoredApi } from '@ludus/ludus';
import { AllowedHosts } from '@ludus/programs';
import { describe, expect, it } from 'vitest';
import { createContext } from '../../context.ts';
import { MAX_HISTORY_POINTS, leastMissed } from './history.ts';

describe.each(SIZES)('a ladder on $name', (size) => {
  const test = it.runIf(size.available);

  test('ranks its bots, rests, and rebuilds to the same numbers or mends them', async (context) => {
    const { expect } = context;
    const bots = ['e0', 'e600', 'broken', 'e300'];
    const club = await openLadder(context, size, bots, { budget: 100 });
    const { api, evaluation } = club;
    const before = await club.rested();
    expect(before.bots).toMatchObject([
      { bot: 'e600@1', rank: 1, activity: 'spent' },
      { bot: 'e300@1', rank: 2 },
      { bot: 'e0@1', rank: 3 },
      { bot: 'broken@1', membership: 'aside', problem: 'bot.c:1: no such type', matches: 0 },
    ]);
    expect((await api.getEvaluation(evaluation)).summary.digest).toBeNull();

    const { items } = await api.listMatches(evaluation, { limit: 1000 });
    expect(items).toHaveLength(before.matches);
    expect(new Set(items.map(({ seed }) => seed)).size).toBe(before.matches / 2);
    const { opponents } = await api.ladders.record('club', 'e600');
    const query = { limit: 1000, bot: 'e600@1', opponent: 'e300@1' };
    const duels = (await api.listMatches(evaluation, query)).items;
    const wins = duels.filter(({ seats }) => seats.find(({ rank }) => rank === 1).bot === 'e600@1');
    expect(opponents[0]).toEqual({
      opponent: 'e300@1',
      wins: wins.length,
      draws: 0,
      losses: duels.length - wins.length,
    });
    const { points } = await api.ladders.history('club', { bot: 'e600' });
    expect(points.at(-1)).toMatchObject({
      matches: before.matches,
      ratings: [{ bot: 'e600@1', elo: before.bots[0].standing.elo }],
    });

    const leaders = (await api.ladders.history('club', { top: 2 })).points.at(-1).ratings;
    expect(leaders.map(({ bot }) => bot)).toEqual(['e600@1', 'e300@1']);

    const agreed = { matches: before.matches, agrees: true, repairedPairings: 0, differences: [] };
    expect(await api.ladders.rebuild('club')).toEqual(agreed);
    // Coming to rest asks for one more refit. If that were under way, it would save the sound figures as current.
    const refitted = () => expect.poll(() => club.store.evaluations.stale()).toEqual([]);
    await refitted();
    await runSql(
      club.place.location,
      'update pairings set tally = null where pairing = 0; update evaluations set stale = 1',
    );
    await refitted();
    const mended = await api.ladders.rebuild('club');
    expect(mended).toMatchObject({ agrees: false, repairedPairings: 1 });
    expect(mended.differences.map(({ rebuilt }) => rebuilt)).toContain(before.bots[0].standing.elo);
    expect(await api.ladders.rebuild('club')).toEqual(agreed);

    await expect(
      api.ladders.create(LadderRequest.parse({ name: 'Club', game: 'uno' })),
    ).rejects.toThrow('already');
    await api.ladders.delete('club');
    expect((await api.listEvaluations({ limit: 10 })).items).toEqual([]);
    await expect(club.get()).rejects.toThrow('there is no ladder "club"');
  });
});

describe('a ladder', () => {
  const [size] = SIZES;

  it('replaces a version once the next has built, and keeps its results', async (context) => {
    const { expect } = context;
    const work = (job) =>
      play(job.bots[0].name === 'e0@3' ? { ...job, bots: [{ name: 'broken' }] } : job);
    const club = await openLadder(context, size, ['e0', 'e100'], { work });
    await club.rested();
    const { 'e0@1': played } = await club.byBot('matches');

    await club.api.ladders.pause('club');
    expect((await club.join('e0', { source: 'second' })).bots).toMatchObject([
      { bot: 'e0@2', activity: 'paused', standing: null },
    ]);
    await club.api.ladders.resume('club', {});
    await club.rested();
    await club.join('e0', { source: 'third' });
    await club.rested();
    expect(await club.byBot('membership')).toEqual({
      'e0@1': 'replaced',
      'e0@2': 'active',
      'e0@3': 'aside',
      'e100@1': 'active',
    });
    expect(await club.byBot('matches')).toMatchObject({ 'e0@1': played, 'e0@2': 40 });

    await club.api.ladders.join('club', { bots: ['e0@1'] });
    await club.api.ladders.retire('club', { bots: ['e100'] });
    await club.rested();
    expect(await club.byBot('reason')).toMatchObject({
      'e0@1': 'a match needs 2 active bots',
      'e0@2': 'replaced by e0@1',
      'e100@1': 'retired',
    });
    expect(await club.api.ladders.crossTable('club')).toEqual({ crossTable: [] });
  });

  it('takes other values of the parameters for another version', async (context) => {
    const { expect } = context;
    const club = await openLadder(context, size, ['e0'], { budget: 4 });
    await club.join('e50', { parameters: '{ greed: 1 }' });
    const greedy = (greed) => ({ bot: 'e50', parameters: { greed } });
    const join = (...bots) => club.api.ladders.join('club', { bots });
    await expect(join(greedy(2), greedy(3))).rejects.toThrow('give one another name');
    await join(greedy(2));
    await club.rested();
    expect(await club.byBot('membership')).toMatchObject({
      'e50@1': 'replaced',
      'e50@1-2': 'active',
    });
    const batch = club.jobs.findLast(({ kind }) => kind === 'batch');
    expect(batch.bots.map(({ parameters }) => parameters)).toEqual([undefined, { greed: 2 }]);
    expect((await club.api.ladders.crossTable('club')).crossTable).toMatchObject([
      { bot: 'e0@1', opponent: 'e50@1-2' },
    ]);
  });

  it('cuts the last turn down to the budget', async (context) => {
    const club = await openLadder(context, size, ['e0', 'e50'], { budget: 302, precision: 1 });
    context.expect((await club.rested()).matches).toBe(302);
  });

  it('rests at its precision, and plays on for a finer one', async (context) => {
    const goal = { precision: 100, budget: 100_000 };
    const club = await openLadder(context, size, ['e0', 'e50'], goal);
    const widest = ({ bots }) => Math.max(...bots.map(({ standing: s }) => s.eloHigh - s.elo));
    const coarse = await club.rested();
    context.expect(coarse.bots.map(({ activity }) => activity)).toEqual(['settled', 'settled']);
    const precision = 0.9 * widest(coarse);
    await club.api.ladders.resume('club', { precision });
    context.expect(widest(await club.rested())).toBeLessThanOrEqual(precision);
  });

  it('plays on beside a match that never ends and a bot that no worker can run', async (context) => {
    const { expect } = context;
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const isSlow = (job) => job.kind === 'batch' && job.bots.some(({ name }) => name === 'slow@1');
    const work = (job) => (isSlow(job) ? released.then(() => play(job)) : play(job));
    const club = await openLadder(context, size, ['e0', 'e50', 'e100'], { work, budget: 10 });
    context.onTestFinished(release);
    await club.rested();
    await club.api.ladders.pause('club');
    await club.join('slow');
    await club.join('native', { runner: 'process' });
    await club.api.ladders.resume('club', { budget: 200, precision: 1 });

    const leastPlayed = async () => {
      const { bots } = await club.get();
      return Math.min(...bots.filter(({ name }) => /^e/.test(name)).map(({ matches }) => matches));
    };
    await expect.poll(leastPlayed).toBeGreaterThan(190);
    expect(await club.byBot('activity')).toMatchObject({
      'slow@1': 'playing',
      'native@1': 'no-worker',
    });
    release();
    await club.api.ladders.retire('club', { bots: ['slow', 'native'] });
    expect((await club.rested()).status).toBe('resting');
  });

  it('sets aside a bot whose matches cannot be played, and tries it again on resume', async (context) => {
    const { expect } = context;
    let cured = false;
    const work = (job) => play(cured ? { ...job, bots: job.bots.map(() => ({ name: '' })) } : job);
    const club = await openLadder(context, size, ['e0', 'e50', 'e100'], { work, budget: 10 });
    await club.rested();
    await club.join('jinx');
    await club.rested();
    expect(await club.byBot('problem')).toEqual({
      'e0@1': null,
      'e50@1': null,
      'e100@1': null,
      'jinx@1': 'the game threw',
    });
    const { played, planned } = await club.api.getProgress(club.evaluation);
    expect(planned).toBe(played);
    cured = true;
    await club.api.ladders.resume('club', {});
    await club.rested();
    expect((await club.byBot('activity'))['jinx@1']).toBe('spent');
  });

  it('sets aside a service that cannot be called, and not the newcomer that meets it', async (context) => {
    const { expect } = context;
    const cluster = await openCluster(context, await size.locate());
    const api = createStoredApi(
      createContext(cluster.store, cluster.queue, readQuotas({}), AllowedHosts.ALL),
    );
    const [game, files] = ['hive', botFiles({ 'bot.js': 'export function act() {}' })];
    await api.uploadBot({ game, files: [], url: 'http://127.0.0.1:1', settings: { name: 'web' } });
    for (const name of ['old', 'new'])
      await api.uploadBot({ game, files, settings: { name, protocol: 'json' } });
    let down = false;
    const work = (job) =>
      down && job.kind === 'batch'
        ? [
            {
              ticket: job.ticket,
              worker: 'stand-in',
              kind: 'failed',
              stage: 'play',
              error: 'no route',
              code: 'url-out-of-reach',
            },
          ]
        : play(job);
    await cluster.addWorker({ runners: ['isolate', 'url'], work });
    const request = LadderRequest.parse({ name: 'club', game, bots: ['web', 'old'], budget: 10 });
    const { evaluation } = await api.ladders.create(request);
    await cluster.until(evaluation, 'finished');
    await api.ladders.retire('club', { bots: ['old'] });
    down = true;
    await api.ladders.join('club', { bots: ['new'] });
    const aside = async () =>
      (await api.ladders.get('club')).bots.filter(({ membership }) => membership === 'aside');
    await expect.poll(aside).toMatchObject([{ bot: 'web@1' }]);
  });

  it('seats one-sided bots on their own side only', async (context) => {
    const { expect } = context;
    const club = await openLadder(context, size, [], { game: 'connect4', budget: 10 });
    await club.join('left', { seats: '1' });
    await club.join('port', { seats: '1' });
    await club.rested();
    expect((await club.byBot('activity'))['left@1']).toBe('no-opponent');
    await club.join('right', { seats: '2' });
    await club.rested();
    const { items } = await club.api.listMatches(club.evaluation, { limit: 1000 });
    expect(new Set(items.map(({ seats }) => seats.map(({ bot }) => bot).join()))).toEqual(
      new Set(['left@1,right@1', 'port@1,right@1']),
    );
    expect((await club.api.ladders.rebuild('club')).agrees).toBe(true);
  });

  it.for([
    { game: 'uno', seats: 3 },
    { game: 'poker', seats: 2 },
  ])('gives every bot every seat equally often in $game', async (request, context) => {
    const { expect } = context;
    const club = await openLadder(context, size, ['e0', 'e900', 'e400', 'e450'], request);
    const { bots } = await club.rested();
    expect([bots[0].bot, bots[3].bot]).toEqual(['e900@1', 'e0@1']);
    const { items } = await club.api.listMatches(club.evaluation, { limit: 1000 });
    for (const { bot, matches } of bots) {
      for (let seat = 0; seat < request.seats; seat++)
        expect(items.filter(({ seats }) => seats[seat].bot === bot)).toHaveLength(
          matches / request.seats,
        );
    }
    expect((await club.api.ladders.rebuild('club')).agrees).toBe(true);
  });
});

it('thins a history so that it spans everything, most finely at its end', () => {
  let kept = [];
  for (let matches = 1; matches <= 2000; matches++) {
    kept.push(matches);
    const surplus = kept.length > MAX_HISTORY_POINTS && leastMissed(kept);
    kept = kept.filter((each) => each !== surplus);
  }
  const gaps = kept.slice(1).map((matches, index) => matches - kept[index]);
  expect([kept.length, kept[0], kept.at(-1), gaps.at(-1)]).toEqual([
    MAX_HISTORY_POINTS,
    1,
    2000,
    1,
  ]);
  expect(Math.max(...gaps)).toBeLessThan(50);
});
