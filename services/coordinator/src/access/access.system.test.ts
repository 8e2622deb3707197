import { hasBrowser, openPage } from '#test/browser.ts';
import { botForm, openClassroom } from '#test/classroom.ts';
import { ludus } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { Ladder } from '@ludus/contracts';
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it, vi } from 'vitest';

const sourceOf = (who) =>
  `function make_move() { trace("${who}-secret log"); throw new Error("${who}-secret plan"); }`;

const READERS = ['nobody', 'wrong', 'ada', 'bo', 'cy'];
const MEMBERS = ['ada', 'bo', 'cy'];

/** Who may call each route besides an admin, when it is about what Ada owns. Any other is for admins. */
const AUDIENCES = [
  [/^GET me$/, ['nobody', 'worker', ...MEMBERS]],
  [/^POST invitations\/(check|accept)$/, READERS],
  [/^GET cluster$/, ['worker', ...READERS]],
  [/^GET packages\/{hash}$/, ['worker', 'ada']],
  [/^POST packages\/erased$/, ['worker', ...MEMBERS]],
  [/^GET games(\/{game}(\/script)?)?$/, READERS],
  [/^GET bots(\/{game}\/{bot})?$/, READERS],
  [/^GET bots\/(latest|{game}\/{bot}\/(versions|record|evaluations))$/, READERS],
  [/^GET bots\/{game}\/{bot}\/(source|archive|build)$/, ['ada']],
  [/^(POST bots\/{game}\/{bot}\/build|DELETE bots\/{game}\/{bot})$/, ['ada']],
  [/^POST (bots|cases|books)$/, MEMBERS],
  [/^GET books$/, MEMBERS],
  [/^POST evaluations(\/(judge|compare|tune|list))?$/, MEMBERS],
  [
    /^GET evaluations(\/{id}(\/(progress|events|verdicts|regressions|standings(\.csv)?|attributes))?)?$/,
    READERS,
  ],
  [/^GET evaluations\/{id}\/matches(\.csv|\.ndjson)?$/, READERS],
  [/^(POST evaluations\/{id}\/(cancel|resume)|DELETE evaluations\/{id})$/, ['ada']],
  [/^GET matches\/{id}(\/replay)?$/, READERS],
  [/^POST submissions$/, MEMBERS],
  [/^GET evaluations\/{id}\/marks\.csv$/, READERS],
  [/^GET evaluations\/{id}\/feedback\.zip$/, ['ada']],
  [/^(GET matches\/{id}\/logs|POST matches\/{id}\/repeat)$/, ['ada', 'bo']],
  [/^GET matches\/{id}\/repeat$/, READERS],
  [/^GET ladders(\/{name}(\/(bots\/{bot}|cross-table|history|rules|standings\.csv))?)?$/, READERS],
  [/^POST ladders\/{name}\/(join|retire)$/, MEMBERS],
];

let room, call, routes, hash, duel, judging, unfit, rejected, ladder;

const ok = async (...request) => {
  const { status, text, json } = await call(...request);
  expect(status, text).toBeLessThan(300);
  return json;
};

async function until(route, status) {
  const hasIt = async () => (await ok('admin', route)).status === status;
  await vi.waitUntil(hasIt, { timeout: 90_000, interval: 100 });
}

async function played(who, route, request, status = 'finished') {
  const { id } = await ok(who, route, { game: 'fruitbots', ...request });
  await until(`GET evaluations/${id}`, status);
  return id;
}

function fill(route, id = /marks|feedback/.test(route) ? unfit : duel, bot = 'adas') {
  const values = { game: 'fruitbots', bot, hash, name: route.includes('ladders') ? 'club' : bot };
  const own = route.includes(' matches/') ? `${id}-0-0-0` : id;
  return route.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? own);
}

