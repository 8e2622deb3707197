import { ludus, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { Verdict } from '@ludus/contracts';
import { Ludus } from '@ludus/ludus';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { folderNames } from '../../../../../libs/ludus/src/evaluations/feedback-files.ts';
import { Intake } from '../../../../../libs/ludus/src/evaluations/intake.ts';
import { conditionsInSets } from '../../../../../libs/ludus/src/games/conditions.ts';
import { parsePassMark, setMore } from './index.ts';

const CLASS = {
  'boss.js': 'function make_move() { trace("boss log"); return PASS; }',
  'shaky.js':
    'const off = Math.random() < 0.7; function make_move() { if (off) throw new Error("boss plan"); return PASS; }',
  'class/ada/bot.yaml': 'name: grace',
  'class/ada/bot.js': `function make_move() {
    trace("ada log \\x1b[2J");
    const [board, x, y] = [get_board(), get_my_x(), get_my_y()];
    if (board[x][y] > 0) return TAKE;
    const column = board.findIndex((cells) => cells.some((cell) => cell > 0));
    if (column !== x) return column < x ? WEST : EAST;
    return board[x].findIndex((cell) => cell > 0) < y ? NORTH : SOUTH;
  }`,
  'class/=cmd().js': 'function make_move() { throw new Error("own slip"); }',
  'class/boss.js': 'function make_move( { // half done',
  'class/late.js': '// make_move is coming',
};
const JUDGE = 'judge fruitbots --each class --against boss.js shaky.js --set size=small,medium';

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).sort();
  return Object.fromEntries(
    names
      .filter((name) => statSync(path.join(folder, name)).isFile())
      .map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]),
  );
}

describe('ludus judge', () => {
  let cwd;
  let local;
  let document;
  beforeAll(async () => {
    cwd = tempFolder(CLASS);
    local = await ludus(`${JUDGE} --json --feedback out`, { cwd });
    document = JSON.parse(local.stdout);
  });

  it('judges a class in which some cannot play, each under the name of its entry', () => {
    expect(local.status).toBe(1);
    expect(local.stderr).toMatch(/the opponent "shaky" had a fault/);
    expect(document).toMatchObject({ passed: 1, failed: 3, matches: 40, planned: 40 });
    expect(document.verdicts).toMatchObject([
      {
        bot: '=cmd()',
        reason: expect.stringContaining('won 0 of 5 against boss (opponent) with size=small'),
      },
      { bot: 'ada', verdict: 'pass', reason: '' },
      { bot: 'boss', reason: expect.stringContaining('syntax error in boss.js') },
      { bot: 'late', reason: expect.stringContaining('make_move') },
    ]);
    for (const { reason, ...verdict } of document.verdicts)
      expect(Verdict.parse({ reason, ...verdict })).toEqual(verdict);
  });

  it("gives each student their own files, with nothing of another's or an opponent's", () => {
    const out = path.join(cwd, 'out');
    expect(readdirSync(out).sort()).toEqual(['_cmd__', 'ada', 'boss', 'late']);
    const ada = filesIn(path.join(out, 'ada'));
    expect(Object.keys(ada)).toHaveLength(21);
    expect(ada['games/shaky with size_medium/5-win.txt']).toContain('A| ada log \\u001b[2J');
    expect(Object.values(ada).join()).toMatch(/shaky: crash/);
    expect(Object.values(ada).join()).not.toMatch(/boss log|boss plan|Math.random|own slip|cmd/);
    expect(filesIn(path.join(out, '_cmd__'))['faults.txt']).toContain('own slip');
    expect(filesIn(path.join(out, 'boss'))['build.txt']).toContain('half done');
  });

  it('verifies a replay under the options of its own set', async () => {
    const { pairing } = document.verdicts[1].series.find(({ set }) => set === 'size=medium');
    const { status, stdout } = await ludus(
      `replay ${document.evaluation}-${pairing}-2-0 --verify`,
      { cwd },
    );
    expect([status, stdout]).toEqual([0, expect.stringContaining('verifies')]);
  });

  it("gives the same on a server, as CSV, and keeps a build's words from those without the token", async () => {
    const { url } = await startService('serve --jobs 1', { env: { LUDUS_ADMIN_TOKEN: 'secret' } });
    const env = { LUDUS_TOKEN: 'secret' };
    const { status, stdout } = await ludus(`${JUDGE} --csv --server ${url}`, { cwd, env });
    const [header, ...rows] = stdout.trimEnd().split('\n');
    expect(status).toBe(1);
    expect(header).toMatch(/^bot,verdict,wins against boss \(opponent\) with size=small,/);
    expect(rows.map((row) => row.split(',').slice(0, 6).join())).toEqual(
      document.verdicts.map(({ bot, verdict, series }) =>
        [bot.replace(/^=/, "'="), verdict, ...[0, 1, 2, 3].map((at) => series[at]?.wins)].join(),
      ),
    );

    const call = async (route, init) =>
      (await fetch(`${url}/api/v1/evaluations${route}`, init)).json();
    const [{ id }] = (await call('')).items;
    const { items } = await call(`/${id}/verdicts`);
    expect(items.map(({ verdict }) => verdict)).toEqual(['fail', 'pass', 'fail', 'fail']);
    expect(JSON.stringify([items, await call(`/${id}`)])).not.toMatch(
      /half done|own slip|make_move/,
    );

    const rejected = await call('/judge', {
      method: 'POST',
      headers: { authorization: 'Bearer secret', 'content-type': 'application/json' },
      body: JSON.stringify({
        game: 'fruitbots',
        bots: ['boss'],
        against: ['submissions/late'],
        need: document.need,
      }),
    });
    await expect.poll(() => call(`/${rejected.id}/progress`)).toMatchObject({ status: 'rejected' });
    const answers = await Promise.all(
      ['', `/${rejected.id}`, `/${rejected.id}/progress`].map((route) => call(route)),
    );
    expect(JSON.stringify(answers)).not.toContain('make_move');
  });

  it('ends with 3 when time runs out, and with 0 when the rest has been played and passed', async () => {
    const options = { cwd: tempFolder() };
    const first = await ludus(
      'judge fruitbots builtin:nearest --against builtin:random --need 1/1 --max-time 1ms',
      options,
    );
    expect([first.status, first.stdout]).toEqual([
      3,
      expect.stringMatching(/nearest +undecided +0\? +played 0 of 1.*\n.*wins\. \? not decided\n/),
    ]);
    const second = await ludus('evaluations resume', options);
    expect([second.status, second.stdout]).toEqual([
      0,
      expect.stringMatching(/nearest +pass +1\nThe figures are wins\.\n/),
    ]);
  });

  it('stops with a message, and fails nobody, where it cannot run a bot', async () => {
    const { status, stdout, stderr } = await ludus(
      'judge connect4 ada.c --against builtin:random --bot ada.runner=docker --sandbox none',
      { cwd: tempFolder({ 'ada.c': 'int main(void) {}' }) },
    );
    expect([status, stdout]).toEqual([4, '']);
    expect(stderr).toMatch(/cannot run the bot "ada".*evaluations resume/s);
  });

  it('refuses to mix feedback with other files, before anything is played', async () => {
    const { status, stderr } = await ludus(`${JUDGE} --feedback class --data unused`, { cwd });
    expect([status, stderr]).toEqual([
      2,
      'ludus: cannot write feedback to class: it is not empty\n',
    ]);
    expect(readdirSync(cwd)).not.toContain('unused');
  });
});

