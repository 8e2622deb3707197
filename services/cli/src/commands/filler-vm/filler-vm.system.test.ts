import { ludus, start, stillRunning } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';

/** Two games under the original: each side's answers, and a hash of all it printed after its banner. */
const RECORDED = [
  {
    seed: 42,
    status: 2,
    trace: 'seed = 42\np2.filler won\nScore:\n62AGAINST113\n',
    sha256: '7f6da9e5ec27c77b9199c0c43c87686b3a1f3505f15f7ca71cfb8ce5ca1605a6',
    answers: [
      `8,1 8,2 8,3 8,5 9,5 9,5 9,6 9,6 9,5 10,6 8,6 8,3 10,4 8,1 7,5 6,4 6,6 10,6 5,4 5,5
        10,5 5,4 4,6 4,3 11,3 5,3 3,4 3,2 11,4 12,2 2,3 2,1 2,1 2,0 12,1 13,1 1,3 1,1 1,1
        1,-1 2,1 5,3 7,2 12,0 13,-1 3,0 3,0 0,1 0,0 13,0 6,2 6,2 11,2 6,1 7,1 9,2 10,3 11,1
        9,0 5,-1 6,0 7,0 7,0`,
      `11,12 10,14 10,12 10,12 10,11 10,10 9,9 9,9 8,7 8,7 8,8 10,8 11,6 7,7 7,7 6,7 6,7
        5,7 5,7 5,8 6,7 4,7 4,7 3,7 11,7 2,5 12,6 12,4 2,5 2,4 3,7 2,5 12,7 12,3 1,4 10,8
        5,10 1,3 13,4 1,4 13,6 11,4 14,5 0,4 -1,3 0,2 0,5 -1,5 2,7 0,5 11,9 13,8 13,7 1,8
        8,10 3,9 3,8 11,11 0,8 0,8 2,8 8,10 12,11 12,11 6,11 4,10 13,10 1,10 3,10 8,12 12,11
        12,12 0,9 4,11 6,12 13,12 3,10 9,13 1,11 8,12 6,13 14,12 7,14 12,13 3,12 2,11 5,12
        0,12 10,14 11,14 6,14 0,12 12,14 14,13 5,14 7,14 13,14 6,15 3,13 9,15 13,15 10,15
        7,15 2,13 5,13 3,14 2,14 6,15 13,16 5,16 1,15 0,15 4,15 Can't,play`,
    ],
  },
  {
    seed: 7,
    status: 1,
    trace: 'seed = 7\np1.filler won\nScore:\n107AGAINST58\n',
    sha256: '2205cd3b1fecf26b7e207f9d18a64f27eb2b5fc6105625f4122b88a994d14515',
    answers: [
      `-8,-17 -8,-2 -7,-17 -7,-15 -7,-15 -7,-14 -7,-14 -7,-12 -8,-4 -8,-4 -8,-13 -8,-14
        -9,-13 -9,-6 -12,-6 -7,-11 -10,-8 -10,-8 -10,-10 -10,-13 -10,-11 -10,-13 -10,-15
        -11,-6 -12,-4 -6,-17 -6,-11 -6,-15 -6,-14 -5,-14 -5,-9 -5,-8 -4,-16 -4,-15 -5,-10
        -4,-9 -13,-5 -13,-6 -3,-8 -12,-2 -13,-8 -14,-7 -14,-9 -15,-11 -15,-13 -15,-10
        -14,-14 -15,-15 -15,-15 -15,-8 -15,-7 -15,-7 -15,-16 -15,-17 -1,-1 -2,-2 -5,-14
        -6,-17 -4,-17 -5,-12 -15,-6 -15,-5 -15,-4 -14,-17 -14,-7 -14,-6 -13,-8 -14,-4
        -14,-14 -14,-3 -14,-3 -13,-12 -13,-11 -1,-5 -13,-10 -1,-3 -13,-4 -13,-3 -14,-1
        -13,-14 -12,-14 -12,-13 -12,-13 -12,-11 -12,-10 -11,-3 -13,-6 -12,-7 -11,-16 -12,-13
        -11,-17 -11,-10 -12,-8 -12,-8 -10,-16 -10,-17 -10,-15 -10,-17 -10,-2 -10,-4 -9,-4
        -9,-3 -8,-17 -6,-14 -6,-14 -5,-17 -4,-10 -4,-10`,
      `11,13 10,13 9,12 9,11 9,9 8,10 8,8 7,8 6,8 6,6 6,4 9,13 7,7 7,6 6,8 7,8 5,9 11,11
        12,14 12,15 13,15 14,15 13,16 11,15 7,10 8,10 8,12 8,13 9,9 9,12 9,9 8,13 8,15 12,10
        8,15 10,14 9,15 9,12 13,11 13,9 14,7 14,5 13,3 12,4 13,5 13,2 13,1 14,1 13,0 14,0
        12,3 12,1 12,0 11,0 12,5 13,6 13,7 12,14 0,0`,
    ],
  },
];