beforeAll(async () => {
  room = await openClassroom({
    LUDUS_MEMBER_REQUESTS: '100000',
    LUDUS_VISITOR_REQUESTS: '100000',
    LUDUS_MEMBER_LADDER_VERSIONS: '2',
    LUDUS_REPEATS_AN_HOUR: '1',
  });
  ({ call } = room);
  const { tokens } = await ok('admin', 'POST tokens', { names: MEMBERS });
  for (const { name, token } of tokens) room.tokens[name] = token;

  ({ hash } = await ok('ada', 'POST bots', botForm('adas', sourceOf('ada'))));
  await ok('ada', 'POST bots', botForm('dud', 'var make_move = 0;'));
  await ok('ada', 'POST bots', botForm('dud', 'var make_move = 1;'));
  await ok('bo', 'POST bots', botForm('bos', sourceOf('bo')));
  duel = await played('ada', 'POST evaluations', { bots: ['adas', 'bos'], matches: 2 });
  await ok('ada', `POST matches/${duel}-0-0-0/repeat`);
  await until(`GET matches/${duel}-0-0-0/repeat`, 'played');
  const need = { wins: 1, games: 1 };
  const judge = { bots: ['adas', 'dud'], against: ['builtin:random'], need };
  judging = await played('bo', 'POST evaluations/judge', judge);
  unfit = await played('ada', 'POST evaluations/judge', { ...judge, against: ['bos'] }, 'rejected');
  rejected = await played('bo', 'POST evaluations', { bots: ['bos', 'dud'] }, 'rejected');
  const club = { name: 'club', game: 'fruitbots', budget: 2, rules: '# Rules' };
  ladder = (await ok('admin', 'POST ladders', club)).evaluation;
  await ok('ada', 'POST ladders/club/join', { bots: ['adas', 'dud'] });
  await ok('bo', 'POST ladders/club/join', { bots: ['bos'] });
  await until('GET ladders/club', 'resting');

  const { paths } = await (await fetch(`${room.url}/api/openapi.json`)).json();
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1/', '')}`),
  );
});

describe('every route of the OpenAPI document', () => {
  it('answers its audience, and refuses everyone else', async () => {
    expect(AUDIENCES.filter(([routed]) => !routes.some((route) => routed.test(route)))).toEqual([]);
    for (const route of routes) {
      const audience = ['admin', ...(AUDIENCES.find(([routed]) => routed.test(route))?.[1] ?? [])];
      for (const who of ['admin', 'worker', ...READERS]) {
        const isAllowed = audience.includes(who);
        // What is deleted or paused must be there for the other routes.
        const isSpared = isAllowed && /^DELETE|pause$/.test(route);
        const aim = isSpared ? fill(route, 'none', 'none').replace('club', 'none') : fill(route);
        const { status } = await call(who, aim);
        const refusal = ['nobody', 'wrong'].includes(who) ? 401 : 403;
        // Fruitbots is bundled, and has no script. A book is found only by its source.
        const found = route.endsWith('/script') ? 404 : route === 'GET books' ? 400 : 200;
        // The club has no deadline, and so no final.
        const done = route.endsWith('/final') ? [409] : [200, 202, 400, 404];
        const allowed = route.startsWith('GET') ? [found] : done;
        expect(isAllowed ? allowed : [refusal], `${who}: ${route}`).toContain(status);
      }
    }
  });

  it('gives a repeat that it has for nothing, and counts a new one against its caller', async () => {
    expect((await ok('ada', `POST matches/${duel}-0-0-0/repeat`)).status).toBe('played');
    const { status, json } = await call('ada', `POST matches/${duel}-0-0-1/repeat`);
    expect([status, json.detail]).toEqual([409, expect.stringContaining('LUDUS_REPEATS_AN_HOUR')]);
  });

  it('tells everyone which opponent cannot play, and its owner and admins why', async () => {
    const errorFor = async (who) => (await call(who, `GET evaluations/${unfit}`)).json.error;
    for (const who of ['bo', 'admin'])
      expect(await errorFor(who)).toMatch(/^the opponent "bos" cannot play in seat/);
    for (const who of ['ada', 'nobody'])
      expect(await errorFor(who)).toMatch(/^bot "bos" cannot play; /);
  });

  it("shows what comes from a bot's source to its owner and admins alone", async () => {
    const reads = routes.filter((route) => route.startsWith('GET'));
    const aims = [duel, judging, unfit, rejected, ladder].flatMap((id) =>
      ['adas', 'dud', 'bos'].flatMap((bot) => reads.map((route) => fill(route, id, bot))),
    );
    const marks = ['ada-secret', 'no function make_move', 'bo-secret'];
    const seen = {};
    for (const who of ['admin', 'nobody', 'ada', 'bo', 'cy']) {
      seen[who] = [[], [], []];
      for (const aim of new Set(aims)) {
        const { text } = await call(who, aim);
        marks.forEach((mark, index) => text.includes(mark) && seen[who][index].push(aim));
      }
    }
    const [adas, duds, bos] = seen.admin;
    expect(adas).toEqual(
      expect.arrayContaining([
        `GET matches/${duel}-0-0-0/logs`,
        `GET matches/${duel}-0-0-0/repeat`,
        'GET ladders/club',
      ]),
    );
    expect(duds).toEqual(
      expect.arrayContaining([
        `GET evaluations/${rejected}/events`,
        `GET evaluations/${judging}/verdicts`,
      ]),
    );
    expect(bos).toContain(`GET evaluations/${duel}/matches.ndjson`);
    expect(seen).toEqual({
      admin: seen.admin,
      nobody: [[], [], []],
      ada: [adas, duds, []],
      bo: [[], [], bos],
      cy: [[], [], []],
    });
    const resumed = await call('bo', `POST evaluations/${rejected}/resume`);
    expect([resumed.status, resumed.text.includes('make_move')]).toEqual([409, false]);
    expect((await call('bo', `POST evaluations/${judging}/cancel`)).text).not.toContain(
      'ada-secret',
    );
  });
});

