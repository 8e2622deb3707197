// A cell starts its first two matches cold, so each test compares those with later ones.

import { tempFolder } from '#test/files.ts';
import { perlBot, processArena, CONFINEMENTS, workingSetups } from '#test/processes.ts';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Sandboxes } from '../sandbox/sandboxes.ts';
import { readSandboxSettings } from '../sandbox/settings.ts';
import { Supervisor } from '../sandbox/supervisor.ts';
import ADDRESS_ORDER from './address-order.py?raw';
import LEADING_IMPORTS from './leading-imports.py?raw';
import TRY_IMPORTS from './try-imports.py?raw';
import WARM_INTERPRETER from './warm-interpreter.py?raw';
import BOT from './warm-start.fixture.py?raw';

const available = await workingSetups(CONFINEMENTS);
const sandboxOf = (setup) =>
  new Sandboxes(readSandboxSettings({ ...process.env, ...setup })).choose({
    runner: 'process',
    language: 'python',
  });
const LIMITS = { moveMs: 1000, memoryMb: 64, threads: 12 };
/** The fixture does one of these at its second turn, by the column that its opponent has played. */
const DEEDS = ['nothing', 'look', 'reach', 'kill', 'raise', 'exit', 'linger', 'fill', 'overfill'];
const asking = (deed) => perlBot('', `$heights[$_] = 5 for 1 .. ${DEEDS.indexOf(deed)}`);

const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable); import numpy']);
const hasNumpy = python.status === 0;
if (!hasNumpy && process.env.CI) throw new Error('In CI the python3 on the PATH must have NumPy');

/** The fixture's first line says how it was started, and the rest is its `log`. */
const playerOf = (play, files, limits) => async (deed) => {
  const [{ mine, theirs }] = await play([files, asking(deed)], { ...LIMITS, ...limits });
  expect(theirs.fault).toBeNull();
  const [first, ...rest] = mine.log.split('\n');
  const [firstMoveMicros] = mine.cpuMicros.slice(1);
  return { ...JSON.parse(first), log: rest.join('\n'), fault: mine.fault, firstMoveMicros };
};

describe.concurrent.each(available)('a warm start under $title', (setup) => {
  const { arena, play, doubts } = processArena(setup);
  afterAll(() => arena.close());
  const withOwnModules = {
    'bot.py': BOT,
    'sitecustomize.py': 'raise SystemExit("sitecustomize ran")',
    'own.pth': 'import sys; sys.exit("own.pth ran")',
    // The warm interpreter has loaded the standard one for itself.
    'ctypes.py': 'IS_OWN = True',
  };

  it('shows a bot what a new process would, keeps it from the next match, and outlasts it', async ({
    expect,
  }) => {
    const ask = playerOf(play, withOwnModules);
    const [cold, , warm] = [await ask('look'), await ask('look'), await ask('look')];
    expect([cold.warm, warm.warm]).toEqual([false, true]);
    expect(JSON.parse(warm.log)).toEqual(JSON.parse(cold.log));
    expect(JSON.parse(warm.log)).toMatchObject({ frames: 3, ownCtypes: true, marks: 1 });

    // It also stops the warm interpreter, and leaves children that fork.
    const reaching = await ask('reach');
    expect(reaching).toMatchObject({
      warm: true,
      log: 'reached 0 ways into 1 others, 1 filtered\n',
    });
    const after = await ask('look');
    expect(after).toMatchObject({ warm: true, log: warm.log, fault: null });

    const [killing, last] = [await ask('kill'), await ask('look')];
    expect([killing.warm, killing.fault, last.warm, last.fault]).toEqual([true, null, false, null]);
    expect(JSON.parse(last.log)).toEqual(JSON.parse(cold.log));
    expect(new Set([cold, warm, reaching, after].map(({ random }) => random)).size).toBe(4);
    const forks = [warm, reaching, after, killing];
    expect(new Set(forks.map(({ addresses }) => addresses)).size).toBe(4);
    expect(doubts).toEqual([]);
  });
});

