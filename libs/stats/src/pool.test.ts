import { createRandom } from '@ludus/match';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expectedScore } from './elo.ts';
import { ratePool } from './pool.ts';

const PAIRS = [
  [0, 1],
  [0, 2],
  [1, 2],
];

it("agrees with fishtest's figures for two bots, less the pull of the prior", () => {
  // Elo 55.58, from 28.28 to 83.58.
  const [first, second] = ratePool(2, [{ first: 0, second: 1, counts: [34, 54, 63, 64, 75] }]);
  expect(first.elo - second.elo).toBeCloseTo(55.58, 0);
  expect(2 * (first.eloHigh - first.eloLow)).toBeCloseTo(83.58 - 28.28, 0);
});

it.each([
  ['independent', 0],
  ['the same game twice', 1],
])('covers the true rating 19 times in 20 when the games of a pair are %s', (_name, sameness) => {
  const truth = [100, 0, -100];
  const random = createRandom(1, sameness);
  let covered = 0;
  for (let trial = 0; trial < 1000; trial++) {
    const results = PAIRS.map(([first, second]) => {
      const counts = [0, 0, 0, 0, 0];
      const game = () => Number(random() < expectedScore(truth[first] - truth[second]));
      for (let sample = 0; sample < 100; sample++)
        counts[sameness ? 4 * game() : 2 * (game() + game())]++;
      return { first, second, counts };
    });
    const [{ eloLow, eloHigh }] = ratePool(3, results);
    if (eloLow <= truth[0] && truth[0] <= eloHigh) covered++;
  }
  expect(covered).toBeGreaterThan(925);
  expect(covered).toBeLessThan(975);
});

it('does not depend on the order of the results, or on which bot is called first', () => {
  const counts = fc.array(fc.nat(50), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(fc.tuple(counts, counts, counts), (all) => {
      const results = PAIRS.map(([first, second], index) => ({
        first,
        second,
        counts: all[index],
      }));
      const mirrored = results.map(({ first, second, counts }) => ({
        first: second,
        second: first,
        counts: counts.toReversed(),
      }));
      const close = ratePool(3, results).map(({ elo, eloHigh }) => ({
        elo: expect.closeTo(elo, 4),
        eloHigh: expect.closeTo(eloHigh, 4),
      }));
      expect(ratePool(3, mirrored.toReversed())).toMatchObject(close);
    }),
  );
});

it.each([
  ['few samples', [1, 2, 3, 4, 5]],
  ['a perfect score', [0, 0, 0, 0, 500]],
  ['only draws', [0, 0, 500, 0, 0]],
])(
  'marks a rating from %s as provisional, with an interval that has not collapsed',
  (_name, counts) => {
    const [{ provisional, elo, eloHigh }] = ratePool(2, [{ first: 0, second: 1, counts }]);
    expect(provisional).toBe(true);
    expect(eloHigh - elo).toBeGreaterThan(5);
  },
);

it('centres groups that never met apart', () => {
  const ratings = ratePool(4, [
    { first: 0, second: 1, counts: [0, 0, 10, 20, 30] },
    { first: 2, second: 3, counts: [9, 9, 30, 9, 9] },
  ]);
  expect(ratings.map(({ group }) => group)).toEqual([0, 0, 1, 1]);
  expect([ratings[0].elo + ratings[1].elo, ratings[2].elo]).toEqual([
    expect.closeTo(0),
    expect.closeTo(0),
  ]);
});
