import { botStream, createRandom, sampleSeed } from '@ludus/match';
import { seedOfIsolate } from '@ludus/match/node';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { botForm, openClassroom } from './classroom.ts';
import { ludusJson } from './command.ts';
import { tempFolder } from './files.ts';

const ROOT = path.dirname(import.meta.dirname);
const FIRST_MOVE = 'export const act = ({ legal }) => legal[0];';

const range = (length) => Array.from({ length }, (_, index) => index);
const firstDraw = (seed, seat) => createRandom(seed, botStream(seat))();

/** It knows a deal by its own first random number, and logs the deal's seed, from which every card follows. */
function cardSharp(seeds) {
  const deals = [...seeds].flatMap((seed) =>
    [0, 1].flatMap((seat) =>
      [seed, seedOfIsolate({ keyed: true }, seed, seat)].map((own) => [firstDraw(own, seat), seed]),
    ),
  );
  return `
    const draw = Math.random();
    console.log(JSON.stringify({ draw, seed: new Map(${JSON.stringify(deals)}).get(draw) }));
export const act = ({ legal }) => legal[legal.length - 1];`;
}

describe('on a server', () => {
  let room;
  const ok = async (...request) => {
    const { status, text, json } = await room.call(...request);
    expect(status, text).toBeLessThan(300);
    return json;
  };
  const matchesOf = async (who, id) =>
    (await ok(who, `GET evaluations/${id}/matches?limit=1000`)).items;
  const seedsOf = async (who, id) => (await matchesOf(who, id)).map(({ seed }) => seed);

  async function finished(who, id) {
    const isOver = async () =>
      (await ok(who, `GET evaluations/${id}/progress`)).status !== 'running';
    await vi.waitUntil(isOver, { timeout: 90_000, interval: 100 });
    return ok(who, `GET evaluations/${id}`);
  }
  const play = async (who, route, request) =>
    finished(who, (await ok(who, `POST evaluations${route}`, request)).id);

  beforeAll(async () => {
    room = await openClassroom();
    const { tokens } = await ok('admin', 'POST tokens', { names: ['ada', 'bo'] });
    for (const { name, token } of tokens) room.tokens[name] = token;
  });

  it.for([
    ['poker', { hands: 2 }],
    ['uno', {}],
  ])('a bot with all that a member can read knows no deal of %s', async ([game, options]) => {
    const base = { game, options };
    const bots = ['sharp', 'builtin:random'];
    const judging = {
      ...base,
      bots: ['sharp'],
      against: bots.slice(1),
      need: { wins: 3, games: 6 },
    };
    const both = async (who, more = {}) => [
      await play(who, '', { ...base, bots, matches: 6, ...more }),
      await play(who, '/judge', { ...judging, ...more }),
    ];
    const openLadder = async (name, more) =>
      (await ok('admin', 'POST ladders', { ...base, name, bots, budget: 6, ...more })).evaluation;
    const upload = (seeds) => ok('ada', 'POST bots', botForm('sharp', cardSharp(seeds), { game }));

    await upload([]);
    await both('ada');
    await both('admin');
    const ladder = await openLadder(game);
    await finished('admin', ladder);

    // Any whole number in an answer may be a match's seed, an evaluation's or a ladder's.
    const texts = [(await room.call('ada', `GET ladders/${game}`)).text];
    for (const { id } of (await ok('ada', 'GET evaluations')).items.filter((e) => e.game === game))
      for (const route of ['', '/matches'])
        texts.push((await room.call('ada', `GET evaluations/${id}${route}`)).text);
    const read = new Set([
      1,
      ...texts
        .join()
        .match(/(?<="seed":)\d+/g)
        .map(Number),
    ]);
    const samplesOf = (seed) => range(4).map((sample) => sampleSeed(seed, sample));
    const near = [...read].flatMap(samplesOf);
    await upload(new Set([...read, ...near, ...samplesOf(1).flatMap(samplesOf)]));

    /** For each of the bot's matches: whether it knew the deal, and whether its randomness is the deal's. */
    async function insightsInto(ids) {
      const insights = [];
      for (const id of ids) {
        await finished('admin', id);
        for (const match of await matchesOf('admin', id)) {
          const seat = match.seats.findIndex(({ bot }) => ['sharp', 'sharp@2'].includes(bot));
          if (seat < 0) continue;
          const logs = await ok('admin', `GET matches/${match.id}/logs`);
          const { seed, draw } = JSON.parse(logs.find((entry) => entry.seat === seat).text);
          insights.push([seed === match.seed, draw === firstDraw(match.seed, seat)]);
        }
      }
      expect(insights.length).toBeGreaterThanOrEqual(18);
      return new Set(insights.flat());
    }
    const idsOf = (evaluations) => evaluations.map(({ id }) => id);
    await ok('ada', `POST ladders/${game}/join`, { bots: ['sharp'] });
    expect(await insightsInto([ladder, ...idsOf(await both('admin'))])).toEqual(new Set([false]));

    const guessable = { seed: 1 };
    const exposed = [
      await openLadder(`${game}-1`, guessable),
      ...idsOf(await both('admin', guessable)),
    ];
    expect(await insightsInto(exposed)).toEqual(new Set([true]));
  });

  describe('a judging', () => {
    const STILL = 'function make_move() { return PASS; }';
    const judge = (who, bot, more) =>
      play(who, '/judge', {
        game: 'fruitbots',
        bots: [bot],
        against: ['builtin:random'],
        need: { wins: 1, games: 4 },
        ...more,
      });
    const shared = (one, other) => one.filter((seed) => other.includes(seed));

    it('deals by the content of a submission, and to each member in their own way', async () => {
      await ok('ada', 'POST bots', botForm('still', STILL));
      const practice = await seedsOf('ada', (await judge('ada', 'still')).id);
      const marked = await judge('admin', 'still');
      const seeds = await seedsOf('admin', marked.id);
      expect([marked.spec.seed, marked.spec.seedRule, marked.reused]).toEqual([null, 'keyed', 0]);
      expect([seeds.length, shared(seeds, practice)]).toEqual([4, []]);
      expect(shared(await seedsOf('bo', (await judge('bo', 'still')).id), practice)).toEqual([]);

      const again = await judge('admin', { bot: 'still', name: 'renamed' }, { fresh: true });
      expect(again.summary.digest).toBe(marked.summary.digest);
      expect((await judge('admin', 'still')).reused).toBe(4);
      await ok('ada', 'POST bots', botForm('still', `${STILL} // changed`));
      expect(shared(await seedsOf('admin', (await judge('admin', 'still')).id), seeds)).toEqual([]);
    });

    it("reuses the same member's results or an admin's, and nobody else's", async () => {
      await ok('ada', 'POST bots', botForm('lucky', `${STILL} // lucky`));
      const reused = [];
      for (const who of ['ada', 'ada', 'admin', 'bo'])
        reused.push((await judge(who, 'lucky', { seed: 7 })).reused);
      for (const who of ['ada', 'bo']) reused.push((await judge(who, 'lucky', { seed: 8 })).reused);
      expect(reused).toEqual([0, 4, 0, 4, 0, 0]);
    });

    it("and an admin's tournament is keyed once a member's bot is in it", async () => {
      await ok('ada', 'POST bots', botForm('entry', STILL));
      const ruleOf = async (who, bot) =>
        (await play(who, '', { game: 'fruitbots', bots: [bot, 'builtin:random'], matches: 2 })).spec
          .seedRule;
      expect(await ruleOf('admin', 'entry')).toBe('keyed');
      expect(await ruleOf('admin', 'builtin:nearest')).toBe('standard');
      expect(await ruleOf('ada', 'entry')).toBe('standard');
    });
  });

  it("a user's game with `redeal` is keyed, though no service runs its code", async () => {
    const source = readFileSync(path.join(ROOT, 'examples/rock-paper-scissors/game.ts'), 'utf8');
    const ruleOf = async (name, more) => {
      const file = path.join(tempFolder(), 'game.ts');
      writeFileSync(
        file,
        source.replace("name: 'rock-paper-scissors',", `name: '${name}', ${more}`),
      );
      await ludusJson(`games add ${file} --server ${room.url}`, {
        env: { LUDUS_TOKEN: 'the-admin' },
      });
      const bots = ['builtin:random', { bot: 'builtin:random', name: 'other' }];
      return (await play('ada', '', { game: name, bots, matches: 2 })).spec.seedRule;
    };
    expect([await ruleOf('open', ''), await ruleOf('hidden', 'redeal() {},')]).toEqual([
      'standard',
      'keyed',
    ]);
  });

  it("a comparison's seeds give no way to check a guess at its candidate's parameters", async () => {
    const settings = { game: 'connect4', parameters: 'depth: [1, 0, 9]' };
    await ok('ada', 'POST bots', botForm('deep', FIRST_MOVE, settings));
    const seenBy = async (candidate) => {
      const request = { game: 'connect4', candidate, baseline: 'builtin:random', maxMatches: 2 };
      const { id } = await play('ada', '/compare', request);
      const sees = async (who) => (await seedsOf(who, id)).every((seed) => seed !== null);
      return [await sees('ada'), await sees('bo')];
    };
    expect(await seenBy('deep')).toEqual([true, true]);
    expect(await seenBy({ bot: 'deep', parameters: { depth: 7 } })).toEqual([true, false]);
  });

  it('a list in a game with secrets is keyed, unless its lines have seeds', async () => {
    const post = (lines) =>
      fetch(`${room.url}/api/v1/evaluations/list?game=uno`, {
        method: 'POST',
        headers: { authorization: 'Bearer the-admin', 'content-type': 'application/x-ndjson' },
        body: lines
          .map((seed) => JSON.stringify({ bots: ['builtin:random', 'builtin:random'], seed }))
          .join('\n'),
      }).then((response) => response.json());
    const seedsIn = async (lines) =>
      seedsOf('admin', (await finished('admin', (await post(lines)).id)).id);
    const keyed = await seedsIn([undefined, undefined]);
    expect(new Set([...keyed, sampleSeed(1, 0), sampleSeed(1, 1)]).size).toBe(4);
    expect(await seedsIn([5, 6])).toEqual([5, 6]);
    expect((await post([5, undefined])).detail).toContain('on every line, on none');
  });
});

