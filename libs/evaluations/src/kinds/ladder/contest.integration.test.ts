// The store, the queue, the scheduler and the result keeper are real. The workers are stand-ins.

import { botFiles } from '#test/files.ts';
import { openLadder, play } from '#test/ladders.ts';
import { SIZES } from '#test/stand-ins.ts';
import { readQuotas } from '@ludus/contracts';
import { createStoredApi } from '@ludus/ludus';
import { describe, it } from 'vitest';
import { createContext } from '../../context.ts';
import { Member } from '../../members/member.ts';

const FAR = '2999-01-01T00:00:00.000Z';
const game = 'fruitbots';

async function openContest(context, size, terms, bots = []) {
  const club = await openLadder(context, size, bots, { budget: 4, deadline: FAR, ...terms });
  async function member(name) {
    const quotas = readQuotas({});
    await club.store.accounts.open(name);
    const api = createStoredApi(
      createContext(club.store, club.queue, quotas, { member: new Member(name, quotas) }),
    );
    async function upload(bot, source = bot) {
      const files = botFiles({ 'bot.js': `export function act() {} // ${source}` });
      await api.uploadBot({ game, files, settings: { name: bot, protocol: 'json' } });
      return bot;
    }
    const join = async (...bot) => api.ladders.join('club', { bots: [await upload(...bot)] });
    return { api, upload, join };
  }
  const close = () => club.api.ladders.edit('club', { deadline: 'now' });
  const final = (request = { matches: 12 }) => club.api.submitFinal('club', request);
  return { ...club, ada: await member('Ada'), bo: await member('Bo'), close, final };
}

const finalists = ({ spec }) => spec.entrants.map(({ name }) => name).sort();

