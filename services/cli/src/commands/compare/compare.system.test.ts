import { freshPostgres, freshRedis, hasPostgres, hasRedis } from '#test/backends.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder, writeFiles } from '#test/files.ts';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'vitest';

const QUICK = '--elo1 150';
const STRONGER = `compare fruitbots builtin:nearest builtin:random ${QUICK}`;
const NORTH = 'function make_move() { return NORTH; }';

describe.concurrent('ludus compare', () => {
  it('gives one verdict with 1 job, with 8 and on a cluster, and sprt agrees', async ({
    expect,
    onTestFinished,
  }) => {
    const command = `compare fruitbots builtin:planner builtin:nearest ${QUICK}`;
    const figuresOf = async (flags) => {
      const { verdict, matches, counts, llr, elo, digest } = await ludusJson(`${command} ${flags}`);
      return { verdict, matches, counts, llr, elo, digest };
    };
    const alone = await figuresOf('--jobs 1');
    expect(alone.verdict).toBe('stronger');
    expect(await figuresOf('--jobs 8')).toEqual(alone);
    const { counts, llr, matches } = alone;
    expect(await ludusJson(`sprt ${counts.join(' ')} ${QUICK}`)).toMatchObject({
      decision: 'H1',
      llr,
      matches,
    });

    const env = { LUDUS_SANDBOX: 'none' };
    if (hasRedis && hasPostgres)
      Object.assign(env, {
        LUDUS_REDIS_URL: await freshRedis(),
        LUDUS_DATABASE_URL: await freshPostgres(),
      });
    const server = await startService('serve --jobs 2', { env });
    onTestFinished(() => server.stop('SIGKILL'));
    expect(await figuresOf(`--server ${server.url}`)).toEqual(alone);
  });

  it('takes the version before as the baseline, and says no with status 1', async ({ expect }) => {
    const cwd = tempFolder();
    await ludus('bots export fruitbots builtin:nearest mine', { cwd });
    expect(await ludus('compare fruitbots mine', { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"mine" has no earlier version'),
    });
    writeFiles(cwd, { 'mine/nearest.js': NORTH });
    const direct = await ludus(`compare fruitbots mine ${QUICK}`, { cwd });
    expect(direct).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('mine is not stronger than mine@1'),
    });

    const { stdout } = await ludus(`compare fruitbots mine --against builtin:random ${QUICK}`, {
      cwd,
    });
    const [, replay] = /^random +\d+ +[12] +ludus (replay \S+)$/m.exec(stdout);
    const { seats } = (await ludusJson(replay, { cwd })).match;
    expect(seats.find(({ bot }) => bot === 'mine').rank).toBe(2);
  });

  it('passes over a version that was rejected, and asks about one that comes back', async ({
    expect,
  }) => {
    const cwd = tempFolder();
    await ludus('bots export fruitbots builtin:nearest mine', { cwd });
    const good = readFileSync(path.join(cwd, 'mine/nearest.js'), 'utf8');
    const compareAs = (source, rest = '') => {
      writeFiles(cwd, { 'mine/nearest.js': source });
      return ludus(`compare fruitbots mine ${rest}${QUICK}`, { cwd });
    };
    await compareAs(good);
    const rejection = JSON.parse((await compareAs(NORTH, '--json ')).stdout);
    expect(rejection).toMatchObject({ verdict: 'not-stronger', baseline: 'mine@1', rejected: [] });

    const undone = await compareAs(`${good}\n// as before`);
    expect(undone.status).toBe(1);
    expect(undone.stdout).toContain(
      `The baseline is mine@1, the newest earlier version that was not rejected. Found not stronger: version 2 in ${rejection.evaluation}.`,
    );
    expect(await compareAs(good)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/mine@4 has the same content as mine@1.*name a baseline/),
    });
    expect((await compareAs(good, 'mine@2 ')).status).toBe(0);
  });

  it('says how few samples were different, and is inconclusive at its limit', async ({
    expect,
  }) => {
    const cwd = tempFolder();
    const command =
      'compare fruitbots builtin:planner builtin:nearest --set board=7 --max-matches 9';
    const { status, stdout } = await ludus(command, { cwd });
    expect([status, stdout]).toEqual([3, expect.stringContaining('Different samples: 1\n')]);
    expect(JSON.parse((await ludus(`${command} --json`, { cwd })).stdout)).toMatchObject({
      verdict: 'inconclusive',
      matches: 10,
      copies: 8,
      distinct: 1,
      provisional: true,
    });
  });

  it('scores poker by the sign of a deal, and a table by its pairs', async ({ expect }) => {
    const countsOf = async (command) =>
      JSON.parse(
        (await ludus(`compare ${command} builtin:random builtin:random --max-matches 6 --json`))
          .stdout,
      ).counts;
    expect(await countsOf('poker --set hands=2')).toEqual([0, 3, 0]);
    expect(await countsOf('uno --seats 3')).toEqual([0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0]);
  });

  it('claims no interval for samples that all have one result', async ({ expect }) => {
    expect((await ludus('sprt 0 0 2 0 0')).stdout).toMatch(/\(95%: -\)\n.*\nnElo +-\nLOS +-\n/);
  });

  it.for([
    ['0 0 0 1 0', /Elo +\+190\.8\?.*\nScore +75\.0%/],
    ['1 0 0 0 0', /Score +0\.0%/],
    ['0 0 1 0 0', /LLR +0\.00,/],
  ])('prints the true figures of the counts %s', async ([counts, figures], { expect }) => {
    expect((await ludus(`sprt ${counts}`)).stdout).toMatch(figures);
  });

  it.for([
    [`${STRONGER} --elo0 200`, 'elo0 must be less than elo1'],
    [`${STRONGER} --alpha 0.6 --beta 0.4`, 'add up to less than 1'],
    ['sprt 1 2 3 4', 'give 3 counts of games or 5 of pairs'],
    ['sprt 1 2.5 3', '"2.5" is not'],
    ['sprt 1,200 300 900 40', 'plain digits'],
    ['sprt 0 0 0', 'all 0'],
  ])('refuses %s', async ([command, message], { expect }) => {
    expect(await ludus(command)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
