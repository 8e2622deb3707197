// A doubtful fault is followed by a repeat, which must be no second try at a lost match.

import { isolateScript, perlBot, processArena } from '#test/processes.ts';
import { describe, expect, it, onTestFinished } from 'vitest';

const LOOP = 'for (;;);';
const HANG = 'Array.prototype.indexOf.call({ length: 2 ** 52 }, 1);';
const HOARD = 'for (const all = []; ; ) all.push(new Array(1e5).fill(1));';
const BOMB = 'new Array(1e9).fill(0);';

/** Functions that give one of `count` numbers, and another in another play. */
const BY_CLOCK = `(count) => {
  let reads = 0;
  for (const from = Date.now(); Date.now() < from + 2; ) reads++;
  return reads % count;
}`;
/** It reads more times than are kept for a repeat, where the clock then leaps. So it gives 0 only at first. */
const BY_LEAP = `() => {
  let leap = 0;
  for (let times = 1, last = Date.now(); times < 2 ** 18 + 4; ) {
    const now = Date.now();
    if (now !== last && ++times > 2 ** 18 - 4) leap = Math.max(leap, Math.abs(now - last));
    last = now;
  }
  // V8 may pause for half a millisecond here, to compile the loop anew.
  return leap > 5000 ? 1 : 0;
}`;

const isolate = (eachMove, before = '') => ({
  'bot.yaml': 'runner: isolate',
  'bot.js': isolateScript(eachMove, before),
});

function open() {
  const made = processArena({ LUDUS_SANDBOX: 'none' });
  onTestFinished(() => made.arena.close());
  return made;
}

const SLOW = { moveMs: 150 };
const GREEDY = { moveMs: 20_000, memoryMb: 16 };

/** Opens as a draw tells it. A move later, one of the `odds` draws makes it give up. */
const gambler = (draw, odds, giveUp) =>
  isolate(
    `if (turn === 1) drawn = draw(${odds}), column = drawn === 0 ? 9 : 1;
     if (turn === 2 && drawn === 0) { ${giveUp} }`,
    `let drawn; const draw = ${draw};`,
  );

const GAMBLES = [
  ['its clock, and then hangs', BY_CLOCK, HANG, SLOW, 'timeout'],
  ['its clock, and then hoards', BY_CLOCK, HOARD, GREEDY, 'memory'],
  [
    'whether it is repeated, and takes its host down',
    BY_LEAP,
    BOMB,
    { ...GREEDY, clockScale: 1000 },
    'memory',
  ],
];

describe.each([
  ['an isolate', isolate(''), GAMBLES],
  [
    'a process',
    perlBot(),
    [...GAMBLES, ['its clock, and then loops', BY_CLOCK, LOOP, SLOW, 'timeout']],
  ],
])('against %s', (_name, opponent, gambles) => {
  it.each(gambles)(
    'a bot that draws by %s, gets no new draw',
    async (_how, draw, giveUp, limits, kind) => {
      const { play, doubts } = open();
      for (let givenUp = 0; givenUp < 2;) {
        const [{ mine, theirs }] = await play([gambler(draw, 8, giveUp), opponent], limits);
        // A busy machine raises doubts of its own.
        const raised = doubts.splice(0).filter((why) => mine.fault || !why.includes('wall clock'));
        if (raised.length === 0) continue;
        expect(mine).toMatchObject({ rank: 2, fault: { kind, turn: 3 } });
        expect([mine.moves[0], theirs.fault]).toEqual([9, null]);
        givenUp++;
      }
    },
  );
});

it('faults a bot that loops in a used isolate as often as it gives up', async () => {
  const bots = [gambler(BY_CLOCK, 8, LOOP), isolate('')];
  const matches = await open().play(bots, { count: 320, moveMs: 20 });
  // 40 are expected, and 7 with a second try. Each is about four standard deviations from this.
  expect(matches.filter(({ mine }) => mine.fault).length).toBeGreaterThan(17);
});

it('gives no new draw late in a long run of quick matches', async () => {
  const { play, doubts } = open();
  const bots = [gambler(BY_CLOCK, 150, BOMB), isolate('')];
  let faults = 0;
  while (doubts.length < 3)
    faults += (await play(bots, { count: 300, ...GREEDY })).filter(({ mine }) => mine.fault).length;
  expect(faults).toBe(doubts.length);
});

describe("a bot that runs into earlier matches' litter is cleared", () => {
  const litter = `if (turn === 3) Symbol.for(Math.random() + 'x'.repeat(4e6))`;
  /** It keeps its own board, so it goes wrong if a repeat changes its moves behind its back. */
  const wanderer = (eachMove = '') =>
    isolate(
      `${eachMove};
       const free = [1, 2, 3, 4, 5, 6, 7, 8, 9].filter((each) => heights[each] < 5).slice(0, 3);
       column = free[draw(free.length)]`,
      `const draw = ${BY_CLOCK};`,
    );
  const wanderingProcess = perlBot().replace(
    'my ($column) =',
    'my ($column) = sort { rand() - 0.5 }',
  );

  it.each([
    ['against an isolate that reads the clock', isolate(litter), wanderer()],
    ['though it reads the clock too', wanderer(litter), wanderer()],
    ['against a process that plays at random', wanderer(litter), wanderingProcess],
  ])('%s', async (_name, litterer, opponent) => {
    const { play, doubts } = open();
    const matches = await play([litterer, opponent], { count: 20, moveMs: 20_000, memoryMb: 16 });
    expect(matches.flatMap(({ replay }) => replay.faults)).toEqual([]);
    expect(doubts.length).toBeGreaterThan(0);
  });
});