describe.each(SIZES)('a contest on $name', (size) => {
  const test = it.runIf(size.available);

  test("counts a member's names, not their versions, also when they race", async (context) => {
    const { expect } = context;
    const { api, ada, bo, rested, byBot } = await openContest(context, size, { entries: 1 });
    const bots = [await ada.upload('e100'), await ada.upload('e200')];
    await expect(ada.api.ladders.join('club', { bots })).rejects.toThrow("these are 2 of Ada's");
    const race = await Promise.allSettled(
      bots.map((bot) => ada.api.ladders.join('club', { bots: [bot] })),
    );
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    const [entered, other] = race[0].value ? bots : bots.toReversed();
    await expect(api.ladders.join('club', { bots: [other] })).rejects.toThrow(
      `takes one entry for each member, and Ada has entered "${entered}"`,
    );
    await ada.join(entered, 'a second version');
    await ada.api.ladders.retire('club', { bots: [entered] });
    await ada.api.ladders.join('club', { bots: [other] });

    // One that does not build takes no place.
    await bo.join('broken');
    await expect.poll(async () => (await byBot('membership'))['broken@1']).toBe('aside');
    await bo.join('e0');
    await rested();
    expect(await byBot('owner')).toMatchObject({ [`${other}@1`]: 'Ada', 'e0@1': 'Bo' });

    await api.ladders.edit('club', { entries: null });
    await bo.join('e50');
    await expect(api.ladders.edit('club', { entries: 1 })).rejects.toThrow('Bo has 2 entries');
  });

  test('holds a final of the entries as they stood at the deadline', async (context) => {
    const { expect } = context;
    const building = {};
    building.promise = new Promise((resolve) => (building.resolve = resolve));
    const work = async (job) => {
      if (job.bots.some(({ name }) => name === 'e900@2')) await building.promise;
      return play(job);
    };
    const club = await openContest(context, size, { work, seed: 5, moveMs: 77 }, ['e0']);
    const { api, ada, bo, close, final, until } = club;
    await ada.join('e900');
    await bo.join('e300');
    await bo.join('broken');
    await club.rested();
    await expect(final()).rejects.toThrow(`takes entries until ${FAR}`);
    await ada.join('e900', 'in time, and built late');
    await close();

    const late = /the deadline of club passed at/;
    await expect(bo.join('e300', 'late')).rejects.toThrow(late);
    await expect(api.ladders.join('club', { bots: ['e300'] })).rejects.toThrow(late);
    await expect(bo.api.ladders.retire('club', { bots: ['e300'] })).rejects.toThrow(late);
    await expect(bo.api.bots.delete(game, 'e300')).rejects.toThrow('only an admin can delete it');
    await expect(final()).rejects.toThrow('e900@2 came in time');
    building.resolve();
    const ladder = await club.rested();

    const race = await Promise.allSettled([final(), final()]);
    const [started, ...more] = race.flatMap(({ value }) => value ?? []);
    expect(more).toEqual([]);
    expect(finalists(started)).toEqual(['e0@1', 'e300@1', 'e900@2']);
    expect(started.spec).toMatchObject({ seedRule: 'keyed', conditions: ladder.conditions });
    const { summary } = await until(started.id, 'finished');
    expect(Object.fromEntries(summary.standings.map(({ bot, owner }) => [bot, owner]))).toEqual({
      'e900@2': 'Ada',
      'e300@1': 'Bo',
      'e0@1': undefined,
    });
    await expect(api.ladders.edit('club', { deadline: FAR })).rejects.toThrow('has had its final');
    await expect(api.ladders.join('club', { bots: ['e300'], late: true })).rejects.toThrow(late);

    // Its seeds were shown by nothing before it, and holding it again draws no new ones.
    const seedsOf = async (id) =>
      (await api.listMatches(id, { limit: 1000 })).items.map(({ seed }) => seed);
    const seeds = await seedsOf(started.id);
    const bots = started.spec.entrants.map(({ bot }) => bot);
    const rehearsal = await until((await api.submit({ game, bots, matches: 12 })).id, 'finished');
    const known = [...(await seedsOf(ladder.evaluation)), ...(await seedsOf(rehearsal.id))];
    expect(seeds).toHaveLength(12);
    expect(seeds.filter((seed) => known.includes(seed))).toEqual([]);
    await api.deleteEvaluation(started.id);
    expect((await club.get()).final).toBeUndefined();
    expect(await seedsOf((await until((await final()).id, 'finished')).id)).toEqual(seeds);
  });

  test('leaves nobody out of the final unless an admin says so', async (context) => {
    const { expect } = context;
    const club = await openContest(context, size, {}, ['e0', 'e100']);
    const { api, ada, bo, close, final, byBot } = club;
    await club.rested();
    await ada.join('jinx');
    await expect.poll(async () => (await byBot('membership'))['jinx@1']).toBe('aside');
    await close();
    await expect(final()).rejects.toThrow('a worker or the game failed with jinx@1');
    await api.ladders.retire('club', { bots: ['jinx'] });
    await api.ladders.join('club', { bots: [await bo.upload('e200')], late: true });
    await club.rested();
    expect(finalists(await final())).toEqual(['e0@1', 'e100@1', 'e200@1']);
  });

  test('keeps its entries and its deadline until the final has ended', async (context) => {
    const { expect } = context;
    const { api, ada, bo, close, final, until, ...club } = await openContest(context, size, {});
    await ada.join('e100');
    await bo.join('e200');
    await club.rested();
    const { deadline } = await close();
    await expect.poll(() => Date.now()).toBeGreaterThan(Date.parse(deadline));
    expect(await close()).toMatchObject({ deadline });

    const { id } = await final({ matches: 100_000 });
    await api.cancel(id);
    await expect(bo.api.bots.delete(game, 'e200')).rejects.toThrow('only an admin can delete it');
    await api.deleteEvaluation(id);
    expect(finalists(await until((await final()).id, 'finished'))).toEqual(['e100@1', 'e200@1']);
    expect(await bo.api.bots.delete(game, 'e200')).toMatchObject({ waitingFor: [] });
  });

  test('has no final while an entry fails to start in it', async (context) => {
    const { expect } = context;
    const work = (job) => {
      const isFinalsCheck = job.kind === 'check' && !job.separately;
      if (!isFinalsCheck || !job.bots.some(({ name }) => name === 'e200@1')) return play(job);
      const problem = 'e200@1 does not start';
      return [{ ticket: job.ticket, worker: 'stand-in', kind: 'checked', problem, checks: [] }];
    };
    const club = await openContest(context, size, { work }, ['e0', 'e100', 'e200']);
    const { api, close, final, until } = club;
    await club.rested();
    await close();
    expect((await until((await final()).id, 'rejected')).error).toContain('e200@1');
    expect((await club.get()).final).toBeUndefined();
    await api.ladders.retire('club', { bots: ['e200'] });
    expect(finalists(await until((await final()).id, 'finished'))).toEqual(['e0@1', 'e100@1']);
  });

  test("takes no member's URL where it could remember a deal", async (context) => {
    const { expect } = context;
    const { api, ada } = await openContest(context, size, { game: 'poker' });
    const service = { game: 'poker', files: [], url: 'http://127.0.0.1:1' };
    await ada.api.uploadBot({ ...service, settings: { name: 'adas' } });
    await api.uploadBot({ ...service, settings: { name: 'admins' } });
    const need = { wins: 1, games: 1 };
    const judging = { game: 'poker', bots: ['adas'], against: ['builtin:random'], need };
    const refusal = 'could remember the deals of poker';
    await expect(ada.api.ladders.join('club', { bots: ['adas'] })).rejects.toThrow(refusal);
    await expect(api.judge(judging)).rejects.toThrow(refusal);
    const { bots } = await api.ladders.join('club', { bots: ['admins'] });
    expect(bots).toMatchObject([{ bot: 'admins@1' }]);
  });

  test("keeps members from each other's bots until the final has ended", async (context) => {
    const { expect } = context;
    const { api, ada, bo, close, final, until, ...club } = await openContest(context, size, {});
    await ada.join('e100');
    await bo.join('e200');
    await bo.upload('e300');
    const against = (bot) => ada.api.submit({ game, bots: ['e100', bot], matches: 2000 });
    const { id: earlier } = await against('e200');
    await ada.api.cancel(earlier);

    await api.ladders.edit('club', { practice: false });
    const refusal = 'the contest club allows no practice';
    const judging = { game, bots: ['e100'], against: ['e200'], need: { wins: 1, games: 1 } };
    await expect(against('e200')).rejects.toThrow(refusal);
    await expect(against('e300')).rejects.toThrow(refusal);
    await expect(ada.api.judge(judging)).rejects.toThrow(refusal);
    await expect(ada.api.resume(earlier, {})).rejects.toThrow(refusal);
    await ada.api.cancel((await against('builtin:random')).id);

    await club.rested();
    await close();
    await until((await final()).id, 'finished');
    await ada.api.cancel((await against('e200')).id);
  });
});
