import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { serveRows } from '#test/http-bots.ts';
import { isolateScript } from '#test/processes.ts';
import path from 'node:path';
import { expect, it } from 'vitest';

const EXAMPLES = path.join(import.meta.dirname, '../../../../../examples');
const REFUSED = {
  status: 2,
  stdout: '',
  stderr: expect.stringMatching(/opponent ".*" cannot play/),
};

const filler = (name, eachMove, settings = '') => ({
  [`${name}/bot.yaml`]: `runner: isolate\n${settings}`,
  [`${name}/bot.js`]: isolateScript(eachMove),
});

const judge = (files, more = '') =>
  ludus(`judge connect4 builtin:lookahead --against boss --need 1/2 --csv ${more}`.trim(), {
    cwd: tempFolder(files),
  });

it('refuses an opponent that crashes in every match, here and on a server', async () => {
  const files = filler('boss', 'if (turn === 3) null.oops');
  expect(await judge(files)).toMatchObject(REFUSED);

  const { url } = await startService('serve --jobs 1');
  expect(await judge(files, `--server ${url}`)).toMatchObject(REFUSED);
  const { evaluations } = await ludusJson(`evaluations list --server ${url}`);
  expect(evaluations).toMatchObject([{ status: 'rejected', played: 0 }]);
});

it('refuses one that cannot play with one of the sets of options', async () => {
  const cwd = tempFolder({
    'boss.js': 'function make_move() { return WIDTH > 9 ? null.x : PASS; }',
  });
  const { status, stderr } = await ludus(
    'judge fruitbots builtin:nearest --against boss.js --set size=small,large',
    { cwd },
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot play with size=large')]);
});

it('tries a one-sided opponent on its own side', async () => {
  const failsAs = (opener) => `if (turn === 1 && (line == 0) === ${opener}) null.oops`;
  expect((await judge(filler('boss', failsAs(true), 'seats: 2'), '--need 1/1')).status).toBe(0);
  expect(await judge(filler('boss', failsAs(false), 'seats: 2'), '--need 1/1')).toMatchObject(
    REFUSED,
  );
});

it('refuses one that can play only one of the seats that it would take', async () => {
  const { status, stderr } = await judge(filler('boss', 'if (turn === 1 && line > 0) null.oops'));
  expect([status, stderr]).toEqual([2, expect.stringContaining('cannot play in seat 2')]);
});

it('lets the faults stand that a student provokes, even in every game', async () => {
  const cwd = tempFolder({
    ...filler('sly', 'column = 9'),
    ...filler('boss', 'if (heights[9] === 3 && turn <= 4) null.oops'),
  });
  const { status, stderr } = await ludus('judge connect4 sly --against boss --need 5/5', { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining('had a fault in 5 matches')]);
});

it('refuses a service that answers only with errors', async () => {
  const { url } = await serveRows((response) => response.writeHead(500).end());
  expect(await ludus(`judge hive builtin:random --against ${url}`)).toMatchObject(REFUSED);
});

it("tries an opponent in a user's game", async () => {
  const cwd = tempFolder({ 'boss.js': 'function act() { null.oops; }' });
  const command = `judge ${EXAMPLES}/rock-paper-scissors builtin:random --need 1/1 --against`;
  expect(await ludus(`${command} boss.js`, { cwd })).toMatchObject(REFUSED);
  expect((await ludus(`${command} builtin:random`, { cwd })).stdout).toMatch(
    /\d passed, \d failed/,
  );
});
