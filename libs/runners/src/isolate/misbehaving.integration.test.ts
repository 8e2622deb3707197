import { IDLER, arenaWith, playAlone } from '#test/arena.ts';
import { hostsOf } from '#test/command.ts';
import { expect, it } from 'vitest';

const LOOPING_GETTERS =
  '{ get message() { for (;;); }, get stack() { for (;;); }, get name() { for (;;); } }';

const SLOW = { moveMs: 100, memoryMb: 32 };
/** With time enough that the memory runs out first. */
const GREEDY = { moveMs: 20_000, memoryMb: 16 };

// A second match swaps the seats and shows that play goes on, once for each way that a match ends.
it.each([
  ['an infinite loop', 'for (;;);', 'timeout', SLOW, 2],
  ['a catastrophic regular expression', '/(a+)+$/.test("a".repeat(60) + "b");', 'timeout', SLOW],
  ['a promise loop', '(function again() { Promise.resolve().then(again); })();', 'timeout', SLOW],
  [
    'a search of a huge array-like',
    'Array.prototype.indexOf.call({ length: 2 ** 52 }, 1);',
    'timeout',
    SLOW,
    2,
  ],
  ['a huge BigInt power', '(7n ** 200000000n).toString();', 'timeout', { moveMs: 100 }],
  ['throwing an object whose getters loop', `throw ${LOOPING_GETTERS};`, 'timeout', SLOW],
  [
    'rejecting with an object whose getters loop',
    `Promise.reject(${LOOPING_GETTERS});`,
    'timeout',
    SLOW,
  ],

  ['a growing array', 'for (var all = []; ; ) all.push({ at: all.length });', 'memory', GREEDY],
  [
    'a growing Map',
    'for (var all = new Map(); ; ) all.set(all.size, [all.size]);',
    'memory',
    GREEDY,
  ],
  [
    'hoarding a little on every turn',
    '(globalThis.all ??= []).push(new Array(2e5).fill(0.5));',
    'memory',
    GREEDY,
  ],
  ['one large array', 'new Array(3e7).fill(0);', 'memory', GREEDY],
  ['one enormous array', 'new Array(1e9).fill(0);', 'memory', GREEDY],
  ['a flattened 500 MB string', '/y/.test("x".repeat(5e8));', 'memory', GREEDY, 2],
  ['a 2 GB typed array', 'new Uint8Array(2 ** 31 - 1);', 'memory', GREEDY],

  ['deep recursion', '(function deeper() { deeper(); })();', 'crash', GREEDY, 2],
  ['string doubling', 'for (var text = "x"; ; ) text += text;', 'crash', GREEDY],
  ['Atomics.wait', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);', 'crash', SLOW],
  [
    'WebAssembly.Memory',
    'new Uint8Array(new WebAssembly.Memory({ initial: 8000 }).buffer).fill(1);',
    'crash',
    GREEDY,
  ],
  [
    'a resizable ArrayBuffer',
    'var buffer = new ArrayBuffer(8, { maxByteLength: 2 ** 30 }); buffer.resize(5e8);',
    'crash',
    GREEDY,
  ],
])(
  '%s loses its own matches, keeps its log, and leaves no process',
  async (_name, statement, kind, limits, matches = 1) => {
    const { arena, play } = await arenaWith(
      [`function make_move() { trace('last words'); ${statement} return PASS; }`, IDLER],
      limits,
    );
    for (const { mine, theirs } of await play(matches)) {
      expect(mine).toMatchObject({ rank: 2, fault: { kind } });
      expect(mine.log).toMatch(/^(last words\n)+$/);
      expect(theirs).toMatchObject({ rank: 1, fault: null });
    }
    await arena.close();
    expect(hostsOf(process.pid)).toEqual([]);
  },
);

it('blames each of two bots that bring the host down in one turn', async () => {
  const hang = 'function make_move() { Array.prototype.indexOf.call({ length: 2 ** 52 }, 1); }';
  const { play } = await arenaWith([hang, 'function make_move() { /y/.test("x".repeat(5e8)); }'], {
    moveMs: 500,
    memoryMb: 16,
  });
  const [{ mine, theirs }] = await play(1);
  expect([mine, theirs]).toMatchObject([
    { rank: 1, fault: { kind: 'timeout' } },
    { rank: 1, fault: { kind: 'memory' } },
  ]);
});

// An isolate's young generation grows with its limit, and must take nothing from it and add nothing to it.
it('lets a bot with a large limit hold that much, and little more', async () => {
  const counter = `function make_move() {
    const held = [];
    try { for (;;) held.push(new ArrayBuffer(2 ** 20)); } catch { throw held.length; }
  }`;
  for (const memoryMb of [128, 256]) {
    const [{ fault }] = await playAlone(counter, { memoryMb });
    const heldMb = Number(fault.message.replace('threw ', ''));
    expect(heldMb).toBeGreaterThanOrEqual(memoryMb);
    expect(heldMb).toBeLessThanOrEqual(memoryMb + 6);
  }
});

it('does not blame a match for the symbols that earlier ones left in the isolate', async () => {
  const litterer = `function new_game() { Symbol.for(Math.random() + 'x'.repeat(4e6)); } ${IDLER}`;
  const { play, doubts } = await arenaWith([litterer, IDLER], { memoryMb: 32 });
  expect(
    (await play(20)).flatMap(({ result }) => result.seats.flatMap(({ fault }) => fault ?? [])),
  ).toEqual([]);
  expect(doubts.length).toBeGreaterThan(0);
});
