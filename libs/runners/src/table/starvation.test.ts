import { SILENCE } from '@ludus/match';
import { expect, it } from 'vitest';
import { CoreWatch, Starved } from './starvation.ts';

/** Each seat answers 30 times alike. Returns the answer at which it was given up, if it was. */
function watch(mine, theirs = {}, { watches = [true, true], moves = 30, budgetMs = 1000 } = {}) {
  const cores = new CoreWatch(watches);
  let move = 0;
  try {
    for (; move < moves; move++) {
      for (const [seat, { cpuMs = 20, waitedMs = 0, asideMs = 0 }] of [mine, theirs].entries())
        cores.note({ seat, budgetMs }, { ...SILENCE, cpuMs, waits: { waitedMs, asideMs } });
    }
    cores.conclude();
    return undefined;
  } catch (error) {
    if (!(error instanceof Starved)) throw error;
    return move;
  }
}

it('lets a bot lose a fifth of its time, and no more', () => {
  expect(watch({ cpuMs: 41, waitedMs: 10 })).toBeUndefined();
  expect(watch({ cpuMs: 39, waitedMs: 10 })).toBe(30);
});

it('gives up a hopeless match early', () => {
  expect(watch({ cpuMs: 100, waitedMs: 300 })).toBe(4);
});

it('minds no wait of a bot that does not watch the clock, or answers at once', () => {
  expect(watch({ waitedMs: 60 }, {}, { watches: [false, true] })).toBeUndefined();
  expect(watch({ cpuMs: 0.3, waitedMs: 60 })).toBeUndefined();
});

it('minds no wait beyond the limit, in which it could not have thought', () => {
  expect(watch({ cpuMs: 45, waitedMs: 200 }, {}, { budgetMs: 50 })).toBeUndefined();
});

it("does not let a bot escape a loss by taking its opponent's core", () => {
  expect(watch({ waitedMs: 20 }, { asideMs: 20 })).toBeUndefined();
  expect(watch({ waitedMs: 20, asideMs: 20 })).toBe(30);
});

it('counts a first move only if it is the only one', () => {
  expect(watch({ cpuMs: 500, waitedMs: 1500 }, {}, { moves: 1, budgetMs: 5000 })).toBe(1);
  expect(watch({ cpuMs: 50, waitedMs: 150 }, {}, { moves: 1 })).toBeUndefined();
});