const MAP00 = Array.from({ length: 15 }, (_, row) => {
  const before = { 8: '..O', 12: `${'.'.repeat(14)}X` }[row] ?? '';
  return `${before.padEnd(17, '.')}\n`;
}).join('');

/** A bot that gives these answers, and runs `then` when it is asked for one more. */
const script = (answers, then = 'exit', header = 'word rows rest') => `#!/bin/sh
set -- ${answers.map((answer) => `"${answer}"`).join(' ')}
while IFS=' :' read ${header}; do
  [ "$word" = Piece ] || continue
  while [ $rows -gt 0 ]; do read row; rows=$((rows - 1)); done
  if [ $# = 0 ]; then ${then}; else echo "$1"; shift; fi
done`;

function folderWith(bots = {}, files = {}) {
  const folder = tempFolder({ map: MAP00, ...bots, ...files });
  for (const bot of Object.keys(bots)) chmodSync(path.join(folder, bot), 0o755);
  return folder;
}

const afterBanner = (stdout) => stdout.replace(/^(#.*#\n){5}/, '');
const read = (folder, file) => readFileSync(path.join(folder, file), 'utf8');

async function quietGame(bots, flags = '') {
  const cwd = folderWith(bots);
  const { status, stdout } = await ludus(`filler-vm -q -f map -s 42 -p1 ./a ${flags}`, { cwd });
  const lines = afterBanner(stdout).trimEnd().split('\n');
  return { cwd, status, lines, trace: read(cwd, 'filler.trace') };
}

const pidsIn = (folder) => read(folder, 'pids').trim().split(' ').map(Number);
const LINGER = 'sleep 600 & echo $$ $! >pids; echo ready >&2; wait';

it.each(RECORDED)("prints the original's bytes for -s $seed", async (game) => {
  const [first, second] = game.answers.map((answers) =>
    script(answers.split(/\s+/).map((answer) => answer.replace(',', ' '))),
  );
  const cwd = folderWith({ 'p1.filler': first, 'p2.filler': second });
  const { status, stdout } = await ludus(
    `filler-vm --file map --unknown -p1 p1.filler --player2 p2.filler -s ${game.seed}`,
    { cwd, env: { PATH: `${cwd}:${process.env.PATH}` } },
  );
  expect(hash('sha256', afterBanner(stdout))).toBe(game.sha256);
  expect(read(cwd, 'filler.trace')).toBe(game.trace);
  expect(status).toBe(game.status);
});

it('reports a segfault and bad input, and lets the crashed bot win', async () => {
  const bots = { a: script(['8 1'], 'ulimit -c 0; kill -SEGV $$'), b: script(['1 2 3']) };
  const { status, lines, trace } = await quietGame(bots, '-p2 ./b');
  expect(lines).toEqual([
    'launched ./a',
    'launched ./b',
    'Player with X: error on input',
    'Player with O: error on input',
    './a: Segfault at 1',
    '== O fin: 1',
    './a Segfault',
    '== X fin: 0',
  ]);
  expect(trace).toBe(
    'seed = 42\nX: error on input\nO: error on input\n./a: Segfault at 1\n./a won\nScore:\n1AGAINST0\n',
  );
  expect(status).toBe(1);
});

it('ends a bot that never answers or exits, with its child, and one that floods', async () => {
  const bots = { a: script([], LINGER), b: script([], 'exec cat /dev/zero 2>/dev/null') };
  const { cwd, status, lines, trace } = await quietGame(bots, '-p2 ./b -t 1');
  expect(lines).toContain('Player with O: timedout');
  expect(trace).toMatch(/^seed = 42\nO: timedout\nX: .*\n\.\/b won\nScore:\n0AGAINST0\n$/);
  expect(status).toBe(0);
  await expect.poll(() => stillRunning(pidsIn(cwd))).toEqual([]);
});

it('ends its bots on Ctrl-C, and prints no scores', async () => {
  const cwd = folderWith({ a: script([], LINGER) });
  const game = start('filler-vm -q -t 0 -f map -p1 ./a', { cwd });
  await expect.poll(() => game.output.stderr).toContain('ready');
  const { status, stdout } = await game.stop('SIGINT');
  expect([status, afterBanner(stdout)]).toEqual([
    214,
    'launched ./a\nAn error occured. aborting...\n',
  ]);
  expect(read(cwd, 'filler.trace')).toMatch(/^seed = \d{1,4}\n$/);
  await expect.poll(() => stillRunning(pidsIn(cwd))).toEqual([]);
});

it("lets a person play, through a link to the checkout's script", () => {
  const cwd = folderWith();
  symlinkSync(path.join(import.meta.dirname, '../../../../../filler_vm'), path.join(cwd, 'vm'));
  const stdout = execFileSync('./vm', ['-f', 'map', '-s', '42', '-q'], {
    cwd,
    input: '8 1',
    encoding: 'utf8',
  });
  expect(afterBanner(stdout)).toBe(
    'Piece 1 3:\n.**\nPiece 2 3:\n..*\n..*\nPlayer with O: error on input\n== O fin: 1\n',
  );
});

it.each([
  ['--help', 42, 'NO SANDBOX'],
  ['-f map -i -p1 true', 42, 'Wrong given arguments'],
  ['-f small', 21, 'the map is too small'],
  ['-f ragged', 251, 'error:\nwrong map file\n'],
  ['-f absent', 255, 'error:\ncan not read the file\n'],
  ['-f map -p1 cat -p2 ./absent', 253, 'error:\nbad player\n'],
  ['-f map', 252, 'error:\ncan not write in filler.trace\n', { 'filler.trace/file': '' }],
])('%s exits with %i', async (flags, status, says, files = {}) => {
  const cwd = folderWith({}, { small: 'O.X\n', ragged: 'O...\n..X\n', ...files });
  expect(await ludus(`filler-vm ${flags}`, { cwd })).toMatchObject({
    status,
    stdout: expect.stringContaining(says),
  });
});

describe("as 01-edu's engine", () => {
  const EMPTY = `${'.'.repeat(15)}\n`;
  const map = `${EMPTY}..@............\n${EMPTY.repeat(6)}............$..\n${EMPTY}`;
  const eduScript = (answers, then) => script(answers, then, 'word columns rows');

  it("prints the engine's bytes for a recorded game", async () => {
    const [p1, p2] = [
      `1,0 2,1 0,0 2,2 1,1 1,1 3,2 2,3 0,0 1,2 0,2 3,1 2,3 4,1 4,1 0,2 6,1 4,3 1,3 1,4 5,4 0,4
        0,4 1,5 4,4 0,6 6,1 0,5 5,3 3,5 4,0 3,4 2,-1 6,0 2,5 6,3 7,0 8,1 1,6 7,2 0,6 9,0 0,4 10,0
        8,1 0,7 6,0 11,0 9,1 9,1 1,7 9,2 1,8 11,2 -1,9 10,3 8,2 9,4 2,9 0,0`,
      `11,8 13,8 10,8 10,8 8,8 7,8 8,8 7,9 7,7 14,7 14,6 12,6 9,7 6,8 11,6 12,5 12,7 8,6 11,6 6,5
        13,5 5,6 3,6 6,4 5,8 10,8 7,8 6,8 12,4 5,5 7,6 5,8 3,7 7,3 2,7 8,6 10,6 10,9 6,6 4,8 7,5
        12,4 13,4 14,8 13,8 12,3 12,8 3,7 8,4 13,2 10,5 13,1 13,4 10,5 7,4 12,3 12,1 7,5 12,2 13,0
        4,8 13,2 14,2 0,0`,
    ].map((answers) => eduScript(answers.split(/\s+/).map((answer) => answer.replace(',', ' '))));
    const { status, stdout } = await ludus(
      'filler-vm -f map -player1 ./p1 --p2=./p2 -seed -1798682389201001588',
      { cwd: folderWith({ p1, p2 }, { map }) },
    );
    expect([status, hash('sha256', stdout)]).toEqual([
      0,
      '451b844e85735866e2e6766928ec8b9f275ead51cdf366ad4c16d9ecc635755a',
    ]);
  });

  it.each([
    ['exit', 'Error reading the answer: EOF\nError: Unexpected error'],
    ['printf "0 0"; exit', 'Error: Unexpected error'],
    ['sleep 600', 'Error: Timeout'],
  ])('prints no scores after "%s"', async (then, error) => {
    const cwd = folderWith({ a: eduScript([], then) }, { map });
    expect(await ludus('filler-vm -quiet -t 1 -s 010 -f map -p1 ./a -p2 ./a', { cwd })).toEqual({
      status: 0,
      stdout: '$$$ exec p1 : [./a]\n$$$ exec p2 : [./a]\nseed: 8\n',
      stderr: `${error} for player1\n`,
    });
  });

  it.each([
    ['echo', '\n\n\n\nseed: 8\n'],
    ['exit', '\n\n\nseed: 8\n'],
  ])('ends as the engine does after "%s" for an answer', async (then, ending) => {
    const cwd = folderWith({ a: eduScript([], then) }, { map });
    const { stdout } = await ludus('filler-vm -s 8 -f map -p1 ./a -p2 ./a', { cwd });
    expect(stdout.split('-> Answer (@): ')[1]).toBe(ending);
  });

  it.each([
    ['-f map -p1 ./a', 1, 'flags are required'],
    ['-file absent -p1 ./a -p2 ./a', 1, 'Error: file not valid'],
    ['-file a -p1 ./a -p2 ./a', 1, 'Error: invalid map'],
    ['-f map -i', 2, 'flag provided but not defined: -i'],
    ['-f map -s many', 2, 'invalid value "many" for flag -s'],
  ])('%s exits with %i', async (flags, status, error) => {
    const cwd = folderWith({ a: eduScript([]) }, { map });
    expect(await ludus(`filler-vm ${flags}`, { cwd })).toEqual({
      status,
      stdout: '',
      stderr: expect.stringContaining(error),
    });
  });
});