describe("the judge's arguments", () => {
  const setsOf = (...set) =>
    conditionsInSets(bundledGame('fruitbots'), {
      set: set.reduce((all, text) => setMore(text, all), {}),
    }).request;

  it('multiplies the lists of --set, however they are typed', () => {
    const { options, sets } = setsOf('size=small, large,', 'window=true', 'board=1', 'Board=2,1');
    expect(options).toEqual({ window: 'true' });
    expect(sets.map(({ label }) => label)).toEqual([
      'size=small board=1',
      'size=small board=2',
      'size=large board=1',
      'size=large board=2',
    ]);
  });

  it('refuses a bad value in any set, and too many sets', () => {
    expect(() => setsOf('size=small,huge')).toThrow('not "huge"');
    expect(() => setsOf(`board=${[...Array(101).keys()].join()}`)).toThrow('at most 100');
  });

  it('reads a pass mark, and refuses one that cannot be met or missed', () => {
    expect(['3/5', ' 3 of 5'].map(parsePassMark)).toEqual(Array(2).fill({ wins: 3, games: 5 }));
    for (const text of ['6/5', '0/5', '3', '0.6', '3/5/7'])
      expect(() => parsePassMark(text)).toThrow('WINS/GAMES');
  });

  it('takes a class in order of name, and lets no student choose a sandbox', async () => {
    const main = 'int main(void) {}';
    const folder = tempFolder({
      's10.c': main,
      's9/bot.c': main,
      's9/bot.yaml': 'runner: docker',
      'S11.c': main,
    });
    const workspace = new Ludus({ data: tempFolder() });
    const fields = { bots: [], each: [folder], botSettings: { s10: { name: 's8' } } };
    const api = await workspace.api('write');
    const { bots } = await new Intake(workspace, bundledGame('connect4'), fields).upload([]);
    expect(bots.map(({ name }) => name)).toEqual(['s8', 's9', 'S11']);
    expect((await api.findBot('connect4', 'submissions/s9')).manifest.runner).toBe('process');
    await workspace.close();
  });

  it('gives every student a folder of their own inside the feedback folder', () => {
    const long = 'é'.repeat(99);
    const names = folderNames(['a/b', 'a_b', 'Ada', 'ada', '..', '-rf', `${long}1`, `${long}2`]);
    expect(Object.fromEntries(names)).toEqual({
      'a/b': 'a_b-2',
      a_b: 'a_b',
      Ada: 'Ada',
      ada: 'ada-2',
      '..': '__',
      '-rf': '_rf',
      [`${long}1`]: 'é'.repeat(55),
      [`${long}2`]: `${'é'.repeat(55)}-2`,
    });
  });
});
