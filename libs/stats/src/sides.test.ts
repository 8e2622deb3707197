import { expect, it } from 'vitest';
import { expectedScore } from './elo.ts';
import { ratePool } from './pool.ts';
import { rateSeated } from './sides.ts';

/** Single games that go exactly as a lead of so many Elo predicts. */
function singles(first, second, lead, games = 1e6) {
  const wins = games * expectedScore(lead);
  return [
    { count: wins, games: [{ first, second, firstPoints: 1 }] },
    { count: games - wins, games: [{ first, second, firstPoints: 0 }] },
  ];
}

const elos = ({ ratings }) => ratings.map(({ elo }) => Math.round(elo) + 0);

it('tells the advantage from strength through one player that takes both seats', () => {
  // Strengths of 100, -100 and 0, and 60 for the first seat.
  const rated = rateSeated(3, [
    ...singles(0, 1, 260),
    ...singles(0, 2, 160),
    ...singles(2, 1, 160),
  ]);
  expect(elos(rated)).toEqual([100, -100, 0]);
  expect(rated.advantage.elo).toBeCloseTo(60, 1);
});

it.each([
  [
    'each player keeps to a seat',
    [
      [0, 2],
      [0, 3],
      [1, 2],
      [1, 3],
    ],
  ],
  [
    'a chain has no loop',
    [
      [0, 1],
      [1, 2],
      [2, 3],
    ],
  ],
])('fits no advantage where %s', (_name, pairs) => {
  const samples = pairs.flatMap(([first, second]) => singles(first, second, 50));
  expect(rateSeated(4, samples).advantage).toBeNull();
});

it('gives single games the binomial interval, not that of pairs', () => {
  const [{ elo, eloHigh, provisional }] = rateSeated(2, singles(0, 1, 0, 10_000)).ratings;
  // Half of 1.96 * (400 / ln 10) / sqrt(n / 4), since each player is half the lead from the mean.
  expect(eloHigh - elo).toBeCloseTo(3.405, 2);
  expect(provisional).toBe(false);
});

it('agrees with the ratings of pairs when no seat is better', () => {
  const pair = (count, asFirst, asSecond) => ({
    count,
    games: [
      { first: 0, second: 1, firstPoints: asFirst },
      { first: 1, second: 0, firstPoints: 1 - asSecond },
    ],
  });
  const { ratings, advantage } = rateSeated(2, [
    pair(50, 1, 1),
    pair(20, 1, 0),
    pair(20, 0, 1),
    pair(10, 0, 0),
  ]);
  const [expected] = ratePool(2, [{ first: 0, second: 1, counts: [10, 0, 40, 0, 50] }]);
  expect(advantage.elo).toBeCloseTo(0, 6);
  expect(ratings[0].elo).toBeCloseTo(expected.elo, 6);
  expect(ratings[0].eloHigh).toBeCloseTo(expected.eloHigh, 6);
});

it('keeps a perfect score finite, and marks it', () => {
  const [best] = rateSeated(2, singles(0, 1, Infinity, 100)).ratings;
  expect(best).toMatchObject({ provisional: true });
  expect(best.eloLow).toBeGreaterThan(0);
  expect(best.eloHigh).toBeLessThan(1000);
});
