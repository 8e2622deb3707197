import { botFiles, tempFolder } from '#test/files.ts';
import { bundledGame, conditionsFor } from '#test/games.ts';
import { newGame, positionOf } from '#test/hive.ts';
import { packBot, packBuiltin } from '@ludus/programs';
import { Arena } from '@ludus/runners';
import { Command } from 'commander';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createConsultant } from '../../../../../libs/ludus/src/bots/consulting.ts';
import { addServeBot } from './index.ts';
import { MAX_WAITING, createServer } from './server.ts';

const hive = bundledGame('hive');
const { serving } = hive;

const bodyOf = ({ ply, hands, board }) => ({ move_number: ply, hand: hands, board });

/** A UHP engine that refuses two pieces, and always answers with this move. */
const engine = (move) => ({
  'engine.sh': `#!/bin/sh
echo id test; echo ok
while read -r command piece rest; do
  case "$command $piece" in
    'play wQ' | 'play wG1') echo invalidmove not that ;;
    bestmove*) echo '${move}' ;;
  esac
  echo ok
done`,
});

function serverWith(consult) {
  const reports = [];
  const server = createServer({
    serving,
    consult,
    maxBodyKb: 64,
    jobs: 1,
    report: (line) => reports.push(line),
  });
  onTestFinished(() => server.close());
  const ask = (position) => server.inject({ method: 'POST', url: '/', body: bodyOf(position) });
  return { server, ask, reports };
}

/** A bot is a built-in one's name, or its files. */
async function serve(bot, request) {
  const builtin = hive.builtinBots.find(({ name }) => name === bot);
  const { hash, bytes } = builtin
    ? packBuiltin(hive, builtin)
    : await packBot(hive, botFiles(bot), {});
  const arena = new Arena({ readPackage: async () => bytes });
  onTestFinished(() => arena.close());
  const conditions = conditionsFor({ game: 'hive', ...request });
  const served = { hash, isBuiltin: Boolean(builtin), conditions, seed: 1 };
  return serverWith(createConsultant(arena, serving, served));
}

describe('a served bot', () => {
  it('that is built in takes any position', async () => {
    const { ask } = await serve('search');
    const state = newGame();
    while (state.position.ply < 12) {
      const action = (await ask(state.position)).json();
      expect(hive.rules.whyIllegal(state, state.position.ply % 2, action)).toBeUndefined();
      hive.rules.apply(state, [action, action]);
    }
    const win = 'bQ@50,0 wA@51,-1 bA@50,-1 bA@49,0 bA@49,1 wQ@50,1 wG@48,0 bS@55,5';
    expect((await ask(positionOf(win, 1000))).json()).toEqual(['move', expect.any(String), '51,0']);
    expect((await ask(positionOf('wQbB@0,0 bQ@1,0'))).body).toBe('["pass",null,null]\n');
  });

  it('that is a UHP engine plays on after a queen on the first turn, and its faults are named', async () => {
    const { ask, reports } = await serve(engine('wQ -wB1'));
    expect((await ask(positionOf('wQ@3,3 bQ@4,3', 2))).json()).toEqual(['play', 'B', '2,3']);

    const illegal = await ask(positionOf('wB@0,0 bA@-1,0', 2));
    expect([illegal.statusCode, illegal.json().detail]).toEqual([
      502,
      'illegal: the queen cannot be placed on -1,0: a new piece goes on an empty cell',
    ]);
    const refused = await ask(positionOf('wG@0,0', 1));
    expect(refused.json().detail).toBe('crash: refused "play wG1": invalidmove not that');
    const split = await ask(positionOf('wB@0,0 bA@5,0', 2));
    expect(split.json()).toMatchObject({ status: 422, detail: expect.stringContaining('split') });
    expect(reports).toHaveLength(3);
  });

  it('has its illegal move replaced under substitute', async () => {
    const { ask, reports } = await serve(engine('pass'), { onIllegal: 'substitute' });
    expect((await ask(positionOf('', 0))).json()).toEqual(['play', expect.any(String), '0,0']);
    expect(reports).toEqual([expect.stringContaining('substituted: a side may pass only')]);
  });
});

describe('the server', () => {
  const json = { 'content-type': 'application/json' };

  it.each([
    [{ headers: json, body: '{"board":' }, 400, 'not valid JSON'],
    [{ headers: json, body: '{"board":[]}' }, 400, 'lacks move_number, hand'],
    [{ headers: { 'content-type': 'text/plain' }, body: '{}' }, 400, 'Content-Type'],
    [{ headers: json, body: ' '.repeat(70_000) }, 413, 'longer than 64 KB'],
    [{ method: 'GET' }, 405, 'POST a position'],
    [{ url: '/move' }, 404, 'POST a position'],
  ])('refuses a bad request with its cause: %#', async (request, status, cause) => {
    const { server } = serverWith(undefined);
    const response = await server.inject({ method: 'POST', url: '/', ...request });
    expect([response.statusCode, response.json().detail]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  });

  it('turns requests away when too many wait, and answers the rest', async () => {
    let release;
    const advice = new Promise((resolve) => (release = resolve));
    const { ask, reports } = serverWith(() => advice);
    const asked = Promise.all(Array.from({ length: MAX_WAITING + 3 }, () => ask(positionOf(''))));
    await vi.waitUntil(() => reports.length === 2, 60_000);
    release({ action: ['pass', null, null] });
    const statuses = (await asked).map(({ statusCode }) => statusCode);
    expect(statuses.sort()).toEqual([...new Array(MAX_WAITING + 1).fill(200), 503, 503]);
  });
});

it.each([
  [['ugi', 'engine'], 'ugi has no HTTP API to offer a bot through: its rules are in a referee'],
  [['uno', 'builtin:random'], 'Only a bot that speaks json can be served'],
  [['uno', 'builtin:random', '--api', 'hanze'], '--api must be json-http in uno'],
  [['hive', 'missing.py'], 'there is no file or folder "missing.py"'],
  [['hive', 'builtin:random', '--host', ''], '--host must name an address'],
])('the command refuses %j before it listens', async (words, message) => {
  const program = new Command();
  addServeBot(program);
  await expect(
    program.parseAsync(['serve-bot', ...words, '--data', tempFolder()], { from: 'user' }),
  ).rejects.toThrow(message);
});