const withNumpy = process.env.LUDUS_TEST_DEEP ? available : available.slice(0, 1);

describe.concurrent.each(withNumpy)('$title', (setup) => {
  const { arena, play, doubts } = processArena(setup);
  afterAll(() => arena.close());

  it.runIf(hasNumpy)(
    'counts NumPy once, in time and memory, and reseeds it',
    async ({ expect }) => {
      const files = { 'bot.py': BOT.replace('import random', 'import random, numpy.random') };
      const ask = playerOf(play, files, { memoryMb: 128 });
      const cold = [await ask('nothing'), await ask('nothing')];
      const warm = [await ask('nothing'), await ask('fill')];
      expect(warm.map((match) => [match.warm, match.fault])).toEqual([
        [true, null],
        [true, null],
      ]);
      expect([warm[1].log, doubts]).toEqual(['0 others\n', []]);
      expect(new Set([...cold, ...warm].map(({ numpy }) => numpy)).size).toBe(4);
      // Its own clock has not seen the imports, but its first move is charged them.
      const unseen = ({ firstMoveMicros, clockMicros }) => firstMoveMicros - clockMicros;
      expect(unseen(warm[0])).toBeGreaterThan(cold[1].clockMicros / 4);
    },
  );
});

describe.each(available.slice(0, 1))('a warm bot', (setup) => {
  const { arena, play, doubts } = processArena(setup);
  afterAll(() => arena.close());

  it('ends as one does whose own command starts it cold', async () => {
    const askWarm = playerOf(play, { 'bot.py': BOT });
    const askCold = playerOf(play, { 'bot.py': BOT, 'bot.yaml': 'run: python3 ./bot.py' });
    for (const deed of ['nothing', 'nothing']) await askWarm(deed);
    const endings = { raise: /^Traceback/, exit: /^$/, linger: /^thread\natexit\n__del__\n$/ };
    for (const [deed, words] of Object.entries(endings)) {
      const [warm, cold] = [await askWarm(deed), await askCold(deed)];
      expect([warm.warm, cold.warm, warm.log]).toEqual([true, false, expect.stringMatching(words)]);
      expect([warm.log, warm.fault]).toEqual([cold.log, cold.fault]);
    }
    expect((await askWarm('overfill')).fault).toMatchObject({ kind: 'memory' });
  });

  it('stays cold if its first move comes near the limit', async () => {
    const slow = BOT.replace('\nstart()', '\nwhile time.process_time() < 0.16: pass\nstart()');
    const ask = playerOf(play, { 'bot.py': slow }, { firstMoveMs: 300 });
    for (let match = 0; match < 3; match++)
      expect(await ask('nothing')).toMatchObject({ warm: false, fault: null });
  });

  /** The fixture, which first does this if it has been started warm. */
  const whenWarm = (code) => ({
    'bot.py': BOT.replace(
      '\nstart()',
      `\nif "LUDUS_SEED" not in read("/proc/self/environ"):\n  ${code}\nstart()`,
    ),
  });
  const thinking = (seconds) => whenWarm(`while time.process_time() < ${seconds}: pass`);
  async function startsOf(count, files, limits) {
    const ask = playerOf(play, files, limits);
    const starts = [];
    doubts.length = 0;
    while (starts.length < count) {
      const { warm, fault } = await ask('nothing');
      starts.push(fault?.kind ?? (warm ? 'warm' : 'cold'));
    }
    return starts.join(' ');
  }

  it('starts cold for good once a warm first move has come near the limit', async () => {
    expect(await startsOf(4, thinking(0.3), { firstMoveMs: 600 })).toBe('cold cold warm cold');
    expect(doubts).toEqual([]);
  });

  it('plays a match again, cold, whose warm first move was over the limit', async () => {
    expect(await startsOf(5, thinking(9), { firstMoveMs: 400 })).toBe('cold cold cold cold cold');
    expect(doubts).toEqual(['a first move ran out of time after a warm start']);
  });

  it.for([
    ['is cleared by a cold repeat with the same moves', 'pass', 'cold cold cold cold'],
    ['gets no second try with other moves', 'COLUMNS.reverse()', 'cold cold memory cold'],
  ])('that is killed for memory %s', async ([, change, starts], { skip }) => {
    const { description } = await sandboxOf(setup);
    if (!description.includes('memory by cgroup')) skip();
    expect(await startsOf(4, whenWarm(`DEEDS[0] = fill_unseen; ${change}`))).toBe(starts);
    expect(doubts).toHaveLength(1);
  });

  it('starts cold if it could reach the first seed of NumPy', async () => {
    expect(await startsOf(3, { 'bot.py': `${BOT}# _bit_generator` })).toBe('cold cold cold');
  });

  it('starts cold if its moves may depend on addresses', async () => {
    const files = { 'bot.py': BOT, 'own/columns.py': 'free = set([object()])' };
    expect(await startsOf(3, files)).toBe('cold cold cold');
  });
});

