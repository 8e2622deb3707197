import { IDLER } from '#test/arena.ts';
import { hostsOf, ludus, ludusJson, start, stillRunning } from '#test/command.ts';
import { tempFolder, writeFiles } from '#test/files.ts';
import { Store } from '@ludus/store';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'vitest';

const PAIR = 'run fruitbots builtin:random builtin:nearest';
const CRASHER = 'function make_move() {\n  return board.length;\n}';
const namesIn = ({ standings }) => standings.map(({ bot }) => bot).sort();

/** Starts a command, and returns once it has stored a result. */
async function startPlaying({ expect, onTestFinished }, command) {
  const cwd = tempFolder();
  const store = await Store.open({ dataFolder: path.join(cwd, '.ludus') });
  onTestFinished(() => store.close());
  const played = async () => (await store.evaluations.list({ limit: 1 })).items[0]?.played ?? 0;
  const running = start(command, { cwd });
  await expect.poll(played).toBeGreaterThan(0);
  return { cwd, running, played };
}

describe.concurrent('ludus run', () => {
  it('ranks the built-in bots, and prints the documented JSON', async ({ expect }) => {
    const run = await ludusJson('run fruitbots --matches 120');
    expect(run).toMatchObject({
      evaluation: expect.any(String),
      game: 'fruitbots',
      seed: 1,
      matches: 120,
      reused: 0,
    });
    expect(run.standings.map(({ bot }) => bot)).toEqual(['planner', 'nearest', 'random']);
    expect(run.standings.reduce((sum, { elo }) => sum + elo, 0)).toBeCloseTo(0, 1);
    for (const { elo, eloLow, eloHigh, wins, draws, losses, faults } of run.standings) {
      expect([eloLow < elo, elo < eloHigh, wins + draws + losses]).toEqual([true, true, 80]);
      expect(faults).toEqual({ timeout: 0, memory: 0, crash: 0, illegal: 0 });
    }
  });

  it('gives one digest for one seed, on any number of jobs and under any names', async ({
    expect,
  }) => {
    const { digest } = await ludusJson(`${PAIR} --matches 200 --jobs 1`);
    // Stored matches are recomputed from their seeds, so a change here needs a new rules version.
    expect(digest).toBe('cdc8ad1244116688c680a0a720923c73469288a31068c1fa8654e63df64efeaf');
    expect(
      (await ludusJson('run fruitbots z=builtin:random a=builtin:nearest --matches 200 --jobs 3'))
        .digest,
    ).toBe(digest);
    const digestOf = async (seed) =>
      (await ludusJson(`${PAIR} --matches 2 --jobs 1 --seed ${seed}`)).digest;
    expect(await digestOf(2)).not.toBe(await digestOf(1));
  });

  it('shows standings, a cross-table and the first fault, with progress on stderr', async ({
    expect,
  }) => {
    const cwd = tempFolder({ 'mine.js': CRASHER });
    const { status, stdout, stderr } = await ludus('run fruitbots mine.js --matches 24', { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(/^4 +mine +-\d+\? +at most [-+]?\d+ +0 +0 +12 +12 crash$/m);
    expect(stdout).toMatch(/^4 +mine +0-0-4 +0-0-4 +0-0-4 +-$/m);
    expect(stdout).toContain(
      'mine: crash on turn 1: ReferenceError: board is not defined\n  mine.js:2  return board.length;',
    );
    expect(stderr).toMatch(/24\/24 matches +[\d,.]+\/s/);
    expect((await ludus(/ludus (replay .*)/.exec(stdout)[1], { cwd })).stdout).toContain(
      'board is not defined',
    );
  });

  it('tells clashing names apart, and takes names and settings from every source', async ({
    expect,
  }) => {
    const cwd = tempFolder({
      'old/bot.js': IDLER,
      'new/bot.js': IDLER,
      'random.js': IDLER,
      'team/bot.yaml': 'name: Rocket',
      'team/mybot.js': IDLER,
      'parts/a.js': 'var step = STEP; function make_move() { return step; }',
      'parts/b.js': 'var STEP = PASS;',
    });
    const run = await ludusJson(
      'run fruitbots old/bot.js new/bot.js random.js builtin:random team parts --bot parts.files=b.js,a.js --matches 2',
      { cwd },
    );
    expect(namesIn(run)).toEqual([
      'Rocket',
      'builtin:random',
      'new/bot',
      'old/bot',
      'parts',
      'random',
    ]);
    expect(run.standings.filter(({ firstFault }) => firstFault)).toEqual([]);
  });

  it('plays a bot against its previous version', async ({ expect }) => {
    const cwd = tempFolder({ 'mine.js': CRASHER });
    await ludusJson('run fruitbots mine.js mine.js --matches 2 --jobs 1', { cwd });
    writeFiles(cwd, { 'mine.js': IDLER });
    const { standings } = await ludusJson(
      'run fruitbots mine.js mine@previous --matches 4 --jobs 1',
      {
        cwd,
      },
    );
    expect(standings).toMatchObject([
      { bot: 'mine', wins: 4 },
      { bot: 'mine@1', faults: { crash: 4 } },
    ]);
  });

  it('says how few different samples there were', async ({ expect }) => {
    const { stdout } = await ludus(
      'run fruitbots builtin:nearest builtin:planner --set board=1 --matches 20',
    );
    expect(stdout).toContain('Different samples: 1 for each');
  });

  it('never loads NestJS, BullMQ or the PostgreSQL driver', async ({ expect }) => {
    const { stderr } = await ludus(`${PAIR} --matches 2 --jobs 1`, { env: { NODE_DEBUG: 'esm' } });
    expect(stderr).toContain('node_modules/libsql/');
    expect(stderr).not.toMatch(/node_modules\/(@nestjs|bullmq|pg)\//);
  });

  it('starts isolate hosts that hold no schemas, which would slow each start', ({ expect }) => {
    const host = readFileSync('dist/isolate-host.js', 'utf8');
    expect(host).toContain('// libs/games/');
    expect(host.includes('// node_modules/zod/')).toBe(false);
  });

  it('lets several commands create and share one store', async ({ expect }) => {
    const cwd = tempFolder();
    const runs = await Promise.all(
      [1, 2, 3].map(() => ludusJson(`${PAIR} --matches 20 --jobs 1`, { cwd })),
    );
    expect(new Set(runs.map(({ digest }) => digest)).size).toBe(1);
    expect((await ludusJson('evaluations', { cwd })).evaluations).toMatchObject(
      new Array(3).fill({ status: 'finished', played: 20 }),
    );
  });
});

describe.concurrent('stopping early', () => {
  /** Enough to be still under way when a test has seen the first results. */
  const MATCHES = 600;
  const LONG = `${PAIR} --matches ${MATCHES} --jobs 1`;
  let whole;
  const wholeRun = () => (whole ??= ludusJson(LONG));

  it('on Ctrl-C shows the standings so far, and resumes to the same end', async (context) => {
    const { expect } = context;
    const { cwd, running } = await startPlaying(context, `${LONG} --json`);
    const hosts = hostsOf(running.pid);
    const { status, stdout, stderr } = await running.stop('SIGINT');
    const partial = JSON.parse(stdout);
    expect([status, partial.status, partial.standings.length]).toEqual([130, 'cancelled', 2]);
    expect(partial.matches).toBeLessThan(MATCHES);
    expect(stderr).toContain(`ludus evaluations resume ${partial.evaluation}`);
    expect([hosts.length, stillRunning(hosts)]).toEqual([1, []]);

    const { digest, standings } = await wholeRun();
    expect(await ludusJson(`evaluations resume ${partial.evaluation}`, { cwd })).toMatchObject({
      matches: MATCHES,
      digest,
      standings,
    });
  });

  it('by SIGKILL loses nothing that was stored', async (context) => {
    const { expect } = context;
    const { cwd, running, played } = await startPlaying(context, LONG);
    await running.stop('SIGKILL');
    expect(await played()).toBeLessThan(MATCHES);
    expect((await ludusJson('evaluations resume', { cwd })).digest).toBe((await wholeRun()).digest);
  });

  it('by SIGKILL leaves no host behind, even one that a bot has hung', async ({ expect }) => {
    const cwd = tempFolder({
      'hang.js':
        'var turn = 0; function make_move() { if (turn++) [].indexOf.call({ length: 2 ** 52 }, 1); return 6; }',
    });
    const running = start('run fruitbots hang.js hang.js --jobs 2 --move-ms 3600000', { cwd });
    await expect.poll(() => hostsOf(running.pid).length).toBe(2);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const hosts = hostsOf(running.pid);
    await running.stop('SIGKILL');
    await expect.poll(() => stillRunning(hosts)).toEqual([]);
  });

  it('by a cancel from elsewhere is no success', async (context) => {
    const { expect } = context;
    const { cwd, running } = await startPlaying(context, `${PAIR} --matches 1000000 --jobs 1`);
    await ludusJson('evaluations cancel', { cwd });
    expect(await running.ended).toMatchObject({
      status: 130,
      stdout: expect.stringContaining('(cancelled)'),
    });
  });

  it('at --max-time is a success', async ({ expect }) => {
    expect(await ludusJson(`${PAIR} --matches 10000000 --jobs 1 --max-time 1s`)).toMatchObject({
      status: 'cancelled',
      planned: 10_000_000,
    });
  });
});
