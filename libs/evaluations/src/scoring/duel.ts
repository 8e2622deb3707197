// Two seats: a match is won, drawn or lost.

import { ratePool, type Ranked } from '@ludus/stats';
import { itemAt } from './item-at.ts';
import type { Fit, ScoredSample, Scoring } from './scoring.ts';
import { UNPLAYED, hasSingles, rateWithAdvantage, sidesOf } from './sides.ts';
import {
  DISCOUNT_SCALE,
  halfPointsOfFirst,
  type Played,
  type TalliedPairing,
  type Tally,
} from './tally.ts';

function digitOf(members: readonly Played[], offset: number): number {
  if (offset < 0) return UNPLAYED;
  const mine = members[0]?.[offset];
  const theirs = members[1]?.[offset];
  return mine && theirs ? 1 + Math.sign(theirs.rank - mine.rank) : UNPLAYED;
}

const cellOf = (members: readonly Played[], firstRotation: number) =>
  digitOf(members, 0 - firstRotation) + 4 * digitOf(members, 1 - firstRotation);

const noCells = () => new Array<number>(16).fill(0);

function countIn(cells: number[] | undefined, cell: number, amount = 1): void {
  if (cells) cells[cell] = (cells[cell] ?? 0) + amount;
}

function add(tally: Tally, { members, firstRotation, whole, alike }: ScoredSample): void {
  if (tally.matches === 0) tally.sides = { played: noCells(), rated: noCells() };
  const { sides } = tally;
  const cell = cellOf(members, firstRotation);
  countIn(sides?.played, cell);
  if (!whole) return;
  countIn(sides?.rated, cell);
  // Rounded down, so that the shares of a sample never add up to less than one.
  if (sides && alike > 1)
    countIn((sides.discounts ??= noCells()), cell, Math.floor(DISCOUNT_SCALE * (1 - 1 / alike)));
  if (members[0]?.length === 2) countIn(tally.counts, halfPointsOfFirst(members));
}

function rate(bots: number, pairings: readonly TalliedPairing[], ranked?: Ranked): Fit {
  if (hasSingles(pairings)) return rateWithAdvantage(bots, pairings, ranked);
  const pairs = pairings.map(({ members, tally: { counts } }) => ({
    first: itemAt(members, 0),
    second: itemAt(members, 1),
    counts,
  }));
  return { ratings: ratePool(bots, pairs, ranked) };
}

export const duel = (game: { readonly sides?: readonly string[] } = {}): Scoring => ({
  ratesSingleMatches: true,
  add,
  games: (matches) => matches,
  points: halfPointsOfFirst,
  standings: (names, pairings, ranked) => ({
    ...rate(names.length, pairings, ranked),
    sides: sidesOf(names, pairings, game),
  }),
});
