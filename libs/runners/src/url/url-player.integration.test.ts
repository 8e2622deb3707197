import { bundledGame } from '#test/games.ts';
import { SHORT_MATCH, hive, hiveArena, serveRows } from '#test/http-bots.ts';
import { InputError, ServiceError } from '@ludus/contracts';
import { namesOfUrl, packUrl, parseBotUrl } from '@ludus/programs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';

const botAt = (url) => packUrl(hive, parseBotUrl(url), {});

function open(environment) {
  const opened = hiveArena({ LUDUS_URL_HOSTS: '127.0.0.1', ...environment });
  onTestFinished(() => opened.arena.close());
  return opened;
}

/** The first match of a bot that answers its second prompt so, against a sound one. */
async function withSecondAnswer(misbehave, request) {
  const odd = await serveRows((response, reply, ply) =>
    ply === 2 ? misbehave(response, reply) : response.end(reply),
  );
  const sound = await serveRows();
  const [match] = await open().play([botAt(odd.url), botAt(sound.url)], request);
  return { ...match, requests: odd.requests };
}

function pour(response) {
  const more = () => response.write('['.repeat(65_536));
  response.on('drain', more);
  more();
}

function drip(response) {
  const timer = setInterval(() => response.write(' '), 10);
  response.on('close', () => clearInterval(timer)).write(' ');
}

it('posts JSON to the whole URL over one connection, with its credentials', async () => {
  const { port, requests } = await serveRows();
  const bot = botAt(`HTTP://ada:p%40ss%@127.0.0.1:${port}/move?key=k#part`);
  const [{ result, mine }] = await open().play([bot, bot]);
  expect(result.turns).toBe(SHORT_MATCH.maxPlies);
  expect(mine.fault).toBeNull();
  expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
  expect(requests[0]).toMatchObject({
    method: 'POST',
    url: '/move?key=k',
    headers: { 'content-type': 'application/json', authorization: `Basic ${btoa('ada:p@ss%')}` },
  });
});

it.each([
  ['is slow', () => undefined, 'timeout', 'did not answer within 500 ms'],
  ['drips for ever', drip, 'timeout', 'had not finished its answer after 500 ms'],
  ['pours for ever', pour, 'illegal', 'longer than 1024 KB'],
  ['fails', (out) => out.writeHead(500).end(), 'crash', 'answered 500 Internal Server Error'],
  ['sends HTML', (out) => out.end('\n<!DOCTYPE html><p>Hi'), 'illegal', 'answered with HTML'],
  [
    'redirects',
    (out) => out.writeHead(308, { location: '/new?key=secret' }).end(),
    'crash',
    /308 Permanent Redirect, a redirect to \/new, which is not followed$/,
  ],
  ['hangs up', (out) => out.destroy(), 'crash', 'closed the connection without answering'],
  [
    'breaks off',
    (out) => out.writeHead(200, { 'content-length': 99 }).write('[', () => out.destroy()),
    'crash',
    'broke off',
  ],
  ['speaks no HTTP', (out) => out.socket.end('ok\n'), 'crash', 'not HTTP'],
])('a service that %s loses alone, even with substitution', async (_, misbehave, kind, words) => {
  const moveMs = kind === 'timeout' ? 500 : 60_000;
  const { mine, theirs, requests } = await withSecondAnswer(misbehave, {
    moveMs,
    onIllegal: 'substitute',
  });
  expect(mine).toMatchObject({ rank: 2, fault: { kind, turn: 3 } });
  expect(mine.fault.message).toMatch(words);
  expect(theirs).toMatchObject({ rank: 1, fault: null });
  expect(requests.map(({ url }) => url)).not.toContain('/new?key=secret');
});

it("keeps an error page as the bot's log", async () => {
  const { mine } = await withSecondAnswer((out) => out.writeHead(500).end('KeyError: board'));
  expect(mine.log).toBe('KeyError: board\n');
});

it('reads a reply with a byte order mark and CRLF, whatever its type', async () => {
  const { mine } = await withSecondAnswer((out, reply) =>
    out.setHeader('content-type', 'text/html').end(`\ufeff${reply}\r\n`),
  );
  expect(mine.fault).toBeNull();
});

it('asks again on a new connection when a kept one has gone stale', async () => {
  const used = new Set();
  const { url } = await serveRows((response, reply, _ply, { socket }) =>
    used.has(socket) ? socket.destroy() : used.add(socket) && response.end(reply),
  );
  const [{ mine, theirs }] = await open().play([botAt(url), botAt(url)]);
  expect([mine.fault, theirs.fault]).toEqual([null, null]);
  expect(used.size).toBe(SHORT_MATCH.maxPlies);
});

