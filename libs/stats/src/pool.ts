import { Matrix } from 'ml-matrix';
import {
  addAt,
  addTo,
  quadraticForms,
  squaredProducts,
  zeroRows,
  type Covariance,
  type Difference,
} from './algebra.ts';
import { fitBradleyTerry } from './bradley-terry.ts';
import { LOGITS_PER_ELO, Z_95, expectedScore } from './elo.ts';
import { MIN_SAMPLES } from './few-samples.ts';
import { groupsOf, type Meeting } from './groups.ts';
import { losOf } from './quantile.ts';

/**
 * Two players' samples. A sample is one seed played from both seats, and its two games are not
 * independent. `counts[i]` samples gave the first player `i` half points: the pentanomial.
 */
interface PairedResults {
  readonly first: number;
  readonly second: number;
  readonly counts: readonly number[];
}

export interface Rating {
  /** The mean of the player's group is 0. */
  readonly elo: number;
  readonly eloLow: number;
  readonly eloHigh: number;
  /** Too few samples, or all of one kind. The interval then takes games as independent. */
  readonly provisional: boolean;
  /** Players are in one group if a chain of games links them. Groups cannot be compared. */
  readonly group: number;
}

export interface RankedRating extends Rating {
  /** The likelihood that it is stronger than the next player of its group and ranking. */
  readonly lead: { readonly next: number; readonly los: number } | null;
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

function meetingOf({ first, second, counts }: PairedResults): Meeting {
  const firstPoints = counts.reduce((total, count, half) => total + (count * half) / 2, 0);
  return { first, second, games: 2 * sum(counts), firstPoints };
}

/** The filling of the sandwich estimator: each sample's share of the gradient, times itself. */
function spreadBetweenSamples(
  ratings: readonly number[],
  results: readonly PairedResults[],
): Matrix {
  const spread = Matrix.zeros(ratings.length, ratings.length);
  for (const { first, second, counts } of results) {
    const expected = 2 * expectedScore((ratings[first] ?? 0) - (ratings[second] ?? 0));
    const squares = counts.reduce(
      (total, count, half) => total + count * (LOGITS_PER_ELO * (half / 2 - expected)) ** 2,
      0,
    );
    addTo(spread, first, first, squares);
    addTo(spread, second, second, squares);
    addTo(spread, first, second, -squares);
    addTo(spread, second, first, -squares);
  }
  return spread;
}

/** For each member of a group, the variance of its rating less the group's mean. */
export function variancesAboutMean(covariance: Matrix, group: readonly number[]): number[] {
  const rowMeans = group.map(
    (row) => group.reduce((total, column) => total + covariance.get(row, column), 0) / group.length,
  );
  const mean = sum(rowMeans) / group.length;
  return group.map((player, index) =>
    Math.max(0, covariance.get(player, player) - 2 * (rowMeans[index] ?? 0) + mean),
  );
}

function provisionalPlayers(players: number, results: readonly PairedResults[]): boolean[] {
  const own = Array.from({ length: players }, () => [0, 0, 0, 0, 0]);
  const count = (player: number, half: number, samples: number) => {
    const cells = own[player];
    if (cells) cells[half] = (cells[half] ?? 0) + samples;
  };
  for (const { first, second, counts } of results) {
    counts.forEach((samples, half) => {
      count(first, half, samples);
      count(second, 4 - half, samples);
    });
  }
  return own.map((cells) => sum(cells) < MIN_SAMPLES || cells.filter(Boolean).length < 2);
}

/**
 * Turns the spread of the gradient into the variance of each rating less its group's mean, and after
 * those into that of each gap between neighbours.
 */
type Sandwich = (spread: Covariance) => number[];

function sandwichOf(
  covariance: Matrix,
  players: number,
  groups: readonly (readonly number[])[],
  gaps: readonly Difference[],
): Sandwich {
  const centred = zeroRows(covariance.rows, players);
  centred.forEach((row, unknown) => {
    for (const members of groups) {
      const total = members.reduce((all, player) => all + covariance.get(unknown, player), 0);
      for (const player of members)
        addAt(row, player, covariance.get(unknown, player) - total / members.length);
    }
  });
  return (spread) =>
    spread instanceof Matrix
      ? quadraticForms(spread, centred, gaps).map((variance) => Math.max(0, variance))
      : squaredProducts(spread, centred, gaps);
}

/** Margins are half of a 95% interval. */
interface Errors {
  readonly provisional: readonly boolean[];
  variances(sandwich: Sandwich, ratings: readonly number[]): number[];
  /** Of a figure about these players. By default, the normal distribution's. */
  margin?(variance: number, players: readonly number[]): number;
  /** Where a provisional player has a part in it. `plain` takes all games as independent. */
  provisionalMargin(plain: number, margin: number): number;
}

/** The number of the ranking in which a player has its place. One that has none still counts in the fit. */
export type Ranked = (player: number) => number | undefined;

const rankingsIn = (members: readonly number[], ranked: Ranked) =>
  [...new Set(members.map(ranked))]
    .filter((ranking) => ranking !== undefined)
    .map((ranking) => members.filter((player) => ranked(player) === ranking));

/** Each ranked member with the next. Those that are level to two places stay in their order, as in standings. */
function neighboursIn(members: readonly number[], elos: ReadonlyMap<number, number>): Difference[] {
  const shown = (player: number) => Math.round(100 * (elos.get(player) ?? 0));
  const order = members.toSorted((one, other) => shown(other) - shown(one) || one - other);
  return order.slice(1).map((next, place) => [order[place] ?? next, next]);
}

export const varianceOfGap = (covariance: Matrix, one: number, other: number) =>
  Math.max(
    0,
    covariance.get(one, one) + covariance.get(other, other) - 2 * covariance.get(one, other),
  );

export function rateMeetings(
  meetings: readonly Meeting[],
  errors: Errors,
  ranked: Ranked = () => 0,
  { ratings, covariance } = fitBradleyTerry(errors.provisional.length, meetings),
): RankedRating[] {
  const { provisional } = errors;
  const players = provisional.length;
  const groups = groupsOf(players, meetings);
  const elos = new Map(
    groups.flatMap((members) => {
      const mean = sum(members.map((player) => ratings[player] ?? 0)) / members.length;
      return members.map((player) => [player, (ratings[player] ?? 0) - mean] as const);
    }),
  );
  const gaps = groups
    .flatMap((members) => rankingsIn(members, ranked))
    .flatMap((members) => neighboursIn(members, elos));
  const variances = errors.variances(sandwichOf(covariance, players, groups, gaps), ratings);
  const marginAt = (index: number, about: readonly number[], plainVariance?: number) => {
    const variance = variances[index] ?? 0;
    const own = errors.margin?.(variance, about) ?? Z_95 * Math.sqrt(variance);
    if (plainVariance === undefined) return own;
    return errors.provisionalMargin(Z_95 * Math.sqrt(plainVariance), own);
  };

  const leads = new Map(
    gaps.map((gap, index) => {
      const [player, next] = gap;
      const doubtful = gap.some((each) => provisional[each]);
      const plain = doubtful ? varianceOfGap(covariance, player, next) : undefined;
      const lead = (ratings[player] ?? 0) - (ratings[next] ?? 0);
      return [player, { next, los: losOf(lead, marginAt(players + index, gap, plain) / Z_95) }];
    }),
  );

  const rated = new Array<RankedRating>(players);
  groups.forEach((members, group) => {
    // The sandwich collapses on a perfect score, and the mean carries that to the whole group.
    const doubtful = members.some((player) => provisional[player]);
    const plainVariances =
      members.length === 1
        ? members.map((player) => covariance.get(player, player))
        : variancesAboutMean(covariance, members);
    members.forEach((player, index) => {
      const elo = elos.get(player) ?? 0;
      const margin = marginAt(player, [player], doubtful ? plainVariances[index] : undefined);
      rated[player] = {
        elo,
        eloLow: elo - margin,
        eloHigh: elo + margin,
        provisional: provisional[player] ?? true,
        group,
        lead: leads.get(player) ?? null,
      };
    });
  });
  return rated;
}

/** Bradley-Terry ratings with 95% intervals, by player. The order of the results does not matter. */
export function ratePool(
  players: number,
  all: readonly PairedResults[],
  ranked?: Ranked,
): RankedRating[] {
  const results = all.filter(({ counts }) => sum(counts) > 0);
  const errors: Errors = {
    provisional: provisionalPlayers(players, results),
    variances: (sandwich, ratings) => sandwich(spreadBetweenSamples(ratings, results)),
    provisionalMargin: (plain) => plain,
  };
  return rateMeetings(results.map(meetingOf), errors, ranked);
}
