// Nothing that a member or a visitor sends takes the coordinator past the memory of its pod.

import { execFileSync } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { STORES } from './backends.ts';
import { botForm } from './classroom.ts';
import { IDLER, MB, startWatchedServer, statusOf, zipForm, zipOf } from './memory.ts';

const POD_MB = 1024;
const DEEP = Boolean(process.env.LUDUS_TEST_DEEP);
const WAIT = { timeout: 60_000, interval: 50 };
const isLinux = process.platform === 'linux';

const times = (count, make) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const statusesOf = (answers) => [...new Set(answers.map(({ status }) => status))];

describe.for(STORES.filter(({ available }) => available && isLinux))(
  'a bot of 99 MB, on $name',
  ({ locate }) => {
    let server, zip;
    beforeAll(async () => {
      const { databaseUrl } = await locate();
      server = await startWatchedServer(
        ['ada', 'bo'],
        databaseUrl && { LUDUS_DATABASE_URL: databaseUrl },
      );
      zip = zipOf({ 'bot.js': IDLER, 'data.bin': Buffer.alloc(99 * MB) });
    });

    it.for(DEEP ? [12, 100] : [4])(
      'is uploaded %i times at once, and lets another member by',
      { timeout: 1_200_000 },
      async (count) => {
        let answered = 0;
        // On a slow machine, the last of a hundred are told to come again.
        const upload = async () => {
          const answer = await server.call('ada', 'POST bots', zipForm('large', zip));
          return answer.status === 429 ? upload() : answer;
        };
        const uploads = times(count, () => upload().finally(() => answered++));
        await vi.waitUntil(() => answered > 0, WAIT);
        const other = await server.call('bo', 'POST bots', botForm('small', IDLER));
        const answeredBefore = answered;
        expect(statusesOf([other, ...(await uploads)])).toEqual([201]);
        expect(server.peakMb()).toBeLessThan(POD_MB);
        expect(answeredBefore).toBeLessThanOrEqual(2);
      },
    );

    it('is fetched whole by a worker, while others read it slowly', async () => {
      const version = (await server.call('ada', 'GET bots/fruitbots/large')).json;
      // As it has been since the first release.
      expect(version.hash).toBe('c03a99673f5ad9db42c24a9f305cce299bab8650af493c50c0b9889a0d74c2c3');
      const routes = [
        'bots/fruitbots/large/source',
        'bots/fruitbots/large/archive',
        `packages/${version.hash}`,
      ];
      const slow = await Promise.all([
        times(3, (index) => server.openRequest('ada', `GET ${routes[index]}`).then(statusOf)),
        times(12, () => server.openRequest('worker', `GET ${routes[2]}`).then(statusOf)),
      ]);
      expect(new Set(slow.flat())).toEqual(new Set([200]));
      const asGame = await times(12, () => server.call('nobody', `GET games/own@${version.hash}`));
      expect(statusesOf(asGame)).toEqual([404]);
      const response = await fetch(`${server.url}/api/v1/${routes[2]}`, {
        headers: { authorization: `Bearer ${server.tokens.worker}` },
      });
      expect(hash('sha256', Buffer.from(await response.arrayBuffer()))).toBe(version.hash);
      expect(server.peakMb()).toBeLessThan(POD_MB);
    });
  },
);

