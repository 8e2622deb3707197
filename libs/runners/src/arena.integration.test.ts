import { IDLER, arenaWith, playAlone } from '#test/arena.ts';
import { hostsOf } from '#test/command.ts';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';

const WANDERER = 'function make_move() { return 1 + Math.floor(Math.random() * 5); }';

/** Returns once the host has reported that its bots are at work, which it does twice a second. */
async function startPlaying({ arena, conditions, hashes }, count) {
  await arena.check(conditions, hashes[0]);
  const [host] = hostsOf(process.pid);
  const onMove = vi.fn();
  const playing = arena.play(
    { conditions, hashes, seed: 1, first: 0, end: count },
    undefined,
    onMove,
  );
  // The first call only says that the bots are built.
  await expect.poll(() => onMove.mock.calls.length, { interval: 5 }).toBeGreaterThan(1);
  return { host, playing };
}

describe('a fault', () => {
  it.each([
    [
      'one script',
      { 'bot.js': 'function make_move() {\n  return null.x;\n}' },
      'bot.js',
      2,
      'return null.x;',
    ],
    [
      'CRLF and a BOM',
      { 'bot.js': '\ufefffunction make_move() {\r\n\r\n  return null.x;\r\n}' },
      'bot.js',
      3,
      'return null.x;',
    ],
    [
      'the second of two files',
      {
        'a.js': 'function make_move() {\n  return aid();\n}',
        'b.js': '\nfunction aid() { null.x; }',
      },
      'b.js',
      2,
      'function aid() { null.x; }',
    ],
    [
      'TypeScript',
      {
        'bot.ts':
          'interface Gone {\n  x: 1;\n}\nfunction make_move(): number {\n  return (null as any).x;\n}',
      },
      'bot.ts',
      5,
      'return (null as any).x;',
    ],
    [
      'an imported module',
      {
        'bot.ts':
          'import { aid } from "./lib/aid.js";\nexport function make_move() { return aid(); }',
        'lib/aid.ts': 'export function aid(): number {\n  return (null as any).x;\n}',
      },
      'lib/aid.ts',
      2,
      'return (null as any).x;',
    ],
  ])('points at its line in %s', async (_name, bot, file, line, text) => {
    const [{ fault }] = await playAlone(bot);
    expect(fault).toEqual({
      kind: 'crash',
      turn: 1,
      message: expect.stringMatching(/^TypeError: Cannot read/),
      source: { file, line, text },
    });
  });

  it('while loading keeps what was logged before it', async () => {
    const [mine] = await playAlone(`trace('so far');\njQuery('#grid');\n${IDLER}`);
    expect(mine).toMatchObject({
      log: 'so far\n',
      fault: { kind: 'crash', turn: 0, source: { line: 2 } },
    });
  });

  it('is not a timeout because a bot throws those words', async () => {
    const [{ fault }] = await playAlone(`throw new Error('Script execution timed out.'); ${IDLER}`);
    expect(fault.kind).toBe('crash');
  });

  it('points at a loop that comes after thousands of quick moves', async () => {
    const bot =
      'var late = WIDTH === 14 && HEIGHT === 13;\nfunction make_move() {\n  while (late);\n  return PASS;\n}';
    // The 17th match is the first on such a board. On a busy machine only a short limit is reached
    // before the wall clock's.
    const { fault } = (await playAlone(bot, { moveMs: 8 }, 17)).at(-1);
    expect(fault).toMatchObject({ kind: 'timeout', source: { file: 'bot.js', line: 3 } });
  });
});

describe('a bot', () => {
  it('finds nothing of an earlier match, or of its opponent', async () => {
    const spy = `
      trace([typeof mark, ({}).mark, [].mark, Math.mark, get_board.mark, console.mark, Date.mark, RegExp.$1, get_board()[0][0] === 99]);
      function make_move() {
        mark = Object.prototype.mark = Math.mark = get_board.mark = console.mark = Date.mark = 1;
        /(secret)/.test('secret');
        get_board()[0][0] = 99;
        return PASS;
      }`;
    const { play } = await arenaWith([spy, spy]);
    // Enough for several contexts that are made at once, and for a second isolate.
    const logs = (await play(52)).flatMap(({ mine, theirs }) => [mine.log, theirs.log]);
    expect(logs).toEqual(
      new Array(104).fill('["undefined",null,null,null,null,null,null,"",false]\n'),
    );
  });

  it('has nothing of Node or the host', async () => {
    const [{ log }] = await playAlone(`
      trace([typeof process, typeof require, typeof fetch, typeof setTimeout, trace.constructor('return typeof process')()].join());
      function make_move() { if (make_move.caller) trace('reached the referee'); return PASS; }`);
    expect(log).toBe('undefined,undefined,undefined,undefined,undefined\n');
  });

  it('keeps the end of a flooded log, and plays on', async () => {
    const flood =
      'var n = 0; function make_move() { for (var i = 0; i < 2000; i++) console.log("line", ++n); return PASS; }';
    const [{ log, fault }] = await playAlone(flood, { logKb: 2 });
    expect([fault, log.length, log.slice(-12)]).toEqual([null, 2048, 'line 200000\n']);
  });

  it('loses by a reply that is too long', async () => {
    const [{ fault }] = await playAlone('function make_move() { return "x".repeat(5000); }', {
      replyKb: 1,
    });
    expect(fault).toMatchObject({ kind: 'illegal', message: 'its reply is longer than 1 KB' });
  });

  it('gets the same random numbers for the same seed and seat, and others in another seat', async () => {
    const [first, second] = [
      await arenaWith([WANDERER, WANDERER]),
      await arenaWith([`// renamed\n${WANDERER}`, WANDERER]),
    ];
    const matches = await first.play(4);
    expect((await second.play(4)).map(({ result }) => result)).toEqual(
      matches.map(({ result }) => result),
    );
    expect(matches[0].mine.moves).not.toEqual(matches[0].theirs.moves);
    expect(matches[0].mine.moves).not.toEqual(matches[2].mine.moves);
  });

  it('is refused before any match if it has no make_move, but not if it only crashes', async () => {
    const { arena, conditions, hashes } = await arenaWith([
      'var make_move = 5;',
      'function make_move() { throw 1; }',
    ]);
    await expect(arena.check(conditions, hashes[0])).rejects.toThrow(
      'defines no function make_move',
    );
    await expect(arena.check(conditions, hashes[1])).resolves.toBe('');
  });
});

