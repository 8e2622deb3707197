import { ludus, ludusJson, start, startService, stillRunning } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { tempRepository } from '#test/git.ts';
import { perlBot } from '#test/processes.ts';
import { sumsBot, sumsGame } from '#test/referees.ts';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import which from 'which';

const ROOT = path.join(import.meta.dirname, '..', '..', '..');
const GUIDE = readFileSync(path.join(ROOT, 'docs/guides/debugging.md'), 'utf8');
const blocksOf = (language) =>
  [...GUIDE.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, text]) => text,
  );
const blockWith = (words) => blocksOf('sh').find((block) => block.includes(words));

/** In CI a missing tool fails its test. */
const has = (...tools) =>
  Boolean(process.env.CI) || tools.every((tool) => which.sync(tool, { nothrow: true }));

describe.runIf(has('g++', 'gdb', 'valgrind'))("the guide's C++ bot", () => {
  const [source] = blocksOf('cpp');
  const line = 1 + source.split('\n').findIndex((text) => text.includes('while (*heights'));
  const cwd = tempFolder({
    'mine.cpp': source,
    'bin/ludus': `#!/bin/sh\nexec '${process.execPath}' '${ROOT}/bin/ludus.js' "$@"\n`,
  });
  const env = { PATH: `${cwd}/bin:${process.env.PATH}`, HOME: cwd };
  const shell = (script) => promisify(execFile)('sh', ['-ec', script], { cwd, env });

  beforeAll(async () => {
    chmodSync(path.join(cwd, 'bin/ludus'), 0o755);
    const { stdout } = await shell(`${blockWith('ludus run')}echo $MATCH`);
    env.MATCH = stdout.trim().split('\n').at(-1);
  });

  it('crashes in gdb as it did in its match', async () => {
    const { stdout, stderr } = await shell(blockWith('gdb'));
    expect(stderr).toMatch(/^It was started as: LUDUS_SEED=\d+ \.\/mine\n/);
    expect(stdout).toContain('SIGSEGV');
    expect(stdout).toMatch(new RegExp(`#0 .*choose \\(\\) at mine.cpp:${line}\\n`));
  });

  it('has its source line in the report of valgrind', async () => {
    const { code, stdout, stderr } = await shell(blockWith('valgrind')).catch((error) => error);
    expect(stderr).toContain('"mine" is built and run outside the sandbox');
    expect(stderr).toMatch(
      new RegExp(`Invalid read of size 4\\n.*choose.* \\(mine.cpp:${line}\\)`),
    );
    expect(stderr).toContain('ERROR SUMMARY: 1 errors');
    expect(stdout).toContain('the same in every move');
    expect(code).toBe(1);
  });
});