describe.concurrent('on a laptop', () => {
  const seedsOf = async (id, cwd) =>
    (await ludusJson(`matches ${id}`, { cwd })).matches.map(({ seed }) => seed);

  it('a comparison meets none of the boards that chose its candidate', async ({ expect }) => {
    const cwd = tempFolder();
    const compare = (bots, place = cwd) =>
      ludusJson(`compare fruitbots ${bots} --elo1 150 --jobs 1`, { cwd: place });
    const chosen = await ludusJson('run fruitbots builtin:nearest builtin:random --matches 80', {
      cwd,
    });
    const compared = await compare('builtin:nearest builtin:random');
    expect(compared).toMatchObject({ seedRule: 'candidate', reused: 0 });
    const boards = await seedsOf(compared.evaluation, cwd);
    const earlier = await seedsOf(chosen.evaluation, cwd);
    expect(boards.filter((seed) => earlier.includes(seed))).toEqual([]);
    expect((await compare('builtin:nearest builtin:random', tempFolder())).digest).toBe(
      compared.digest,
    );
    expect((await compare('builtin:planner builtin:random')).seed).not.toBe(compared.seed);
  });

  it('a report does not pass on the seed that was given', async ({ expect }) => {
    const cwd = tempFolder();
    const seed = '918273645546372';
    await ludusJson(`run connect4 builtin:random builtin:random --matches 2 --seed ${seed}`, {
      cwd,
    });
    await ludusJson('report --html report.html', { cwd });
    const page = readFileSync(path.join(cwd, 'report.html'), 'utf8');
    expect([page.includes('builtin:random'), page.includes(seed)]).toEqual([true, false]);
  });

  it('each store deals its own cards, the same each time, and they verify', async ({ expect }) => {
    const run = (cwd) =>
      ludusJson('run uno builtin:random builtin:random --matches 4 --fresh', { cwd });
    const cwd = tempFolder();
    const { digest, evaluation } = await run(cwd);
    expect((await run(cwd)).digest).toBe(digest);
    expect((await run(tempFolder())).digest).not.toBe(digest);
    expect(await ludusJson(`replay ${evaluation}-0-1-1 --verify`, { cwd })).toMatchObject({
      same: true,
    });
  });
});
