import { IDLER } from '#test/arena.ts';
import { ludus, ludusJson } from '#test/command.ts';
import { tempFolder, writeFiles } from '#test/files.ts';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, it } from 'vitest';

/** Goes west for three turns. On wide boards it then crashes. */
const walker = (third) => `var turn = 0;
function make_move() {
  if (++turn === 1) trace('off we go \\x1b[2J');
  if (turn === 4 && WIDTH > 10) throw new Error('too wide');
  return turn < 3 ? WEST : turn === 3 ? ${third} : PASS;
}`;

const cwd = tempFolder({
  'mine.js': walker('WEST'),
  'edited/mine.js': walker('SOUTH'),
  'cured.js': walker('WEST').replace('WIDTH > 10', 'false'),
  'other.js': IDLER,
});
const here = { cwd };
let run;
let match;

beforeAll(async () => {
  run = await ludusJson('run fruitbots mine.js @cmd,x=builtin:nearest --matches 40', here);
  match = `${run.evaluation}-0-0-1`;
});

describe.concurrent('ludus matches', () => {
  it('lists every match of the latest evaluation, each seed from both seats', async ({
    expect,
  }) => {
    const { matches } = await ludusJson('matches', here);
    expect(matches).toHaveLength(40);
    expect(matches[1]).toMatchObject({
      id: match,
      seed: matches[0].seed,
      seats: [
        { bot: '@cmd,x', rank: 1, fault: null },
        { bot: 'mine', rank: 2, score: 0 },
      ],
    });
    expect((await ludus('matches --limit 3', here)).stdout.trim().split('\n')).toHaveLength(4);
  });

  it('filters to what the standings count', async ({ expect }) => {
    const [winner, mine] = run.standings;
    expect(mine.faults.crash).toBeGreaterThan(0);
    expect((await ludusJson('matches --faults', here)).matches).toHaveLength(mine.faults.crash);
    expect((await ludusJson('matches --lost-by mine', here)).matches).toHaveLength(mine.losses);
    expect((await ludusJson('matches --lost-by @cmd,x', here)).matches).toHaveLength(winner.losses);
    expect(await ludus('matches --lost-by nobody --json', here)).toMatchObject({
      status: 2,
      stdout: '',
    });
  });

  it('writes CSV in which a name is no formula', async ({ expect }) => {
    const rows = (await ludus('matches --csv', here)).stdout.split('\n');
    expect(rows[0]).toBe('id,seed,turns,bot_1,rank_1,score_1,fault_1,bot_2,rank_2,score_2,fault_2');
    expect(rows[2]).toMatch(new RegExp(`^${match},\\d+,\\d+,"'@cmd,x",1,`));
  });
});

describe.concurrent('ludus replay', () => {
  it('draws the match, and shows the log only on request and only as text', async ({ expect }) => {
    const { stdout } = await ludus(`replay ${match}`, here);
    expect(stdout).toContain('A = @cmd,x, B = mine');
    expect(stdout).toMatch(/^ +3 +A \w+ +[\d.]+ ms +B WEST/m);
    expect(stdout).toMatch(/AB .*\n[^]*board \d+/);
    expect(stdout).not.toContain('off we go');
    expect((await ludus(`replay ${match} --log`, here)).stdout).toContain(
      'B| off we go \\u001b[2J',
    );
  });

  it('verifies a match from the stored code', async ({ expect }) => {
    expect(await ludus(`replay ${match} --verify`, here)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('verifies'),
    });
  });

  it('ends with status 1 for a match that plays differently, and blames no edit', async ({
    expect,
  }) => {
    const clock = 'function make_move() { return 1 + (Date.now() % 4); }';
    const options = {
      cwd: tempFolder({ 'clock.js': clock, 'edited/clock.js': `${clock} // tidied` }),
    };
    const { evaluation } = await ludusJson(
      'run fruitbots clock.js builtin:random --matches 2 --clock-scale 1000000',
      options,
    );
    expect(await ludus(`replay ${evaluation}-0-0-0 --verify`, options)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('does not verify'),
    });
    const playWith = async (bot) =>
      (await ludus(`replay ${evaluation}-0-0-0 --with ${bot}`, options)).stdout;
    expect(await playWith('clock.js')).toContain('differs. This is the stored code, unchanged');
    expect(await playWith('edited/clock.js')).toContain('the edit may not be the cause');
  });

  it('shows the first move that edited code changes', async ({ expect }) => {
    const { status, stdout } = await ludus(`replay ${match} --with edited/mine.js`, here);
    expect(status).toBe(0);
    expect(stdout).toContain('played again, it differs\n');
    expect(stdout).toContain('The first move that differs is on turn 3');
    expect(stdout).toContain('mine (B) played WEST, and now plays SOUTH');
  });

  it('names only the bot whose fault the edit has cured', async ({ expect }) => {
    const [{ id }] = (await ludusJson('matches --faults', here)).matches;
    const { stdout } = await ludus(`replay ${id} --with mine=cured.js`, here);
    expect(stdout.match(/.* now plays .*/g)).toEqual([
      'mine (A) played a fault (crash), and now plays PASS',
    ]);
  });

  it('asks whose seat code of another name takes', async ({ expect }) => {
    expect(await ludus(`replay ${match} --with other.js`, here)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--with mine=other.js'),
    });
    expect(await ludusJson(`replay ${match} --with mine=other.js`, here)).toMatchObject({
      same: false,
      firstDifference: 1,
      repeatable: true,
    });
  });
});

