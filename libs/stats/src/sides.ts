// Two-seat games in which the seat matters: some players take only one, or each seat is rated apart.

import { Matrix } from 'ml-matrix';
import { DEFAULT_PRIOR_DRAWS, addTo, fitBradleyTerry, type Meeting } from './bradley-terry.ts';
import { LOGITS_PER_ELO, Z_95, expectedScore } from './elo.ts';
import { MIN_SAMPLES, rateMeetings, type Rating } from './pool.ts';

/** `first` had the first seat. */
export type SeatedGame = Omit<Meeting, 'games'>;

/** So many samples that went alike. A sample is one game, or two that share their luck. */
export interface SeatedSamples {
  readonly count: number;
  readonly games: readonly SeatedGame[];
}

export type Advantage = Pick<Rating, 'elo' | 'eloLow' | 'eloHigh'>;

function meetingsOf(players: number, all: readonly SeatedSamples[]): Meeting[] {
  const rows = new Map<number, Meeting>();
  for (const { count, games } of all) {
    for (const { first, second, firstPoints } of games) {
      const row = rows.get(first * players + second);
      rows.set(first * players + second, {
        first,
        second,
        games: (row?.games ?? 0) + count,
        firstPoints: (row?.firstPoints ?? 0) + count * firstPoints,
      });
    }
  }
  return [...rows.values()];
}

/**
 * Whether the players can be put on steps so that the first seat is always one step up. Moving each by
 * its step then explains the results exactly as an advantage of the first seat would.
 */
function isConfounded(players: number, meetings: readonly Meeting[]): boolean {
  const links = Array.from({ length: players }, (): [other: number, rise: number][] => []);
  for (const { first, second } of meetings) {
    links[first]?.push([second, -1]);
    links[second]?.push([first, 1]);
  }
  const steps = new Map<number, number>();
  for (let start = 0; start < players; start++) {
    const reached = steps.has(start) ? [] : [start];
    for (const player of reached) {
      const step = steps.get(player) ?? 0;
      steps.set(player, step);
      for (const [other, rise] of links[player] ?? []) {
        if (!steps.has(other)) reached.push(other);
        else if (steps.get(other) !== step + rise) return false;
        steps.set(other, step + rise);
      }
    }
  }
  return true;
}

function provisionalPlayers(players: number, all: readonly SeatedSamples[]): boolean[] {
  const seen = Array.from({ length: players }, () => ({ samples: 0, scores: new Set<number>() }));
  for (const { count, games } of all) {
    const points = new Map<number, number[]>();
    for (const { first, second, firstPoints } of games) {
      points.set(first, [...(points.get(first) ?? []), firstPoints]);
      points.set(second, [...(points.get(second) ?? []), 1 - firstPoints]);
    }
    for (const [player, [one = 0, other = one]] of points) {
      const own = seen[player];
      if (!own) throw new Error(`there is no player ${player}`);
      own.samples += count;
      own.scores.add(one + other);
    }
  }
  return seen.map(({ samples, scores }) => samples < MIN_SAMPLES || scores.size < 2);
}

/** The filling of the sandwich. A fitted advantage comes after the players' ratings. */
function spreadOf(players: number, ratings: readonly number[], all: readonly SeatedSamples[]) {
  const spread = Matrix.zeros(ratings.length, ratings.length);
  for (const { count, games } of all) {
    const slopes = games.flatMap(({ first, second, firstPoints }): [number, number][] => {
      const lead = (ratings[first] ?? 0) - (ratings[second] ?? 0) + (ratings[players] ?? 0);
      const slope = LOGITS_PER_ELO * (firstPoints - expectedScore(lead));
      const gaining = ratings.length > players ? [first, players] : [first];
      return [[second, -slope], ...gaining.map((index): [number, number] => [index, slope])];
    });
    for (const [row, one] of slopes)
      for (const [column, other] of slopes) addTo(spread, row, column, count * one * other);
  }
  return spread;
}

/**
 * Bradley-Terry ratings with 95% intervals, and the first seat's advantage in Elo. That is null where
 * the games cannot tell it from strength, and the ratings then include it.
 */
export function rateSeated(
  players: number,
  samples: readonly SeatedSamples[],
): { ratings: Rating[]; advantage: Advantage | null } {
  const all = samples.filter(({ count }) => count > 0);
  const meetings = meetingsOf(players, all);
  const fit = fitBradleyTerry(
    players,
    meetings,
    DEFAULT_PRIOR_DRAWS,
    !isConfounded(players, meetings),
  );
  const spread = spreadOf(players, fit.ratings, all);
  const provisional = provisionalPlayers(players, all);
  const ratings = rateMeetings(
    meetings,
    {
      provisional,
      margins: (sandwich) => sandwich(spread).map((variance) => Z_95 * Math.sqrt(variance)),
      provisionalMargin: (plain) => plain,
    },
    fit,
  );

  const elo = fit.ratings[players];
  if (elo === undefined) return { ratings, advantage: null };
  const row = fit.covariance.getRowVector(players);
  const doubtful = meetings.some(
    ({ first, second }) => provisional[first] === true || provisional[second],
  );
  const variance = doubtful ? row.get(0, players) : row.mmul(spread).dot(row);
  const margin = Z_95 * Math.sqrt(Math.max(0, variance));
  return { ratings, advantage: { elo, eloLow: elo - margin, eloHigh: elo + margin } };
}