describe('a bot of an isolate', () => {
  const roamer = (eachTurn) => `var turn = 0;
function make_move() {
  turn++; ${eachTurn};
  return 1 + Math.floor(Math.random() * 4);
}`;
  const here = {
    cwd: tempFolder({
      'mine.js': roamer('if (turn === 3) debugger; if (turn === 9) null.x'),
      'typed/main.ts':
        "import { fail } from './help.ts';\nexport const make_move = (): number => fail();",
      'typed/help.ts':
        'type Never = never;\nexport function fail(): Never {\n  throw new Error("no");\n}',
      'slow/mine.js': roamer(
        'for (var end = Date.now() + (turn === 2) * 400; Date.now() < end; );',
      ),
    }),
  };
  let replay;

  beforeAll(async () => {
    const run = 'run fruitbots mine.js builtin:random --matches 2 --move-ms 100';
    replay = ['replay', `${(await ludusJson(run, here)).evaluation}-0-0-1`];
  });

  // Node 20 has no WebSocket.
  it.runIf(globalThis.WebSocket)(
    "stops in Node's inspector, and makes the same moves",
    async () => {
      const started = start(
        [...replay, '--with', 'mine.js', '--under', 'node --inspect-brk=0'],
        here,
      );
      await expect.poll(() => started.output.stderr).toContain('For help');
      const socket = new WebSocket(/ws:\S+/.exec(started.output.stderr)[0]);
      let [id, turn] = [0];
      const send = (method, params) => socket.send(JSON.stringify({ id: ++id, method, params }));
      socket.addEventListener('message', ({ data }) => {
        const { method, params, result } = JSON.parse(data);
        const [frame] = method === 'Debugger.paused' ? params.callFrames : [];
        if (frame?.functionName === 'make_move')
          send('Debugger.evaluateOnCallFrame', {
            callFrameId: frame.callFrameId,
            expression: 'turn',
          });
        else if (frame ?? result?.result) send('Debugger.resume');
        turn ??= result?.result?.value;
      });
      await once(socket, 'open');
      for (const method of ['Debugger.enable', 'Runtime.runIfWaitingForDebugger']) send(method);
      await expect.poll(() => started.output.stderr).toContain('Waiting for the debugger');
      socket.close();
      const { stdout, stderr } = await started.ended;
      expect(turn).toBe(3);
      expect(stderr).toMatch(/TypeError.*\n +at make_move \(mine.js:3/);
      expect(stdout).toContain('the same in every move');
    },
  );

  it('has the lines of its own files in a stack trace', async () => {
    const { status, stderr } = await ludus(
      [...replay, '--with', 'mine=typed', '--under', 'node'],
      here,
    );
    expect(stderr).toMatch(
      /Error: no\n +at fail \(help.ts:3\)\n +at make_move \(main.ts:2\)\nThe command/,
    );
    expect(status).toBe(1);
  });

  it('overruns its time only with --no-time-limit, and stays in its sandbox', async () => {
    const slow = [...replay, '--with', 'slow/mine.js', '--json'];
    const faultOf = ({ stdout }) => JSON.parse(stdout).again.seats[1].fault;
    const [timed, untimed] = await Promise.all([
      ludus(slow, here),
      ludus([...slow, '--no-time-limit'], here),
    ]);
    expect(faultOf(timed).kind).toBe('timeout');
    expect(faultOf(untimed)).toBeNull();
    expect(untimed.stderr).not.toContain('outside the sandbox');
  });

  it("keeps a git revision in the sandbox, since it may be anybody's", async () => {
    const repository = tempRepository({ 'mine.js': roamer('') });
    const { status, stderr } = await ludus(
      [...replay, '--with', 'mine=git:HEAD:mine.js', '--under', 'node'],
      { cwd: repository.top, env: { LUDUS_DATA: `${here.cwd}/.ludus` } },
    );
    expect(stderr).toContain('must be the path of your own file');
    expect(status).toBe(2);
  });

  it.each([
    [['--with', 'mine', '--under', 'node'], 'must be the path of your own file'],
    [['--with', 'mine=builtin:random', '--under', 'node'], 'must be the path of your own file'],
    [['--with', 'mine.js', '--under', 'no-such-tool -v'], 'no such program'],
    [['--under', 'node'], 'for the bot that --with gives'],
    [['--input', 'mine'], 'has no standard input'],
  ])('refuses %j', async (flags, why) => {
    const { status, stdout, stderr } = await ludus([...replay, ...flags], here);
    expect(stderr).toContain(why);
    expect([status, stdout]).toEqual([2, '']);
  });
});

describe("a bot in an outside referee's game", () => {
  const tell = 'print STDERR "pid $$\\n"';
  const here = {
    cwd: tempFolder(sumsGame('codingame')),
  };
  const bots = tempFolder({
    'mine/bot': sumsBot(2, tell),
    'slow/mine/bot': sumsBot(2, '1 while $turn == 2 && (times)[0] < 0.3'),
    'stuck/mine/bot': sumsBot(2, `$SIG{$_} = 'IGNORE' for qw(INT TERM HUP); fork; ${tell}; sleep`),
  });
  const under = (bot) => ['replay', match, '--with', `mine=${bots}/${bot}`, '--under', 'env'];
  let match;

  beforeAll(async () => {
    const run = `run . mine=${bots}/mine twin=${bots}/mine --matches 2 --data ${bots}/data`;
    match = `${(await ludusJson(run, here)).evaluation}-0-0-0`;
    here.env = { LUDUS_DATA: `${bots}/data` };
  });

  it("is not held to the referee's limit", async () => {
    const { stdout, status } = await ludus(under('slow/mine'), here);
    expect(stdout).toContain('the same in every move');
    expect(status).toBe(0);
  });

  it('leaves the sandbox alone, though its opponent has the same files', async () => {
    const { stdout } = await ludus([...under('mine'), '--json', '--log'], here);
    const { logs } = JSON.parse(stdout).again;
    const pidOf = (seat) => Number(/\d+/.exec(logs.find((log) => log.seat === seat).text)[0]);
    // A sandbox numbers its processes from 1.
    expect(pidOf(1)).toBeLessThan(20);
    expect(pidOf(0)).toBeGreaterThan(20);
  });

  it.each(['SIGINT', 'SIGKILL'])('leaves no process behind after %s', async (signal) => {
    const started = start(under('stuck/mine'), here);
    const pids = () =>
      [...started.output.stderr.matchAll(/pid (\d+)\n/g)].map(([, pid]) => Number(pid));
    await expect.poll(pids).toHaveLength(2);
    expect((await started.stop(signal)).status).toBe(signal === 'SIGINT' ? 130 : null);
    await expect.poll(() => stillRunning(pids())).toEqual([]);
  });
});

it.runIf(has('python3'))('escapes an input for a terminal, and for nothing else', async () => {
  const game = sumsGame('codingame');
  const referee = game.referee.replace('$seed % 7 + $turn', '"1\\e[2J"');
  const bots = tempFolder({ 'mine/bot': sumsBot(2) });
  const here = { cwd: tempFolder({ ...game, referee }), env: { LUDUS_DATA: `${bots}/data` } };
  const run = `run . mine=${bots}/mine twin=${bots}/mine --matches 2`;
  const words = ['replay', `${(await ludusJson(run, here)).evaluation}-0-0-0`, '--input', 'mine'];
  const inTerminal = ['-c', 'import pty, sys; pty.spawn(sys.argv[1:])', process.execPath];
  const [piped, shown] = await Promise.all([
    ludus(words, here),
    promisify(execFile)('python3', [...inTerminal, `${ROOT}/bin/ludus.js`, ...words], {
      cwd: here.cwd,
      env: { PATH: process.env.PATH, HOME: bots, NO_COLOR: '1', ...here.env },
    }),
  ]);
  expect(piped.stdout).toBe('1\x1b[2J\n'.repeat(3));
  expect(shown.stdout).toContain('[2J');
  expect(shown.stdout).not.toContain('\x1b[2J');
});

it("gives a member their own bot's input from a server, and nobody else's", async (context) => {
  const cwd = tempFolder({ 'ada/bot': perlBot(), 'bo/bot': perlBot('1') });
  const [ada, bo] = (await ludusJson('tokens create ada bo', { cwd })).tokens;
  const server = await startService('serve --jobs 1', { cwd, env: { LUDUS_ADMIN_TOKEN: 'admin' } });
  context.onTestFinished(() => server.stop('SIGKILL'));
  const as = ({ token }) => ({ cwd, env: { LUDUS_SERVER: server.url, LUDUS_TOKEN: token } });
  await ludusJson('bots add connect4 bo', as(bo));
  const elsewhere = { ...as(ada), cwd: tempFolder({ 'ada/bot': perlBot() }) };
  const { evaluation } = await ludusJson('run connect4 ada bo --matches 2', elsewhere);
  const match = `${evaluation}-0-0-0`;

  const [own, others] = await Promise.all(
    ['ada', 'bo'].map((bot) => ludus(`replay ${match} --input ${bot}`, as(ada))),
  );
  expect(own).toMatchObject({ status: 0, stdout: expect.stringMatching(/^0\n(\d\n)+20\d\n$/) });
  expect(own.stderr).not.toContain('warning');
  expect(others).toMatchObject({ status: 2, stdout: '' });
  expect(others.stderr).toContain('for the owner of "bo" and admins');
  const { replay } = await ludusJson(`replay ${match}`, as(ada));
  expect(replay.inputs).toEqual([{ bytes: own.stdout.length, crc32: expect.any(Number) }, null]);
});
