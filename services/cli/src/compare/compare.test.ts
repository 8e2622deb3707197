import { freshPostgres, freshRedis, hasPostgres, hasRedis } from '#test/backends.ts';
import { ludus, ludusJson, startService } from '#test/command.ts';
import { tempFolder, writeFiles } from '#test/files.ts';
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

  it('warns of copies, and is inconclusive at its limit', async ({ expect }) => {
    const { status, stdout, stderr } = await ludus(
      'compare fruitbots builtin:planner builtin:nearest --set board=7 --max-matches 9 --json',
    );
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: 'inconclusive',
      matches: 10,
      copies: 8,
      provisional: true,
    });
    expect([status, stderr]).toEqual([
      3,
      expect.stringContaining('8 of the 10 matches are copies'),
    ]);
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