describe.runIf(isLinux)('a server with small limits', () => {
  const CLASS = Array.from({ length: 40 }, (_, index) => `student${index}`);
  let server, call, openRequest;
  beforeAll(async () => {
    server = await startWatchedServer(['ada', 'bo', 'cy', 'di', ...CLASS], {
      LUDUS_MAX_PACKING_MB: '256',
      LUDUS_OPEN_REQUESTS_MB: '32',
      LUDUS_EVENT_STREAMS: '30',
    });
    ({ call, openRequest } = server);
  });

  it.for([
    ['a dense script', { 'bot.js': `${IDLER}var w = [${'0,'.repeat(10 * MB)}];` }],
    ['deep TypeScript', { 'bot.ts': `${IDLER}var w = ${'['.repeat(MB)}` }],
    [
      'a program that a worker would bundle',
      { 'bot.js': '['.repeat(MB), 'bot.yaml': 'runner: process' },
    ],
  ])('refuses %s, which is small but takes much memory to parse', async ([, files]) => {
    const { json } = await call('ada', 'POST bots', zipForm('greedy', zipOf(files)));
    expect(json).toMatchObject({
      status: 413,
      detail: expect.stringContaining('LUDUS_MAX_PACKING_MB'),
    });
    expect(server.peakMb()).toBeLessThan(POD_MB);
  });

  it('gives back files that lie across the parts of their package', async () => {
    const files = {
      'a.bin': randomBytes(700_001),
      'bot.js': Buffer.from(IDLER),
      empty: Buffer.alloc(0),
      [`${'long/'.repeat(60)}b.bin`]: randomBytes(300),
      ...Object.fromEntries(
        Array.from({ length: 20 }, (_, at) => [`z${10 + at}`, randomBytes(at)]),
      ),
    };
    const uploaded = (await call('ada', 'POST bots', zipForm('parts', zipOf(files)))).json;
    expect((await call('ada', 'GET bots/fruitbots/parts/source')).json.files).toEqual(
      Object.entries(files).map(([path, bytes]) => ({ path, base64: bytes.toString('base64') })),
    );
    const response = await fetch(`${server.url}/api/v1/bots/fruitbots/parts/archive`, {
      headers: { authorization: `Bearer ${server.tokens.ada}` },
    });
    const input = Buffer.from(await response.arrayBuffer());
    expect(
      execFileSync('tar', ['-xzOf', '-', 'parts-1/a.bin'], { input }).equals(files['a.bin']),
    ).toBe(true);
    expect((await call('ada', 'POST bots', zipForm('parts', input))).json).toEqual(uploaded);
  });

  it("takes a whole class's uploads while others stall, and ends a stalled one whose room is wanted", async () => {
    const headers = {
      'content-type': 'multipart/form-data; boundary=b',
      'content-length': 100 * MB,
    };
    const stalled = await times(2, () => openRequest('bo', 'POST bots', headers));
    const uploads = await times(CLASS.length, (index) =>
      call(CLASS[index], 'POST bots', botForm(CLASS[index], `${IDLER}// ${index}`)),
    );
    expect(statusesOf(uploads)).toEqual([201]);
    const third = await openRequest('bo', 'POST bots', headers);
    expect(await Promise.race(stalled.map(statusOf))).toBe(429);
    for (const socket of [...stalled, third]) socket.destroy();
  });

  it('holds a caller to a share of the open requests, and serves the others', async () => {
    const headers = { 'content-type': 'application/json', 'content-length': MB };
    const stalled = await times(9, () => openRequest('cy', 'POST evaluations', headers));
    expect(await Promise.race(stalled.map(statusOf))).toBe(429);
    expect((await call('bo', 'GET me')).status).toBe(200);
    for (const socket of stalled) socket.destroy();
    await vi.waitUntil(
      async () =>
        (await call('cy', 'POST evaluations', { game: ' '.repeat(MB - 20) })).status === 400,
      WAIT,
    );
  });

  it('refuses a request, or a line of a list, with too many values for a schema to complain about', async () => {
    const bots = new Array(400_000).fill(0);
    const { json } = await call('ada', 'POST evaluations', { game: 'fruitbots', bots });
    expect(json.detail).toContain('LUDUS_MAX_REQUEST_VALUES');
    const list = await call(
      'ada',
      'POST evaluations/list?game=fruitbots',
      { bots },
      { 'content-type': 'application/x-ndjson' },
    );
    expect(list.json.detail).toMatch(/^line 1: .*LUDUS_MAX_REQUEST_VALUES/);
  });

  it('ends a page of large items early, and misses none', async () => {
    const path = (index) => `${index}${`/${'x'.repeat(240)}`.repeat(4)}.js`;
    const files = Object.fromEntries(Array.from({ length: 900 }, (_, index) => [path(index), '']));
    const listed = `files: [bot.js, ${Object.keys(files).join(', ')}]`;
    for (let version = 1; version <= 6; version++) {
      const zip = zipOf({ ...files, 'bot.js': `${IDLER}// ${version}`, 'bot.yaml': listed });
      expect((await call('ada', 'POST bots', zipForm('wide', zip))).status).toBe(201);
    }
    const first = (await call('ada', 'GET bots?name=wide')).json;
    const second = (await call('ada', `GET bots?name=wide&cursor=${first.next}`)).json;
    const versions = [first, second].map(({ items }) => items.map(({ version }) => version));
    expect([versions, second.next]).toEqual([[[1, 2, 3, 4, 5], [6]], null]);
  });

  describe('with an evaluation that is watched', () => {
    let id;
    const watch = (who, signal) =>
      fetch(`${server.url}/api/v1/evaluations/${id}/events`, {
        headers: server.tokens[who] ? { authorization: `Bearer ${server.tokens[who]}` } : {},
        signal,
      });
    beforeAll(async () => {
      const bots = ['builtin:planner', 'builtin:random'];
      ({ id } = (
        await call('admin', 'POST evaluations', { game: 'fruitbots', bots, matches: 5e6 })
      ).json);
    });

    it("refuses streams past a caller's share, until one is closed", async () => {
      const leaving = new AbortController();
      expect(statusesOf(await times(3, () => watch('nobody', leaving.signal)))).toEqual([200]);
      const refused = await watch('nobody', leaving.signal);
      expect(refused.status).toBe(429);
      expect((await refused.json()).detail).toContain('LUDUS_EVENT_STREAMS');
      leaving.abort();
      await vi.waitUntil(async () => (await watch('nobody')).ok, WAIT);
    });

    it('ends the stream of a token that is revoked, and takes the others to the end', async () => {
      const [revoked, other] = await Promise.all(
        ['di', 'ada'].map((who) => watch(who, AbortSignal.timeout(WAIT.timeout))),
      );
      const { items } = (await call('admin', 'GET tokens')).json;
      await call('admin', `DELETE tokens/${items.find(({ name }) => name === 'di').id}`);
      expect(await revoked.text()).toContain('"status":"running"');
      await call('admin', `POST evaluations/${id}/cancel`);
      expect((await other.text()).trim().split('\n').at(-1)).toContain('"status":"cancelled"');
    });
  });
});

it('refuses a bot that takes too long to parse, and goes on to the next', async () => {
  const { call } = await startWatchedServer(['ada'], { LUDUS_MAX_PACKING_SECONDS: '1' });
  // The parser of YAML compares each key with all before it.
  const keys = Array.from({ length: 100_000 }, (_, index) => `k${index}:\n`).join('');
  const { json } = await call(
    'ada',
    'POST bots',
    zipForm('slow', zipOf({ 'bot.js': IDLER, 'bot.yaml': keys })),
  );
  expect(json).toMatchObject({
    status: 413,
    detail: expect.stringContaining('LUDUS_MAX_PACKING_SECONDS'),
  });
  expect((await call('ada', 'POST bots', botForm('quick', IDLER))).status).toBe(201);
});
