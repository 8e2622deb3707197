// Lists of real matches, on a real server.

import { LudusClient } from '@ludus/client';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { ludus, startService } from './command.ts';
import { botFiles } from './files.ts';

const ROOT = path.join(import.meta.dirname, '..');
const TOKEN = 'the-token';
const NDJSON = { 'content-type': 'application/x-ndjson', authorization: `Bearer ${TOKEN}` };
const LINE = '{"bots":["builtin:random","builtin:nearest"],"seed":1}\n';
/** A process, so that its matches do not take the fast path. */
const LEFTMOST = `
  const room = Array(9).fill(5);
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    if (line >= 200) return;
    if (line > 0) room[line - 1]--;
    const column = room.findIndex(Boolean);
    room[column]--;
    console.log(column + 1);
  });`;

let server;
let client;
let env;

beforeAll(async () => {
  server = await startService('serve --jobs 2', {
    env: { LUDUS_ADMIN_TOKEN: TOKEN, LUDUS_SANDBOX: 'none' },
  });
  client = new LudusClient(server.url, TOKEN);
  env = { PATH: process.env.PATH, LUDUS_SERVER: server.url, LUDUS_TOKEN: TOKEN };
});

async function matchesOf(starting) {
  const { id } = await starting;
  await expect.poll(async () => (await client.getProgress(id)).status).toBe('finished');
  return (await client.listMatches(id, { limit: 100 })).items;
}

async function* ndjsonOf(lines) {
  for (const line of lines) yield Buffer.from(`${JSON.stringify(line)}\n`);
}

function post(query, headers = NDJSON) {
  const url = `${server.url}/api/v1/evaluations/list?${query}`;
  return request(url, { method: 'POST', headers }).on('error', () => undefined);
}

/** The answer, while the request has not ended. */
async function refusalOf(sending, body) {
  sending.write(body);
  const [response] = await once(sending, 'response');
  const { status, detail } = JSON.parse(await text(response));
  sending.destroy();
  return `${status} ${detail}`;
}

describe('a list of matches', () => {
  it('is played by the script in the docs', async () => {
    const script = path.join(ROOT, 'examples', 'match-list', 'run.sh');
    const { stdout } = await promisify(execFile)(
      'sh',
      [script, 'sweeper.js', 'wanderer.js', '60'],
      {
        cwd: path.join(ROOT, 'examples', 'fruitbots'),
        env,
      },
    );
    const [header, ...rows] = stdout
      .trimEnd()
      .split('\n')
      .map((row) => row.split(','));
    const columns = ['line', 'seed', 'tag', 'bot_1'].map((name) => header.indexOf(name));
    expect(rows.map((row) => columns.map((column) => row[column]).join()).sort()).toEqual(
      Array.from({ length: 60 }, (_, index) => index + 1)
        .map((n) => `${n},${n},game-${n},${n % 2 ? 'one' : 'two'}`)
        .sort(),
    );
  });

  it.each([
    { game: 'fruitbots', bots: ['builtin:random', 'builtin:nearest'], options: { size: 'medium' } },
    { game: 'connect4', bots: ['builtin:random', 'leftmost'], options: {} },
  ])("repeats a tournament's $game matches from their seeds", async ({ game, bots, options }) => {
    if (bots.includes('leftmost')) {
      await client.uploadBot({ game, files: botFiles({ 'leftmost.js': LEFTMOST }), settings: {} });
    }
    const first = await matchesOf(client.submit({ game, bots, options, seed: 9, matches: 4 }));
    expect(first.flatMap(({ seats }) => seats.map(({ fault }) => fault))).toEqual(
      Array(8).fill(null),
    );
    const lines = first.map(({ id, seed, rotation }) => ({
      bots: rotation ? bots.toReversed() : bots,
      seed,
      options,
      tag: id,
    }));
    const again = await matchesOf(client.submitList({ game, logKb: 1 }, ndjsonOf(lines)));
    expect(again.sort((one, other) => one.line - other.line)).toMatchObject(
      first.map(({ id, seed, actionHash, seats }) => ({ tag: id, seed, actionHash, seats })),
    );
  });

  it('is shown and verified by the command', async () => {
    const bots = ['builtin:random', 'builtin:nearest'];
    const lines = ['small', 'medium'].map((size) => ({ bots, options: { size }, tag: '\x1b[2Jx' }));
    const [, match] = await matchesOf(client.submitList({ game: 'fruitbots' }, ndjsonOf(lines)));
    const [shown, listed, verified] = await Promise.all(
      [
        `evaluations show ${match.evaluation}`,
        `matches ${match.evaluation}`,
        `replay ${match.id} --verify`,
      ].map((command) => ludus(command, { env })),
    );
    expect(shown.stdout).toContain('fruitbots, a list: 2 matches');
    expect(listed.stdout).toMatch(/\[line 2: .*2Jx\]/);
    expect(listed.stdout).not.toContain('\x1b');
    expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining('verifies') });
  });

  it('is refused before its end, and forgotten if it breaks off', async () => {
    const before = await client.listEvaluations({ limit: 1 });
    const broken = post('game=fruitbots');
    broken.write(LINE);
    const huge = { ...NDJSON, 'content-length': 2 ** 31 };
    const json = { ...NDJSON, 'content-type': 'application/json' };
    const anonymous = { 'content-type': NDJSON['content-type'] };
    expect([
      await refusalOf(post('game=fruitbots'), `${LINE}oops\n`),
      await refusalOf(post('game=fruitbots&moveMs=soon'), LINE),
      await refusalOf(post('game=fruitbots', huge), LINE),
      await refusalOf(post('game=fruitbots', json), LINE),
      await refusalOf(post('game=fruitbots', anonymous), LINE),
    ]).toEqual(
      [/^400 line 2: /, /^400 moveMs: /, /^413 .*LIST_MB/, /^415 .*x-ndjson/, /^401 /].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    );
    broken.destroy();
    const { paths } = await (await fetch(`${server.url}/api/openapi.json`)).json();
    expect(await client.listEvaluations({ limit: 1 })).toEqual(before);
    expect(server.logs().filter(({ msg }) => msg === 'a request failed')).toEqual([]);

    const { parameters, requestBody } = paths['/api/v1/evaluations/list'].post;
    expect(requestBody.content['application/x-ndjson'].schema.required).toEqual(['bots']);
    expect(parameters).toContainEqual(
      expect.objectContaining({
        name: 'moveMs',
        required: false,
        schema: expect.objectContaining({ type: 'integer' }),
      }),
    );
  });
});
