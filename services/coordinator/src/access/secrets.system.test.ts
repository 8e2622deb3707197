import { hasRedis } from '#test/backends.ts';
import { hasBrowser, openPage } from '#test/browser.ts';
import { botForm, callerOf } from '#test/classroom.ts';
import { ludus, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { ADMINS_PARAMETER, BOT_HOST, BOT_SECRETS, plantSecrets } from '#test/planted.ts';
import { Evaluation, Ladder, Match } from '@ludus/contracts';
import { BookPacker } from '@ludus/programs';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';

const OUTSIDERS = ['nobody', 'bo'];
const LADDERS_FAILURE = 'a worker quoted the opponent';
const BOOK_SOURCE = 'b'.repeat(64);
const UNPLAYED_SEED = 88_120_455_190;

let room, ended, open, reads, secrets;

const everyEvaluation = () => [...[ended, open, room.keyed].flatMap(Object.values), room.bos];
const firstMatchOf = ({ id }) => `${id}-0-0-0`;

/** Every way to aim a route at what was planted. */
function aimsOf(route) {
  const ids = everyEvaluation();
  const values = {
    id: route.includes('/matches/{id}') ? ids.map(firstMatchOf) : ids.map(({ id }) => id),
    game: route.includes('/games/')
      ? ['fruitbots', 'rock-paper-scissors']
      : ['fruitbots', 'filler', 'hive'],
    bot: ['adas', 'process', 'service', 'admins'],
    name: ['given', 'keyed'],
    hash: room.hashes,
  };
  const [whole, parameter] = /\{(\w+)\}/.exec(route) ?? [];
  if (!whole) return [route.endsWith('/books') ? `${route}?source=${BOOK_SOURCE}` : route];
  expect(Object.keys(values), `what to put into ${route}`).toContain(parameter);
  return values[parameter].flatMap((value) => aimsOf(route.replace(whole, value)));
}

async function read(who, aim) {
  const headers = room.tokens[who] ? { authorization: `Bearer ${room.tokens[who]}` } : {};
  const response = await fetch(room.server.url + aim, { headers });
  let text = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    // A running evaluation's events never end.
    if (/^event: /m.test(text) && text.endsWith('\n\n')) break;
  }
  return { status: response.status, text: text + JSON.stringify([...response.headers]) };
}

/** The secrets that someone finds, each with a place. Also the routes that have answered them. */
async function walk(who, isWanted = () => true) {
  const [found, answered] = [{}, new Set()];
  for (const { route, flags } of reads) {
    const aims = aimsOf(route).filter(isWanted);
    if (aims.length === 0) continue;
    for (const aim of [...aims, ...flags.map((flag) => `${aims[0]}?${flag}=true`)]) {
      const { status, text } = await read(who, aim);
      expect([200, 400, 401, 403, 404], `${who}: ${aim}`).toContain(status);
      if (status === 200) answered.add(route);
      const numbers = new Set(text.match(/\d+/g));
      const holds = (value) =>
        typeof value === 'number' ? numbers.has(`${value}`) : text.includes(value);
      for (const [name, values] of Object.entries(secrets))
        if (values.some(holds)) found[name] ??= aim;
    }
  }
  return { found, answered };
}

async function listSecrets() {
  const seedsOf = async ({ id }) =>
    (
      await room.query(
        `select distinct seed from results join evaluations on number = evaluation where id = '${id}'`,
      )
    ).map(({ seed }) => Number(seed));
  const setups = (await room.query('select setup from pairings where setup is not null')).map(
    ({ setup }) => JSON.parse(setup).seed,
  );
  const keys = await room.query('select value from keys');
  const all = {
    ...Object.fromEntries(Object.entries(BOT_SECRETS).map(([name, value]) => [name, [value]])),
    "an unplayed sample's seed": [UNPLAYED_SEED],
    "admin's failure on a ladder": [LADDERS_FAILURE],
    "admin's parameter": [ADMINS_PARAMETER],
    "store's key": keys.map(({ value }) => value),
    "store's secrets of pairings": setups.filter((seed) => typeof seed === 'string'),
    "store's seeds of pairings": setups.filter((seed) => typeof seed === 'number'),
  };
  for (const [kind, { spec }] of Object.entries(ended))
    all[`seed of the ended ${kind}`] = [spec.seed];
  for (const [kind, evaluation] of Object.entries(open)) {
    const whose = kind === 'ladder' ? "admin's " : '';
    all[`${whose}seed of the open ${kind}`] = [evaluation.spec.seed];
    all[`${whose}match seeds of the open ${kind}`] = await seedsOf(evaluation);
  }
  return all;
}

/** No bot can be made to kill its workers here, so the judging is given what that leaves behind. */
async function plantFailure({ id }) {
  const reason = `${BOT_SECRETS.run} died on seed ${UNPLAYED_SEED}`;
  const entry = { pairing: 0, sample: 70_000, matches: [`${id}-0-70000-0`], bots: ['adas', 'bos'] };
  const setAside = JSON.stringify([{ ...entry, seed: UNPLAYED_SEED, reason }]);
  await room.change(
    `update evaluations set status = 'failed', stale = 1, error = '${reason}', set_aside = '${setAside}' where id = '${id}'`,
  );
}

