import { Matrix } from 'ml-matrix';
import { addTo, fitBradleyTerry, type Meeting } from './bradley-terry.ts';
import { LOGITS_PER_ELO, Z_95, expectedScore } from './elo.ts';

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
  return {
    first,
    second,
    games: 2 * sum(counts),
    firstPoints: sum(counts.map((count, half) => (count * half) / 2)),
  };
}

function groupsOf(players: number, meetings: readonly Meeting[]): number[][] {
  const neighbours = Array.from({ length: players }, (): number[] => []);
  for (const { first, second } of meetings) {
    neighbours[first]?.push(second);
    neighbours[second]?.push(first);
  }
  const seen = new Set<number>();
  const groups = [];
  for (let start = 0; start < players; start++) {
    if (seen.has(start)) continue;
    const group = new Set([start]);
    for (const player of group) {
      seen.add(player);
      for (const next of neighbours[player] ?? []) group.add(next);
    }
    groups.push([...group]);
  }
  return groups;
}

/** The filling of the sandwich estimator: each sample's share of the gradient, times itself. */
function spreadBetweenSamples(
  ratings: readonly number[],
  results: readonly PairedResults[],
): Matrix {
  const spread = Matrix.zeros(ratings.length, ratings.length);
  for (const { first, second, counts } of results) {
    const expected = 2 * expectedScore((ratings[first] ?? 0) - (ratings[second] ?? 0));
    const squares = sum(
      counts.map((count, half) => count * (LOGITS_PER_ELO * (half / 2 - expected)) ** 2),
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
    (row) => sum(group.map((column) => covariance.get(row, column))) / group.length,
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
 * `marginsOf` gives half of each player's 95% interval. Its `sandwich` turns the spread of the
 * gradient into the variance of each rating.
 */
export function rateMeetings(
  meetings: readonly Meeting[],
  provisional: readonly boolean[],
  marginsOf: (ratings: readonly number[], sandwich: (spread: Matrix) => number[]) => number[],
): Rating[] {
  const players = provisional.length;
  const { ratings, covariance } = fitBradleyTerry(players, meetings);
  const groups = groupsOf(players, meetings);
  const byPlayer = (matrix: Matrix) => {
    const variances = matrix.diag();
    for (const members of groups.filter(({ length }) => length > 1)) {
      const aboutMean = variancesAboutMean(matrix, members);
      members.forEach((player, index) => (variances[player] = aboutMean[index] ?? 0));
    }
    return variances;
  };
  const plain = byPlayer(covariance).map((variance) => Z_95 * Math.sqrt(variance));
  const robust = marginsOf(ratings, (spread) => byPlayer(covariance.mmul(spread).mmul(covariance)));

  const rated = new Array<Rating>(players);
  groups.forEach((members, group) => {
    const mean = sum(members.map((player) => ratings[player] ?? 0)) / members.length;
    // The sandwich collapses on a perfect score, and the mean carries that to the whole group.
    const margins = members.some((player) => provisional[player]) ? plain : robust;
    for (const player of members) {
      const elo = (ratings[player] ?? 0) - mean;
      const margin = margins[player] ?? 0;
      rated[player] = {
        elo,
        eloLow: elo - margin,
        eloHigh: elo + margin,
        provisional: provisional[player] ?? true,
        group,
      };
    }
  });
  return rated;
}

/** Bradley-Terry ratings with 95% intervals, by player. The order of the results does not matter. */
export function ratePool(players: number, all: readonly PairedResults[]): Rating[] {
  const results = all.filter(({ counts }) => sum(counts) > 0);
  return rateMeetings(
    results.map(meetingOf),
    provisionalPlayers(players, results),
    (ratings, sandwich) =>
      sandwich(spreadBetweenSamples(ratings, results)).map(
        (variance) => Z_95 * Math.sqrt(variance),
      ),
  );
}
