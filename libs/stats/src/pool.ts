import { Matrix } from 'ml-matrix';
import { addAt, quadraticForms, squaredProducts, zeroRows, type Rows } from './algebra.ts';
import { addTo, fitBradleyTerry, type Meeting } from './bradley-terry.ts';
import { LOGITS_PER_ELO, Z_95, expectedScore } from './elo.ts';
import { groupsOf } from './groups.ts';

/** With fewer, the spread between samples says too little about itself. */
export const MIN_SAMPLES = 30;

/**
 * Two players' samples. A sample is one seed played from both seats, and its two games are not
 * independent. `counts[i]` samples gave the first player `i` half points: the pentanomial.
 */
export interface PairedResults {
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

/** A covariance matrix, or the vectors whose outer products add up to it. */
export type Covariance = Matrix | Rows;

/** Turns the spread of the gradient into the variance of each rating less its group's mean. */
type Sandwich = (spread: Covariance) => number[];

function sandwichOf(covariance: Matrix, groups: readonly (readonly number[])[]): Sandwich {
  const centred = zeroRows(covariance.rows);
  centred.forEach((row, unknown) => {
    for (const members of groups) {
      const total = members.reduce((all, player) => all + covariance.get(unknown, player), 0);
      for (const player of members)
        addAt(row, player, covariance.get(unknown, player) - total / members.length);
    }
  });
  return (spread) =>
    spread instanceof Matrix
      ? quadraticForms(spread, centred).map((variance) => Math.max(0, variance))
      : squaredProducts(spread, centred);
}

/** Margins are half of a 95% interval. */
interface Errors {
  readonly provisional: readonly boolean[];
  margins(sandwich: Sandwich, ratings: readonly number[]): number[];
  /** In a group with a provisional player. `plain` takes all games as independent. */
  provisionalMargin(plain: number, margin: number): number;
}

export function rateMeetings(
  meetings: readonly Meeting[],
  errors: Errors,
  { ratings, covariance } = fitBradleyTerry(errors.provisional.length, meetings),
): Rating[] {
  const { provisional } = errors;
  const players = provisional.length;
  const groups = groupsOf(players, meetings);
  const margins = errors.margins(sandwichOf(covariance, groups), ratings);

  const rated = new Array<Rating>(players);
  groups.forEach((members, group) => {
    const mean = sum(members.map((player) => ratings[player] ?? 0)) / members.length;
    // The sandwich collapses on a perfect score, and the mean carries that to the whole group.
    const doubtful = members.some((player) => provisional[player]);
    const plainVariances =
      members.length === 1
        ? members.map((player) => covariance.get(player, player))
        : variancesAboutMean(covariance, members);
    members.forEach((player, index) => {
      const elo = (ratings[player] ?? 0) - mean;
      const [plain, own] = [Z_95 * Math.sqrt(plainVariances[index] ?? 0), margins[player] ?? 0];
      const margin = doubtful ? errors.provisionalMargin(plain, own) : own;
      rated[player] = {
        elo,
        eloLow: elo - margin,
        eloHigh: elo + margin,
        provisional: provisional[player] ?? true,
        group,
      };
    });
  });
  return rated;
}

/** Bradley-Terry ratings with 95% intervals, by player. The order of the results does not matter. */
export function ratePool(players: number, all: readonly PairedResults[]): Rating[] {
  const results = all.filter(({ counts }) => sum(counts) > 0);
  return rateMeetings(results.map(meetingOf), {
    provisional: provisionalPlayers(players, results),
    margins: (sandwich, ratings) =>
      sandwich(spreadBetweenSamples(ratings, results)).map(
        (variance) => Z_95 * Math.sqrt(variance),
      ),
    provisionalMargin: (plain) => plain,
  });
}