describe.concurrent('ludus evaluations', () => {
  it('shows what the run showed, and deletes only what it is told to', async ({ expect }) => {
    const options = { cwd, env: { LUDUS_DATA: 'elsewhere' } };
    const [first, second] = [
      await ludusJson('run fruitbots builtin:random builtin:nearest --matches 2 --jobs 1', options),
      await ludusJson('run fruitbots builtin:random builtin:nearest --matches 2 --jobs 1', options),
    ];
    expect(await ludusJson(`evaluations show ${first.evaluation}`, options)).toEqual(first);
    await ludusJson(`evaluations delete ${first.evaluation}`, options);
    expect((await ludusJson('evaluations', options)).evaluations).toMatchObject([
      { id: second.evaluation },
    ]);
    expect((await ludusJson('evaluations list --data .ludus', options)).evaluations).toMatchObject([
      { id: run.evaluation },
    ]);
  });
});

describe.concurrent('ludus bots', () => {
  it('adds a version only for new content, and exports any of them', async ({ expect }) => {
    const options = { cwd: tempFolder() };
    for (const source of [IDLER, IDLER, `// better\r\n${IDLER}`]) {
      writeFiles(options.cwd, { 'team/mybot.js': source });
      await ludusJson('bots add fruitbots team', options);
    }
    expect((await ludusJson('bots', options)).bots).toMatchObject([
      { name: 'team', version: 1 },
      { name: 'team', version: 2 },
    ]);
    await ludusJson('bots export fruitbots team@1 out', options);
    expect(readFileSync(path.join(options.cwd, 'out', 'mybot.js'), 'utf8')).toBe(IDLER);
    expect(await ludus('bots export fruitbots team out', options)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('not empty'),
    });
  });

  it('checks a bot with one match, and stores nothing', async ({ expect }) => {
    const options = {
      cwd: tempFolder({ 'typed.ts': 'const make_move = (): number => { throw 1; };' }),
    };
    expect(await ludusJson('bots check fruitbots typed.ts', options)).toMatchObject({
      language: 'typescript',
      runner: 'isolate',
      match: { seats: [{ fault: { kind: 'crash' } }, { rank: 1 }] },
    });
    expect(existsSync(path.join(options.cwd, '.ludus'))).toBe(false);
  });
});

it.concurrent('ludus games describes a game', async ({ expect }) => {
  expect((await ludus('games')).stdout).toMatch(/^fruitbots /);
  expect((await ludus('games Fruitbots')).stdout).toMatch(/board[^]*make_move[^]*builtin:planner/);
});

it.concurrent('ludus doctor tries each part, and names the one that fails', async ({ expect }) => {
  const env = { LUDUS_SANDBOX: 'none' };
  expect(
    (await ludusJson('doctor', { env })).checks.filter(({ status }) => status === 'failed'),
  ).toEqual([]);
  const broken = await ludus('doctor', {
    env,
    cwd: tempFolder({ '.ludus/ludus.db': 'not a database'.repeat(100) }),
  });
  expect(broken).toMatchObject({
    status: 4,
    stdout: expect.stringMatching(/^store +failed +cannot open SQLite/m),
  });
});

it.concurrent('ludus doctor finds damage in a store that still opens', async ({ expect }) => {
  const options = { cwd: tempFolder({ 'findme.js': IDLER }), env: { LUDUS_SANDBOX: 'none' } };
  await ludusJson('run fruitbots findme.js --matches 2', options);

  // One letter of one copy, so that the table of bots and its index disagree.
  const file = path.join(options.cwd, '.ludus/ludus.db');
  const bytes = readFileSync(file);
  bytes.write('F', bytes.indexOf('fruitbotsfindme'));
  writeFileSync(file, bytes);
  // The log still has a sound copy of that page.
  rmSync(`${file}-wal`, { force: true });
  expect(await ludus('doctor', options)).toMatchObject({
    status: 4,
    stdout: expect.stringMatching(/^store +failed +SQLite at .* is damaged \(.*index/m),
  });
});

it("leaves nothing of a deleted bot in the store's files", async ({ expect }) => {
  const cwd = tempFolder({ 'gone.js': 'function make_move() { throw "a secret plan"; }' });
  const holdsIt = () =>
    ['ludus.db', 'ludus.db-wal']
      .map((name) => path.join(cwd, '.ludus', name))
      .some((file) => existsSync(file) && readFileSync(file).includes('a secret plan'));
  await ludusJson('run fruitbots gone.js --matches 60', { cwd });
  expect(holdsIt()).toBe(true);
  await ludusJson('bots delete fruitbots gone', { cwd });
  expect(holdsIt()).toBe(false);
});