describe('a member', () => {
  it("gains nothing from a bot's name, an alias or a reused match", async () => {
    expect((await call('cy', 'POST bots', botForm('adas', sourceOf('cy')))).status).toBe(403);
    await ok('cy', 'POST bots', botForm('copy', sourceOf('bo')));
    const bots = [
      { bot: 'adas', name: 'copy' },
      { bot: 'copy', name: 'adas' },
    ];
    await played('admin', 'POST evaluations', { bots: ['adas', 'bos'], matches: 2, seed: 1 });
    const id = await played('cy', 'POST evaluations', { bots, matches: 2 });
    expect(await ok('cy', `GET evaluations/${id}`)).toMatchObject({ reused: 2, owner: 'cy' });
    expect(await ok('ada', `GET evaluations/${id}`)).not.toHaveProperty('owner');
    expect((await ok('admin', 'GET bots?name=copy')).items[0].owner).toBe('cy');
    expect((await ok('ada', 'GET bots?name=copy')).items[0]).not.toHaveProperty('owner');
    const { text } = await call('cy', `GET matches/${id}-0-0-1/logs`);
    expect([text.includes('bo-secret'), text.includes('ada-secret')]).toEqual([true, false]);
    expect((await call('cy', `GET matches/${duel}-0-0-0/logs`)).status).toBe(403);
    expect((await call('cy', 'GET bots/fruitbots/bos/source')).status).toBe(403);
  });

  it('enters and retires only their own bots on a ladder', async () => {
    const ask = async (who, action, bot) =>
      (await call(who, `POST ladders/club/${action}`, { bots: [bot] })).json.status;
    for (const bot of ['adas', 'builtin:random', { bot: 'bos', name: 'adas' }])
      expect(await ask('bo', 'join', bot)).toBe(403);
    for (const bot of ['adas', 'adas@1']) expect(await ask('bo', 'retire', bot)).toBe(403);
    for (const bot of ['dud@1', { bot: 'adas', parameters: { greed: 2 } }])
      expect(await ask('ada', 'join', bot)).toBe(413);
    expect((await call('ada', `POST evaluations/${ladder}/cancel`)).status).toBe(403);
    await ok('ada', 'POST ladders/club/retire', { bots: ['dud'] });
    const { bots } = Ladder.parse(await ok('nobody', 'GET ladders/club'));
    expect(Object.fromEntries(bots.map(({ name, membership }) => [name, membership]))).toEqual({
      adas: 'active',
      bos: 'active',
      dud: 'retired',
    });
  });

  it('fetches built-in bots, to verify a match of their own', async () => {
    const bots = ['adas', 'builtin:random'];
    const id = await played('ada', 'POST evaluations', { bots, matches: 2 });
    const verify = await ludus(`replay ${id}-0-0-0 --verify --log`, { env: room.envOf('ada') });
    expect(verify.status, verify.stderr).toBe(0);
  });

  it("keeps their bots when a class list's tokens replace theirs", async () => {
    const cwd = tempFolder({ 'class.csv': 'Id;Name\r\n1;BO\r\n2;=1+1\r\n' });
    const options = { cwd, env: room.envOf('admin') };
    const { stdout } = await ludus('tokens create --from class.csv --replace --csv', options);
    const [, bo, formula] = stdout.split('\n').map((line) => line.split(','));
    expect([bo[0], formula[0]]).toEqual(['bo', "'=1+1"]);
    expect((await call('bo', 'GET me')).status).toBe(401);
    room.tokens.bo = bo[3];
    expect(await ok('bo', 'GET me')).toMatchObject({
      bots: [{ game: 'fruitbots', name: 'bos' }],
      quotas: { bots: { used: 1, limit: 20 }, running: { used: 0 } },
    });
    expect((await call('admin', 'GET tokens')).text).not.toContain(bo[3]);
    expect((await ludus('tokens revoke Bo', options)).stdout).toContain(bo[2]);
    expect((await call('bo', 'GET me')).status).toBe(401);
  });
});

