import { ludus, ludusJson } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { Command } from 'commander';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { addRate } from './index.ts';

// Each row: the first bot, the second, and the first one's wins, draws and losses.
const WITH_DRAWS = [
  ['A', 'B', 12, 4, 4],
  ['B', 'A', 8, 4, 8],
  ['A', 'C', 15, 3, 2],
  ['C', 'A', 4, 4, 12],
  ['B', 'C', 11, 5, 4],
  ['C', 'B', 7, 4, 9],
];
const PERFECT_SCORES = [
  ['A', 'B', 5, 0, 0],
  ['B', 'A', 0, 0, 5],
  ['A', 'C', 5, 0, 0],
  ['C', 'A', 0, 0, 5],
  ['A', 'D', 5, 0, 0],
  ['D', 'A', 0, 0, 5],
  ['B', 'C', 3, 1, 1],
  ['C', 'B', 2, 1, 2],
  ['B', 'D', 5, 0, 0],
  ['D', 'B', 0, 0, 5],
  ['C', 'D', 5, 0, 0],
  ['D', 'C', 0, 0, 5],
];

// Fitted with SciPy. Each pair of lists is the bots' ratings and their standard errors.
const FITS = [
  {
    name: 'draws',
    pool: WITH_DRAWS,
    flags: '--prior-draws 0',
    centred: [
      [89.562365, 3.099162, -92.661527],
      [28.05906, 26.794049, 28.158418],
    ],
    anchored: [
      [0.0, -86.463202, -182.223891],
      [0.0, 47.091053, 49.42159],
    ],
  },
  {
    name: 'draws',
    pool: WITH_DRAWS,
    flags: '',
    centred: [
      [87.829762, 3.038307, -90.868069],
      [27.722243, 26.529603, 27.815514],
    ],
    anchored: [
      [0.0, -84.791456, -178.697831],
      [0.0, 46.593802, 48.791714],
    ],
  },
  {
    name: 'draws',
    pool: WITH_DRAWS,
    flags: '--seat-advantage',
    centred: [
      [90.154608, 3.117745, -93.272353],
      [28.184734, 26.874308, 28.284828],
    ],
    anchored: [
      [0.0, -87.036863, -183.426961],
      [0.0, 47.256575, 49.664806],
    ],
    advantage: [[58.649219], [34.069146]],
  },
  {
    name: 'perfect scores',
    pool: PERFECT_SCORES,
    flags: '',
    centred: [
      [534.589742, 27.564324, -27.564324, -534.589742],
      [139.92253, 80.754309, 80.754309, 139.92253],
    ],
    anchored: [
      [0.0, -507.025418, -562.154066, -1069.179485],
      [0.0, 183.502304, 186.785253, 248.89873],
    ],
  },
  {
    name: 'perfect scores',
    pool: PERFECT_SCORES,
    flags: '--prior-draws 1',
    centred: [
      [649.590503, 30.727647, -30.727647, -649.590503],
      [196.165687, 102.825816, 102.825816, 196.165687],
    ],
    anchored: [
      [0.0, -618.862856, -680.31815, -1299.181006],
      [0.0, 252.801785, 256.13015, 350.029656],
    ],
  },
  {
    name: 'perfect scores',
    pool: PERFECT_SCORES,
    flags: '--seat-advantage',
    centred: [
      [537.901111, 27.814799, -27.814799, -537.901111],
      [140.783501, 80.923406, 80.923406, 140.783501],
    ],
    anchored: [
      [0.0, -510.086312, -565.715911, -1075.802223],
      [0.0, 184.148049, 187.636979, 250.796772],
    ],
    advantage: [[37.537514], [81.30505]],
  },
];

const csvOf = (pool) =>
  'first,second,result\n' +
  pool
    .flatMap(([first, second, ...counts]) =>
      ['1-0', '0.5', '0'].map((result, cell) =>
        `${first},${second},${result}\n`.repeat(counts[cell]),
      ),
    )
    .join('');

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

/** The command in this process, which is much quicker to start. */
async function rate(pool, flags = '') {
  const file = path.join(tempFolder({ 'results.csv': csvOf(pool) }), 'results.csv');
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    vi.spyOn(process[stream], 'write').mockImplementation((text) => !!(output[stream] += text));
  const program = new Command().exitOverride();
  addRate(program);
  await program.parseAsync(['rate', file, ...flags.split(' ').filter(Boolean)], {
    from: 'user',
  });
  return output;
}