describe.each(available.slice(0, 1))('a cell', (setup) => {
  const budget = { cpuMs: 5000, idleMs: 5000, maxBytes: 1000 };
  let supervisor;
  beforeAll(async () => {
    const sandbox = await sandboxOf(setup);
    await sandbox.prepare('python', new AbortController().signal);
    const leaveOpen = ['sh', '-c', 'exec "$@" 9</dev/null', 'sh'];
    const open = (spec) => sandbox.open({ ...spec, command: [...leaveOpen, ...spec.command] });
    const spec = { ...LIMITS, scratchMb: 1, logKb: 1, cpuSeconds: 10, files: [], mirror: [] };
    const { name, gap } = sandbox;
    supervisor = await Supervisor.open(
      { name, gap, open },
      { ...spec, language: 'python', warms: true },
    );
  });
  afterAll(() => supervisor.close());

  it('passes on no descriptor that it was started with', async () => {
    supervisor.start(['ls', '/proc/self/fd'], {});
    const { output } = await supervisor.ask('all', '', budget);
    await supervisor.wipe();
    // The last is the listing's own.
    expect(output.toString()).toBe('0\n1\n2\n3\n');
  });

  it.for([
    ['pass', true],
    ['os.open("/dev/null", 0)', false],
    ['import mmap; KEPT = mmap.mmap(-1, 1)', false],
    ['import _thread, time; _thread.start_new_thread(time.sleep, (99,))', false],
  ])('with a warm interpreter that has run %j keeps it: %s', async ([code, isKept]) => {
    const { besideWarm } = await supervisor.warmUp({
      file: {
        name: 'sitecustomize.py',
        text: WARM_INTERPRETER.replace('import sys\n', `import sys\n${code}\n`),
      },
      settings: '',
      command: ['python3', 'bot.py'],
      environment: { PYTHONPATH: '/tmp' },
      mostChargedMs: 0,
    });
    supervisor.dismissWarm();
    expect(besideWarm).toBe(isKept);
  });
});

