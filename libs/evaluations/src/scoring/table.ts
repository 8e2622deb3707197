// More than two seats: in each match, a bot ranks above, beside or below each of the others.

import { noMoments, rateTables } from '@ludus/stats';
import { duel } from './duel.ts';
import { itemAt } from './item-at.ts';
import type { ScoredSample, Scoring } from './scoring.ts';
import { halfPointsOfFirst, timesAbove, type Played, type Tally } from './tally.ts';

const gridFor = (members: readonly Played[]) => members.map(() => members.map(() => 0));

function addAt(grid: number[][], row: number, column: number, amount: number): void {
  const cells = itemAt(grid, row);
  cells[column] = (cells[column] ?? NaN) + amount;
}

function add(tally: Tally, { sample, members, whole, addMoments }: ScoredSample): void {
  const table = (tally.table ??= { above: gridFor(members), halfPoints: [], moments: noMoments() });
  if (whole && table.halfPoints.length === 0) table.halfPoints = gridFor(members);
  const totals = members.map(() => 0);
  for (let one = 0; one < members.length; one++) {
    for (let other = 0; other < one; other++) {
      const ours = itemAt(members, one);
      const theirs = itemAt(members, other);
      const above = timesAbove(ours, theirs);
      const below = timesAbove(theirs, ours);
      addAt(table.above, one, other, above);
      addAt(table.above, other, one, below);
      if (!whole) continue;
      addAt(table.halfPoints, one, other, ours.length + above - below);
      addAt(table.halfPoints, other, one, ours.length + below - above);
      totals[one] = (totals[one] ?? NaN) + ours.length + above - below;
      totals[other] = (totals[other] ?? NaN) + ours.length + below - above;
    }
  }
  if (whole) addMoments(table.moments, sample, totals);
}

const ranks: Scoring = {
  ratesSingleMatches: false,
  add,
  games: (matches) => matches,
  points: halfPointsOfFirst,
  standings(names, pairings, ranked) {
    const tables = pairings.flatMap(({ members, ownSeeds, tally }) =>
      tally.table ? [{ ...tally.table, members, ownSeeds, gamesPerSample: members.length }] : [],
    );
    return { ratings: rateTables(names.length, tables, ranked), countsPlaces: true };
  },
};

export const table: Scoring = {
  ...ranks,
  // A list may have duels among its tables. It is not rated, and its stored tallies have them as duels.
  add: (tally, scored) => (scored.members.length === 2 ? duel() : ranks).add(tally, scored),
};

/** Tables of several sizes. A duel is a table of two, and a match weighs the same for a bot at any of them. */
export const mixedTables: Scoring = { ...ranks, ownSeeds: true };