const documentOf = async (pool, flags = '') =>
  JSON.parse((await rate(pool, `${flags} --json`)).stdout);

it.each(FITS)('gives the reference figures for $name with $flags', async (fit) => {
  const figuresOf = (rated) => [
    rated.map(({ elo }) => elo),
    rated.map(({ eloLow, eloHigh }) => (eloHigh - eloLow) / (2 * 1.959963984540054)),
  ];
  const near = (lists) => lists.map((list) => list.map((figure) => expect.closeTo(figure, 3)));
  const centred = await documentOf(fit.pool, fit.flags);
  const anchored = await documentOf(fit.pool, `${fit.flags} --anchor A=0`);
  expect(figuresOf(centred.standings)).toEqual(near(fit.centred));
  expect(figuresOf(anchored.standings)).toEqual(near(fit.anchored));
  if (fit.advantage) expect(figuresOf([centred.sideAdvantage])).toEqual(near(fit.advantage));
  else expect(centred).not.toHaveProperty('sideAdvantage');
});

it('counts both seats in the records and the cross-table', async () => {
  const { matches, standings, crossTable } = await documentOf(WITH_DRAWS);
  expect(matches).toBe(120);
  expect(standings[0]).toMatchObject({
    bot: 'A',
    wins: 47,
    draws: 15,
    losses: 18,
    provisional: false,
  });
  expect(crossTable[0]).toEqual({ bot: 'A', opponent: 'B', wins: 20, draws: 8, losses: 12 });
});

it('shows a perfect and a zero score as provisional bounds', async () => {
  const { stdout } = await rate(PERFECT_SCORES);
  expect(stdout).toMatch(/^1 +A +\+535\? +at least \+260 +99\.7%\? +30 +0 +0$/m);
  expect(stdout).toMatch(/^2 +B +\+28 +-131 to \+186 /m);
  expect(stdout).toMatch(/^4 +D +-535\? +at most -260 /m);
});

it('ranks, centres and anchors groups that never met apart', async () => {
  const pool = [['X', 'Y', 10, 0, 30], ...WITH_DRAWS];
  const { stdout, stderr } = await rate(pool, '--prior-draws 0 --anchor A=1500');
  expect(stdout).toMatch(
    /Group 1\n#.*\n1 +A +\+1500 .*\n2 +B +\+1414 .*\n3 +C .*\n\nGroup 2\n#.*\n1 +Y +\+95 .*\n2 +X +-95 /,
  );
  expect(stderr).toContain('have not met');
  const { standings } = await documentOf(pool, '--anchor A=1500 --anchor Y=7');
  expect(standings[3]).toMatchObject({ bot: 'Y', elo: 7, group: 1 });
});

// B's rating and its standard error, from Newton's method on the one or two unknowns alone.
it.each([
  ['--prior-draws 0', [2655.20421, 42.52367]],
  ['--prior-draws 0 --seat-advantage', [2655.31927, 42.9915]],
])('keeps several anchors, and fits the rest to them, with %s', async (flags, [elo, error]) => {
  const { standings } = await documentOf(WITH_DRAWS, `${flags} --anchor A=2800 --anchor C=2500`);
  expect(standings).toMatchObject([
    { bot: 'A', elo: 2800, eloLow: 2800, eloHigh: 2800 },
    { bot: 'B', elo: expect.closeTo(elo, 3), eloHigh: expect.closeTo(elo + 1.959964 * error, 3) },
    { bot: 'C', elo: 2500, eloLow: 2500, eloHigh: 2500 },
  ]);
});

it('rates a bot that beats one anchor and loses to another, without a prior', async () => {
  const pool = [
    ['A', 'B', 9, 0, 0],
    ['B', 'C', 9, 0, 0],
  ];
  const { standings } = await documentOf(pool, '--prior-draws 0 --anchor A=400 --anchor C=0');
  expect(standings.map(({ elo }) => elo)).toEqual([400, 200, 0]);
});