/** Likewise for Ada's bot on a ladder. */
async function plantStrikes({ id }) {
  const [{ number, state }] = await room.query(`select * from evaluations where id = '${id}'`);
  const roster = JSON.parse(state);
  Object.assign(roster.members[0], { membership: 'aside', strikes: 3 });
  await room.change(`update evaluations set state = '${JSON.stringify(roster)}' where id = '${id}';
    insert into ladder_problems (evaluation, entrant, problem) values (${number}, 0, '${LADDERS_FAILURE}')`);
}

async function plantBook() {
  const packer = new BookPacker();
  packer.add({ text: 'startpos moves e2e4', key: 'e4' });
  const form = new FormData();
  form.append('files', new Blob([packer.pack(false).bytes]), 'book');
  await room.ok('admin', `POST books?source=${BOOK_SOURCE}`, form);
}

describe.runIf(hasRedis)('planted secrets', () => {
  beforeAll(async () => {
    room = await plantSecrets();
    ({ ended, open } = room);
    await plantFailure(open.judge);
    await plantStrikes(open.ladder);
    await plantBook();
    secrets = await listSecrets();
    const { paths } = await (await fetch(`${room.server.url}/api/openapi.json`)).json();
    reads = Object.entries(paths).flatMap(([route, { get }]) => {
      const flags = get?.parameters.filter((each) => each.in === 'query').map(({ name }) => name);
      return get ? { route, flags } : [];
    });
    reads.push(...['/metrics', '/healthz', '/readyz'].map((route) => ({ route, flags: [] })));
  }, 300_000);

  describe('on every reading route', () => {
    const namesBut = (pattern) => Object.keys(secrets).filter((name) => !pattern.test(name));

    it("are all there for the admin, but for the store's own", async () => {
      expect(Object.keys(secrets).filter((name) => secrets[name].length === 0)).toEqual([]);
      const { found, answered } = await walk('admin');
      expect([...answered]).toEqual(reads.map(({ route }) => route));
      expect(Object.keys(found).sort()).toEqual(namesBut(/^store's/).sort());
    });

    it("are there for their owner, and the admin's are not", async () => {
      const { found } = await walk('ada');
      expect(Object.keys(found).sort()).toEqual(namesBut(/^(store|admin)'s/).sort());
    });

    it.each(OUTSIDERS)('are kept from %s', async (who) => {
      expect((await walk(who)).found).toEqual({});
    });
  });

  it("are in no service's log", () => {
    const logs = [room.server, room.worker]
      .map(({ output }) => output.stdout + output.stderr)
      .join();
    const stored = [...secrets["store's key"], ...secrets["store's secrets of pairings"]];
    expect(logs).toContain('listening');
    expect(stored.filter((secret) => logs.includes(secret))).toEqual([]);
  });

  it("leave others the contracts' shapes, and the seeds of ended and keyed matches", async () => {
    for (const { id } of everyEvaluation()) {
      expect(
        Evaluation.parse(await room.ok('nobody', `GET evaluations/${id}`)).spec.seed,
      ).toBeNull();
      const route = `GET matches/${firstMatchOf({ id })}`;
      const isOpen = Object.values(open).some((each) => each.id === id);
      const { seed } = await room.ok('admin', route);
      expect(Match.parse(await room.ok('nobody', route)).seed).toBe(isOpen ? null : seed);
    }
    expect(Ladder.parse(await room.ok('nobody', 'GET ladders/given')).seed).toBeNull();
    expect((await room.ok('bo', 'GET bots/filler/process')).manifest).toEqual({
      language: 'python',
      protocol: expect.any(String),
      runner: 'process',
      files: [],
    });
  });

  it("are in the answer to their owner's upload", async () => {
    const form = botForm('fresh', 'function make_move() {}', { parameters: 'greed=2' });
    expect((await room.ok('ada', 'POST bots', form)).manifest).toMatchObject({
      files: ['bot.js'],
      parameters: [{ name: 'greed', value: 2 }],
    });
  });

  it("cannot be drawn out by setting or tuning another's parameters", async () => {
    const refusals = new Set();
    const ask = async (route, request) => {
      const { json } = await room.call('bo', `POST ${route}`, { game: 'fruitbots', ...request });
      refusals.add(`${json.status} ${json.detail}`);
    };
    await ask('evaluations/tune', { bot: 'adas' });
    for (const parameters of [{ unknown: 1 }, { plantedKnob: 1 }, { plantedKnob: 99 }]) {
      const bot = { bot: 'adas', parameters };
      await ask('evaluations', { bots: [bot, 'bos'] });
      await ask('evaluations/compare', { candidate: 'bos', baseline: bot });
      await ask('evaluations/judge', {
        bots: ['bos'],
        against: [bot],
        need: { wins: 1, games: 1 },
      });
    }
    expect([...refusals]).toEqual([
      '403 adas@1 is not your bot, so you cannot set or tune its parameters',
    ]);
  });

  it("are not in the refusal of another's URL that is no longer allowed", async () => {
    const call = callerOf(
      await startService('serve --jobs 0', { env: room.settings }),
      room.tokens,
    );
    const refusalTo = async (who) =>
      (await call(who, 'POST evaluations', { game: 'hive', bots: ['service'] })).json.detail;
    expect(await refusalTo('ada')).toContain(BOT_HOST.split(':')[0]);
    expect(await refusalTo('bo')).toBe('bot "service": its host is not in LUDUS_URL_HOSTS');
  });

  describe('leave the command', () => {
    const run = (who, command, cwd) => ludus(command, { env: room.envOf(who), cwd });

    it('the moves of a match whose seed is withheld, and a reason for the rest', async () => {
      const id = firstMatchOf(open.tournament);
      const [shown, own, verified] = await Promise.all([
        run('nobody', `replay ${id} --boards`),
        run('ada', `replay ${id} --boards`),
        run('bo', `replay ${id} --verify`),
      ]);
      expect(shown).toMatchObject({
        status: 0,
        stderr: expect.stringContaining('until it has ended'),
      });
      expect(shown.stdout).toMatch(/1 +A adas +east/i);
      expect(own.stdout.split('\n').length).toBeGreaterThan(shown.stdout.split('\n').length + 10);
      expect(verified).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('without its seed'),
      });
    });

    it("a tuning's verdict without its values", async () => {
      const { stdout } = await run('nobody', `evaluations show ${ended.tune.id}`);
      expect(stdout).toContain('The values of adas are for its owner and admins');
      expect(stdout).toContain('Against the starting values');
    });

    it('feedback without the seed, and without positions until the judging has ended', async () => {
      const cwd = tempFolder();
      const { id, spec } = ended.judge;
      async function feedback(folder) {
        await run('admin', `evaluations show ${id} --feedback ${folder}`, cwd);
        const files = readdirSync(path.join(cwd, folder), { recursive: true });
        const texts = files.filter((file) => file.endsWith('.txt')).sort();
        return texts.map((file) => readFileSync(path.join(cwd, folder, file), 'utf8')).join('');
      }
      const whole = await feedback('ended');
      await room.change(
        `update evaluations set set_aside = '[{"matches":[],"bots":[],"seed":1,"reason":"died"}]', stale = 1 where id = '${id}'`,
      );
      const early = await feedback('resumable');
      expect([whole, early].map((text) => text.includes('inputs are left out'))).toEqual([
        false,
        true,
      ]);
      expect(early.split('\n').length).toBeLessThan(whole.split('\n').length);
      for (const text of [whole, early]) {
        expect(text).toContain(BOT_SECRETS.log);
        expect(text).not.toContain(String(spec.seed));
        expect(text).not.toMatch(/\d{11}/);
      }
    });
  });

  it.runIf(hasBrowser)('leave the pages what they can show, and a reason', async (context) => {
    const { url } = room.server;
    const id = firstMatchOf(open.ladder);
    const cwd = tempFolder();
    await ludus(`replay ${id} --html page.html`, { cwd, env: room.envOf('nobody') });
    for (const place of [`${url}/matches/${id}`, pathToFileURL(path.join(cwd, 'page.html')).href]) {
      const page = await openPage(context, place);
      await page.getByText('its ladder was given a seed').waitFor();
      await page.keyboard.press('ArrowRight');
      await page.getByRole('heading', { name: 'Turn 1', exact: true }).waitFor();
    }
    const page = await openPage(context, `${url}/evaluations/${ended.tune.id}`);
    await page.getByText("A bot's parameters are for its owner and admins").waitFor();
    await page.goto(`${url}/evaluations/${open.judge.id}`);
    await page.getByText('adas v bos, sample 70000').waitFor();
    context.expect(await page.locator('main').innerText()).not.toContain(String(UNPLAYED_SEED));
  });

  it.each(OUTSIDERS)('are kept from %s while their evaluations run', async (who) => {
    const { tournament, judge, compare, tune, list, closing } = open;
    for (const { id } of [tournament, judge, compare, tune, list, closing])
      expect((await room.ok('ada', `POST evaluations/${id}/resume`)).status).toBe('running');
    expect((await walk(who)).found).toEqual({});
    const { activity } = await room.ok(who, 'GET cluster?activity=true');
    expect(activity.evaluations.map(({ owner }) => owner)).toEqual(new Array(6).fill(undefined));
  });

  it("are kept from a member who tuned another's bot while that was allowed", async () => {
    const ids = [ended.tune.id, ended.closing.id];
    await room.change(`update evaluations set owner = 'bo' where id in ('${ids.join("', '")}')`);
    const { found } = await walk('bo', (aim) => ids.some((id) => aim.includes(id)));
    expect(Object.keys(found).filter((name) => !name.includes('the ended'))).toEqual([]);
    expect(Object.keys(found)).toContain('seed of the ended tune');
  });
});
