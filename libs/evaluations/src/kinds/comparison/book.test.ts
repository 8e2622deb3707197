import { conditionsFor } from '#test/games.ts';
import { Hypotheses } from '@ludus/contracts';
import { createRandom } from '@ludus/match';
import { entryOfSeed, seedOfMatch } from '@ludus/match/node';
import { expect, it } from 'vitest';
import { chooseScoring } from '../../scoring/index.ts';
import { Evidence } from './evidence.ts';
import { planComparisonOf } from './plan.ts';

const TRIALS = 300;
const book = { hash: '0'.repeat(64), count: 40 };
const conditions = { ...conditionsFor({ game: 'chess' }), book };
const scoring = chooseScoring(undefined, 2, conditions);
const resultFor = (winner) => ({
  seats: [0, 1].map((seat) => ({ rank: winner === 1 - seat ? 2 : 1, score: 0 })),
});

/** The engines are equal, and each game of the book has its one result: a win for either seat, or a draw. */
function passes(trial, test, cycles = 1) {
  const random = createRandom(trial, 0);
  const results = Array.from({ length: 40 }, () =>
    [0, 1].map(() => resultFor(Math.floor(3 * random()))),
  );
  const base = { conditions, entrants: [{ name: 'new' }, { name: 'old' }], seats: 2, test };
  const { spec, pairings } = planComparisonOf(base, scoring, 100_000, Infinity);
  const evidence = new Evidence({ spec, scoring, state: null });
  const played = new Set();
  for (let sample = 0; sample < cycles * pairings[0].samples && !evidence.isOver; sample++) {
    const opening = entryOfSeed(seedOfMatch(conditions, trial, sample), book.count);
    if (cycles === 1) expect(played).not.toContain(opening);
    evidence.add([{ samples: [results[opening]], isCopy: played.has(opening) }]);
    played.add(opening);
  }
  return evidence.verdict === 'stronger';
}

const shareOfPasses = (trials, given, cycles) =>
  [...Array(trials).keys()].filter((trial) => passes(trial, Hypotheses.parse(given), cycles))
    .length / trials;

it.each([20, 50, 100, 200])(
  'calls equal engines stronger no more often than alpha on a book of 40, with H1 at %i nElo',
  (elo1) => {
    expect(shareOfPasses(TRIALS, { elo1 })).toBeLessThanOrEqual(0.05);
  },
);

it('would pass them far more often if the book wrapped round', () => {
  expect(shareOfPasses(60, { elo1: 50 }, 10)).toBeGreaterThan(0.12);
});