it('refuses a service that is down, and faults one that goes down later', async () => {
  const { port, requests, stop } = await serveRows();
  const bot = botAt(`http://ada:secret@127.0.0.1:${port}/?key=secret`);
  const { check, play } = open();
  await check(bot);
  expect(requests).toEqual([]);
  await expect(check(botAt(`https://127.0.0.1:${port}`))).rejects.toThrow('TLS handshake');
  stop();
  await expect(check(bot)).rejects.toStrictEqual(
    new InputError(`http://127.0.0.1:${port} cannot be reached: the connection was refused`),
  );
  const [{ mine }] = await play([bot, bot]);
  expect(mine.fault).toMatchObject({
    kind: 'crash',
    message: 'cannot be reached: the connection was refused',
  });
});

describe('concurrent matches', () => {
  /** The most requests that a service has in hand at once, if it is busy with each until `work` ends. */
  async function mostAtOnce(environment, work, request) {
    let [inHand, most, count] = [0, 0, 0];
    const { url, port } = await serveRows(async (response, reply) => {
      most = Math.max(most, ++inHand);
      await work(count++, () => most);
      inHand--;
      response.end(reply);
    });
    const { play } = open(environment);
    const bots = [botAt(url), botAt(`http://localhost:${port}/other`)];
    const matches = await Promise.all([1, 2, 3].map(() => play(bots, request)));
    const faults = matches.flatMap(([{ mine, theirs }]) => mine.fault ?? theirs.fault ?? []);
    return { most, faults: faults.map(({ kind }) => kind) };
  }

  it('take turns at one service, unless more requests are allowed', async () => {
    expect(await mostAtOnce({}, () => sleep(5))).toEqual({ most: 1, faults: [] });
    const firstIsLong = (count, most) =>
      count === 0 ? vi.waitUntil(() => most() > 1, { timeout: 60_000 }) : sleep(5);
    expect(await mostAtOnce({ LUDUS_URL_REQUESTS: '2' }, firstIsLong)).toEqual({
      most: 2,
      faults: [],
    });
  });

  it('wait off the clock for a request that has timed out', async () => {
    const firstIsLate = (count) => sleep(count === 0 ? 1200 : 0);
    expect(await mostAtOnce({}, firstIsLate, { moveMs: 500 })).toEqual({
      most: 1,
      faults: ['timeout'],
    });
  });

  it('can be cancelled while they wait, and leave the way free', async () => {
    const stop = new AbortController();
    const { url } = await serveRows((response, reply) =>
      stop.signal.aborted ? response.end(reply) : stop.abort(new Error('cancelled')),
    );
    const { play } = open();
    const bots = [botAt(url), botAt(url)];
    const cancelled = await Promise.allSettled([1, 2].map(() => play(bots, stop)));
    expect(cancelled.map(({ reason }) => reason.message)).toEqual(['cancelled', 'cancelled']);
    expect((await play(bots))[0].mine.fault).toBeNull();
  });
});

it.each([
  ['', '127.0.0.1'],
  ['', 'localhost'],
  ['*', 'localhost'],
  ['*', '[::ffff:127.0.0.1]'],
  ['127.0.0.2', '2130706433'],
  ['127.0.0.2', 'localhost'],
  ['127.0.0.1:1', '127.0.0.1'],
])('a worker that allows "%s" does not call %s, and blames no bot', async (allowed, host) => {
  const { port, requests } = await serveRows();
  const { check, play } = open({ LUDUS_URL_HOSTS: allowed });
  const bot = botAt(`http://${host}:${port}`);
  await expect(check(bot)).rejects.toThrow('LUDUS_URL_HOSTS');
  await expect(play([bot, bot])).rejects.toThrow(ServiceError);
  expect(requests).toEqual([]);
});

describe('a URL as a bot', () => {
  it('keeps its credentials out of its names and its manifest', () => {
    const url = parseBotUrl(' https://ada:secret@Bots.example:8443/hive?key=secret\r\n');
    expect(namesOfUrl(url)).toEqual(['bots.example:8443', 'bots.example:8443/hive']);
    expect(JSON.stringify(packUrl(hive, url, {}).manifest)).not.toContain('secret');
  });

  it.each([
    'htp://ada:secret@bots.example',
    'http://ada:secret@',
    'http://ada:12/secret@bots.example',
    'http://ada:secret@bots.example:99999',
  ])('is refused as %s, without being repeated', (text) => {
    expect(() => parseBotUrl(text)).toThrow(/^(?!.*secret).*URL/);
  });

  it('needs a protocol over HTTP, and has nothing to build', () => {
    const url = new URL('http://bots.example');
    expect(() => packUrl(bundledGame('ugi'), url, {})).toThrow('no protocol for a bot behind');
    expect(() => packUrl(hive, url, { protocol: 'uhp' })).toThrow(
      'speaks hanze or json-http, not uhp',
    );
    expect(() => packUrl(hive, url, { run: 'sh' })).toThrow('"run" is not for');
  });
});