it.runIf(hasBrowser)(
  'signs in, makes tokens from a class list, and revokes one',
  async (context) => {
    const { expect } = context;
    const page = await openPage(context, `${room.url}/evaluations/${duel}`);
    const press = (name, within = page) =>
      within.getByRole('button', { name, exact: true }).click();
    async function signIn(token) {
      await page.getByLabel('Token').fill(token);
      await press('Sign in');
    }
    await page.getByRole('link', { name: 'Matches', exact: true }).waitFor();
    await page.getByRole('link', { name: 'Sign in' }).waitFor();
    expect(await page.getByRole('button', { name: 'Delete' }).count()).toBe(0);
    await page.getByRole('link', { name: 'Sign in' }).click();
    await signIn('wrong');
    await page.getByText('does not know that token').waitFor();
    await signIn(room.tokens.admin);
    await page.waitForURL(`${room.url}/evaluations/${duel}`);
    await page.getByRole('link', { name: 'Account' }).click();

    const buffer = Buffer.from('\ufeffId\tName\r\n1\t@<b>Zoë</b>\r\n', 'utf16le');
    await page.getByLabel('Class list').setInputFiles({ name: 'a.txt', mimeType: '', buffer });
    await expect.poll(() => page.getByLabel('Names').inputValue()).toBe('@<b>Zoë</b>');
    await press('Make tokens');
    const downloading = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download CSV' }).click();
    const csv = readFileSync(await (await downloading).path(), 'utf8');
    room.tokens.zoe = /^"'@<b>Zoë<\/b>",member,\w+,(\w+)/m.exec(csv)[1];
    expect((await ok('zoe', 'GET me')).name).toBe('@<b>Zoë</b>');
    await press('Done');
    await press('Revoke', page.getByRole('row', { name: '<b>Zoë</b>' }));
    await press('Revoke', page.getByRole('dialog'));
    await expect.poll(async () => (await call('zoe', 'GET me')).status).toBe(401);

    await press('Sign out');
    await signIn(room.tokens.ada);
    await page.getByText('2 of 20', { exact: true }).waitFor();
    await page.goto(`${room.url}/evaluations/${duel}`);
    await page.getByRole('button', { name: 'Delete' }).waitFor();
  },
);
