// More than two seats: in each match, a bot ranks above, beside or below each of the others.

import { addToMoments, noMoments, rateTables } from '@ludus/stats';
import { duel } from './duel.ts';
import type { ScoredSample, Scoring } from './scoring.ts';
import {
  halfPointsAgainst,
  halfPointsOfFirst,
  sum,
  timesAbove,
  type Played,
  type Tally,
} from './tally.ts';

function addToGrid(
  grid: readonly (readonly number[])[],
  members: readonly Played[],
  amountOf: (own: Played, other: Played) => number,
): number[][] {
  return members.map((own, row) =>
    members.map((other, column) => (grid[row]?.[column] ?? 0) + amountOf(own, other)),
  );
}

function add(tally: Tally, scored: ScoredSample): void {
  const { sample, members, whole } = scored;
  // A list may have tables of several sizes.
  if (members.length === 2) {
    duel().add(tally, scored);
    return;
  }
  const table = (tally.table ??= { above: [], halfPoints: [], moments: noMoments() });
  table.above = addToGrid(table.above, members, timesAbove);
  if (!whole) return;
  addToMoments(table.moments, sample, addToGrid([], members, halfPointsAgainst).map(sum));
  table.halfPoints = addToGrid(table.halfPoints, members, halfPointsAgainst);
}

export const table = (seats: number): Scoring => ({
  ratesSingleMatches: false,
  add,
  games: (matches) => matches,
  points: halfPointsOfFirst,
  standings(names, pairings, ranked) {
    const tables = pairings.flatMap(({ members, tally }) =>
      tally.table ? [{ ...tally.table, members, gamesPerSample: seats }] : [],
    );
    return { ratings: rateTables(names.length, tables, ranked), countsPlaces: true };
  },
});