describe('what is imported ahead', () => {
  const executable = python.stdout?.toString().trim();
  /** `installed` is the source of the module `pack`. The trial takes /tmp for a cell's scratch space. */
  function runTrial(files, installed = '', noneMoves = false) {
    const folder = tempFolder({ 'site/pack.py': installed });
    mkdirSync(path.join(folder, 'bot/own'), { recursive: true });
    for (const [name, text] of Object.entries(files))
      writeFileSync(path.join(folder, 'bot', name), text);
    const source = [
      LEADING_IMPORTS + ADDRESS_ORDER,
      `NONE_MOVES = ${Number(noneMoves)}`,
      TRY_IMPORTS.replace('"/tmp/", ', ''),
    ].join('\n');
    return spawnSync(executable, ['-c', source, `${folder}/bot/bot.py`, `${folder}/bot`], {
      env: { TMPDIR: folder, PYTHONPATH: `${folder}/site`, PYTHONUNBUFFERED: '1' },
    });
  }

  function importsOf(files, installed) {
    const { stdout, status } = runTrial(files, installed);
    expect(status).toBe(0);
    return stdout.toString().trim().split('\n').join();
  }

  function startOf(files, noneMoves) {
    const { status, stderr } = runTrial({ 'bot.py': '', ...files }, '', noneMoves);
    expect(stderr.toString()).toBe('');
    return status === 0 ? 'warm' : 'cold';
  }

  it.for([
    ['key = id(board)', 'cold'],
    ['moves.sort(key=hash)', 'cold'],
    ['class A: pass\nfree = set(columns)', 'cold'],
    ['class A: pass\nfree = a.keys() - b', 'cold'],
    ['@dataclass(eq=False)\nclass A: pass\nfree = {a for a in b}', 'cold'],
    ['END = object()\nseen = weakref.WeakSet()', 'cold'],
    ['def attack(): pass\nplans = {attack}', 'cold'],
    ['class A: pass\nENDS = {-1, (2, "a")}\ndef find(id): return id', 'warm'],
    ['class A:\n  def __hash__(self): return hash(self.x)\nfree = set(columns)', 'warm'],
    ['@dataclass(frozen=True)\nclass A: pass\nclass B(enum.Enum): pass\nfree = {A()}', 'warm'],
    ['print "never imported"', 'warm'],
  ])('with a file that has %j, the start is %s', ([source, expected]) => {
    expect(startOf({ 'own/other.py': source })).toBe(expected);
  });

  it('is nothing for a bot with compiled modules, or with sets where the hash of None moves', () => {
    expect(startOf({ 'own/fast.so': '' })).toBe('cold');
    expect(startOf({ 'bot.py': 'ENDS = {1, None}' }, true)).toBe('cold');
    const starter = readFileSync('services/cli/src/commands/new/starters/bot.py', 'utf8');
    expect(startOf({ 'bot.py': starter }, true)).toBe('warm');
  });

  it.for([
    ['import math\nN = 1\ndef f(): import pack\nfrom time import sleep', 'math,time sleep'],
    ['if __name__ == "__main__":\n  import math', 'math'],
    ['import os\nos.environ["OMP_NUM_THREADS"] = "4"\nimport pack', 'os'],
    ['import sys\nsys.path.insert(0, "own")\nimport pack', 'sys'],
    ['import math\ntry: import pack\nexcept ImportError: pass', 'math'],
    ['from own import quiet\nimport pack', 'math,time,pack'],
    ['from own import heavy\nimport pack', 'math'],
    ['import own.loud\nimport pack', 'math'],
    ['import math\nimport heapq', 'math'],
    ['import math\nimport queue', 'math'],
  ])('of %j is %s', ([source, expected]) => {
    const files = {
      'bot.py': source,
      'own/__init__.py': 'import math\nheavy = 1',
      'own/heavy.py': 'import decimal',
      'own/quiet.py': 'import time\nclass Board:\n  def move(self): print(1)',
      'own/loud.py': 'raise SystemExit(1)\nimport time',
      'heapq.py': 'raise SystemExit(1)',
    };
    expect(importsOf(files)).toBe(expected);
  });

  it.for([
    'print("Hello")',
    'raise ImportError',
    'import random; KEY = random.random()',
    'import os; KEY = os.urandom(4)',
    'import time; START = time.time()',
    'import os; SEED = os.environ.get("LUDUS_SEED")',
    'import os; SEED = os.environb.get(b"LUDUS_SEED")',
    'import os; HAS_SETTINGS = os.path.exists("settings")',
    'import sys; HOME = sys.path[0]',
    'import _thread; _thread.start_new_thread(int, ())',
  ])('ends before a package that does %s', (installed) => {
    expect(importsOf({ 'bot.py': 'import math, pack, time' }, installed)).toBe('math');
  });
});