describe('a file in PGN', () => {
  const game = (white, black, result, mark = result) =>
    `[Event "x"]\r\n[White "${white}"]\r\n[Black "${black}"]\r\n[Result "${result}"]\r\n\r\n1. e4 {0-1} e5 (1... c5 1-0) ${mark}\r\n\r\n`;
  const rateText = (text) =>
    ludus('rate games.pgn --json', { cwd: tempFolder({ 'games.pgn': text }) });

  it('is rated as the same results in CSV are, but for unfinished games', async () => {
    const games = WITH_DRAWS.flatMap(([white, black, ...counts]) =>
      ['1-0', '1/2-1/2', '0-1'].map((result, at) => game(white, black, result).repeat(counts[at])),
    );
    const { stdout, stderr } = await rateText(
      `\ufeffOur league\r\n${games.join('')}${game('A', 'B', '*')}`,
    );
    expect(JSON.parse(stdout)).toEqual({ ...(await documentOf(WITH_DRAWS)), unfinished: 1 });
    expect(stderr).toContain('left out: 1 game with the result "*"');
  });

  it('is refused with the line of a game that has two results, or lacks a player', async () => {
    const { status, stderr } = await rateText(game('A', 'B', '1-0', '0-1') + game('A', '?', '1-0'));
    expect(status).toBe(2);
    expect(stderr).toMatch(
      /line 1: its tag has the result "1-0".*\n +line 8: it does not name both/,
    );
  });
});

it('does not fit an advantage that cannot be told from strength', async () => {
  const { stdout, stderr } = await rate(
    [['A', 'B', 3, 0, 1]],
    '--seat-advantage --prior-draws 0 --json',
  );
  expect(JSON.parse(stdout)).toMatchObject({
    sideAdvantage: null,
    standings: [{ elo: 95.4243 }, {}],
  });
  expect(stderr).toContain('cannot be told from strength');
});

it.each([
  [PERFECT_SCORES, '--prior-draws 0', '"B", "C", "D" took no point from "A"'],
  [
    [
      ['A', 'B', 0, 0, 1],
      ['B', 'C', 0, 1, 0],
    ],
    '--prior-draws 0',
    '"A" took no point from "B", "C"',
  ],
  [
    [
      ['A', 'B', 5, 0, 0],
      ['B', 'A', 3, 0, 2],
    ],
    '--prior-draws 0 --seat-advantage',
    'no result limits the advantage of the first seat',
  ],
  [WITH_DRAWS, '--anchor Z=0', 'no bot is named "Z"'],
  [WITH_DRAWS, '--anchor A=0 --anchor A=1', '"A" is given two ratings'],
  [WITH_DRAWS, '--csv --json', 'not both'],
  [[], '', 'a header, but no results'],
])('refuses what has no answer (%#)', async (pool, flags, message) => {
  await expect(rate(pool, flags)).rejects.toThrow(message);
});

it('refuses more bots than the limit', async () => {
  vi.stubEnv('LUDUS_MAX_BOTS', '2');
  await expect(rate(WITH_DRAWS)).rejects.toThrow('at most 2 bots (LUDUS_MAX_BOTS)');
});

it('warns of two spellings of one name', async () => {
  expect((await rate([['Ann', 'ann', 1, 0, 0]])).stderr).toContain(
    '"Ann" and "ann" are rated as two',
  );
});

it('reads standard input, and writes CSV in which a name stays text', () => {
  const bin = path.join(import.meta.dirname, '../../../../../bin/ludus.js');
  const input = csvOf([['=1+1', 'B', 1, 0, 0]]);
  const stdout = execFileSync(process.execPath, [bin, 'rate', '-', '--csv'], { input });
  expect(String(stdout)).toMatch(
    /^bot,elo,eloLow,eloHigh,wins,.*\n'=1\+1,91\.\d+,-\d.*,1,0,0,true,0\nB,-91\./,
  );
});

it('gives the ratings of a run from its list of matches', async () => {
  const cwd = tempFolder();
  const run = await ludusJson('run fruitbots builtin:random builtin:nearest --matches 10', { cwd });
  const folder = tempFolder({ 'all.csv': (await ludus('matches --csv', { cwd })).stdout });
  const { standings } = await ludusJson('rate all.csv', { cwd: folder });
  expect(standings).toMatchObject(
    run.standings.map(({ bot, elo, wins, draws }) => ({
      bot,
      elo: expect.closeTo(elo, 1),
      wins,
      draws,
    })),
  );
});

it('ends with status 2 for a file that is not there', async () => {
  expect(await ludus('rate nowhere.csv')).toMatchObject({
    status: 2,
    stderr: 'ludus: nowhere.csv: there is no such file\n',
  });
});
