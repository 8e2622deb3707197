import { expect, it } from 'vitest';
import { fitBradleyTerry } from './bradley-terry.ts';
import { variancesAboutMean } from './pool.ts';

// Each row: the two players, their games, and the first one's points.
const WITH_DRAWS = [
  [0, 1, 40, 24],
  [0, 2, 40, 30.5],
  [1, 2, 40, 24.5],
];
const PERFECT_SCORES = [
  [0, 1, 10, 10],
  [0, 2, 10, 10],
  [0, 3, 10, 10],
  [1, 2, 10, 6],
  [1, 3, 10, 10],
  [2, 3, 10, 10],
];

it.each([
  ['draws', WITH_DRAWS, 2, [87.829762, 3.038307, -90.868069], [27.722243, 26.529603, 27.815514]],
  [
    'perfect scores',
    PERFECT_SCORES,
    2,
    [534.589742, 27.564324, -27.564324, -534.589742],
    [139.92253, 80.754309, 80.754309, 139.92253],
  ],
  [
    'a weaker prior',
    PERFECT_SCORES,
    1,
    [649.590503, 30.727647, -30.727647, -649.590503],
    [196.165687, 102.825816, 102.825816, 196.165687],
  ],
])('matches the reference figures with %s', (_name, rows, priorDraws, elos, errors) => {
  const meetings = rows.map(([first, second, games, firstPoints]) => ({
    first,
    second,
    games,
    firstPoints,
  }));
  const { ratings, covariance } = fitBradleyTerry(elos.length, meetings, priorDraws);
  const mean = ratings.reduce((sum, rating) => sum + rating) / ratings.length;
  const near = (figures) => figures.map((figure) => expect.closeTo(figure, 4));
  expect(ratings.map((rating) => rating - mean)).toEqual(near(elos));
  expect(variancesAboutMean(covariance, [...elos.keys()]).map(Math.sqrt)).toEqual(near(errors));
});

it('stays finite down a long chain of perfect scores', () => {
  const meetings = Array.from({ length: 29 }, (_, first) => ({
    first,
    second: first + 1,
    games: 1e6,
    firstPoints: 1e6,
  }));
  const { ratings } = fitBradleyTerry(30, meetings);
  expect(ratings.every(Number.isFinite)).toBe(true);
  expect(ratings).toEqual(ratings.toSorted((one, other) => other - one));
});

it('finds each gap of a long chain, and its variance, without a prior', () => {
  const meetings = Array.from({ length: 299 }, (_, first) => ({
    first,
    second: first + 1,
    games: 11 * 10 ** (first % 4),
    firstPoints: 10 * 10 ** (first % 4),
  }));
  const { ratings, covariance } = fitBradleyTerry(300, meetings, 0);
  expect(ratings).toEqual(ratings.map((_, player) => expect.closeTo(-400 * player, 4)));
  const variance = meetings.reduce((sum, { games }) => sum + 12.1 / games, 0);
  expect(covariance.get(299, 299) * (Math.LN10 / 400) ** 2).toBeCloseTo(variance, 5);
});