describe('time', () => {
  /** Thinks once, and then throws to end the match. */
  const thinker = (ms) =>
    `function make_move() { var from = new Date(); while (Date.now() - from < ${ms}); throw 'done'; }`;

  it('runs faster for Date with a clock scale', async () => {
    const [hurried] = await playAlone(thinker(9900), { clockScale: 200, moveMs: 2000 });
    expect(hurried.fault.message).toContain('done');
    expect(hurried.cpuMicros[1]).toBeGreaterThanOrEqual(49_000);
    expect((await playAlone(thinker(9900), { moveMs: 100 }))[0].fault.kind).toBe('timeout');
  });

  it('is the same for Date, Intl and Temporal', async () => {
    const [{ log }] = await playAlone(`function make_move() {
      const format = new Intl.DateTimeFormat('en', { year: 'numeric' });
      console.log(new Date().getFullYear(), format.format(), format.formatToParts()[0].value, format.format(0));
      if (globalThis.Temporal) {
        const { Now } = Temporal;
        const dates = [Now.instant(), Now.zonedDateTimeISO(), Now.plainDateTimeISO(), Now.plainDateISO('Asia/Tokyo')];
        console.log(...dates.map((date) => String(date).slice(0, 4)), Now.plainTimeISO('Asia/Tokyo').hour);
      }
      throw 'done';
    }`);
    expect(log).toBe(
      `2020 2020 2020 1970\n${globalThis.Temporal ? '2020 2020 2020 2020 9\n' : ''}`,
    );
  });

  it('shows no other time to a bot that makes the name Temporal up', async () => {
    const [{ log }] = await playAlone(
      `function make_move() { console.log(typeof globalThis['Tempo' + 'ral'], Date.prototype['toTempo' + 'ralInstant']?.call(new Date(0)).epochMilliseconds ?? 0); throw 'done'; }`,
    );
    expect(log).toBe('undefined 0\n');
  });

  it("runs out with the turn's log kept, on a machine that is too busy for the wall clock", async () => {
    const looper = `function make_move() { trace('before'); for (;;); }`;
    const { play, doubts } = await arenaWith([looper, IDLER], { moveMs: 300 });
    await play(1);
    const [host] = hostsOf(process.pid);
    // It gets a tenth of the time, until it is replaced.
    const starving = (async () => {
      for (doubts.length = 0; doubts.length === 0; await sleep(10)) {
        process.kill(host, 'SIGSTOP');
        await sleep(90);
        process.kill(host, 'SIGCONT');
      }
    })().catch(() => undefined);
    const [{ mine }] = await play(1);
    await starving;
    expect(doubts[0]).toContain('wall clock');
    expect(mine).toMatchObject({ fault: { kind: 'timeout' }, log: 'before\n' });
  });

  it('is not charged while the machine gives a bot no CPU', async () => {
    const made = await arenaWith([thinker(1000), IDLER], { moveMs: 1300 });
    const { host, playing } = await startPlaying(made, 1);
    process.kill(host, 'SIGSTOP');
    // The pause is what is being tested: it outlasts the limit.
    await sleep(2000);
    process.kill(host, 'SIGCONT');
    expect((await playing)[0].result.seats[0].fault.message).toContain('done');
  });
});

it("carries Unicode's line separators in a bot's source and log, and all lines of a long log", async () => {
  const [{ log }] = await playAlone(
    `function make_move() { trace('a\u2028b\u2029'); for (let line = 0; line < 300; line++) trace(line); throw 0; }`,
  );
  expect(log).toBe(['a\u2028b\u2029', ...Array(300).keys(), ''].join('\n'));
});

it('blames no bot when the host is killed from outside', async () => {
  const slow = `function new_game() { var from = Date.now(); while (Date.now() - from < 500); } ${WANDERER}`;
  const made = await arenaWith([slow, WANDERER], { moveMs: 5000 });
  const undisturbed = await made.play(2);
  const { host, playing } = await startPlaying(made, 2);
  process.kill(host, 'SIGKILL');
  expect((await playing).map(({ result }) => result)).toEqual(
    undisturbed.map(({ result }) => result),
  );
  expect(made.doubts).toEqual(['it ended with SIGKILL']);
});
