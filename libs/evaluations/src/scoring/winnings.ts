// A game that is played in duplicate: its scores are net winnings, and sum over a seed's seatings.

import type { Standing } from '@ludus/contracts';
import type { OptionValues, Winnings } from '@ludus/match';
import { noMoments, rateTables, ratesOf } from '@ludus/stats';
import { duel } from './duel.ts';
import { round } from './figures.ts';
import { itemAt } from './item-at.ts';
import type { ScoredSample, Scoring } from './scoring.ts';
import { hasSingles, sidesOf } from './sides.ts';
import type { Played, TalliedPairing, Tally } from './tally.ts';

/** Winnings are kept in millionths, since only whole numbers add up alike in any order. */
const WINNINGS_SCALE = 1e6;

function winningsOf(own: Played): number {
  let total = 0;
  for (const { score } of own) total += score;
  total *= WINNINGS_SCALE;
  // Halves round away from 0, so that what one member wins is what the other loses.
  return Math.sign(total) * Math.round(Math.abs(total));
}

/** A forfeit before the first round takes one. */
function roundsOf(own: Played): number {
  let total = 0;
  for (const { rounds = 0 } of own) total += rounds;
  return Math.max(1, total);
}

const signOfLead = (members: readonly Played[]) =>
  Math.sign(winningsOf(itemAt(members, 0)) - winningsOf(itemAt(members, 1)));

function addWinnings(tally: Tally, { sample, members, addMoments }: ScoredSample): void {
  const sums = (tally.winnings ??= { totals: noMoments() });
  const values = [];
  for (const own of members) values.push(winningsOf(own));
  for (const own of members) values.push(roundsOf(own));
  addMoments(sums.totals, sample, values);
  if (members.length > 2) return;
  const sign = signOfLead(members);
  addMoments((sums.signs ??= noMoments()), sample, [1 + sign, 1 - sign]);
}

function measureWinnings(
  bots: number,
  pairings: readonly TalliedPairing[],
  measure: Winnings<OptionValues>,
  options: OptionValues,
): Standing['winnings'][] {
  const standard = measure.standard(options);
  const series = pairings.flatMap(({ members, ownSeeds, tally: { winnings } }) =>
    winnings ? [{ members, ownSeeds, moments: winnings.totals }] : [],
  );
  return ratesOf(bots, series).map((found) => {
    if (!found) return undefined;
    const { samples, mean, margin } = found;
    const measured = (unit: string, perUnit: number) => {
      const convert = (value: number) => round((value * perUnit) / WINNINGS_SCALE, 4);
      return {
        unit: `${unit}/${measure.round}`,
        mean: convert(mean),
        low: margin === null ? null : convert(mean - margin),
        high: margin === null ? null : convert(mean + margin),
      };
    };
    return {
      ...measured(measure.unit, 1),
      samples,
      standard: measured(standard.unit, standard.perUnit),
    };
  });
}

/** Rated as `ranks` rates it, with each bot's rate of winning beside that. */
export const winnings = (
  ranks: Scoring,
  measure: Winnings<OptionValues>,
  options: OptionValues,
): Scoring => ({
  ...ranks,
  // One match goes to the better cards.
  ratesSingleMatches: false,
  add(tally, sample) {
    ranks.add(tally, sample);
    if (sample.whole) addWinnings(tally, sample);
  },
  standings: (names, pairings, ranked) => ({
    ...ranks.standings(names, pairings, ranked),
    winnings: measureWinnings(names.length, pairings, measure, options),
  }),
});

/** Heads-up, good cards win each match. Only the sum over both seatings says who played them better. */
export const headsUp = (game: { readonly sides?: readonly string[] }): Scoring => ({
  ...duel(game),
  games: () => 1,
  points: (members) => 1 + signOfLead(members),
  standings(names, pairings, ranked) {
    const duels = pairings.flatMap(({ members, tally }) => {
      const moments = tally.winnings?.signs;
      if (!moments) return [];
      const [first = 0, second = 0] = moments.sums.map(Number);
      return {
        members,
        moments,
        halfPoints: [
          [0, first],
          [second, 0],
        ],
        gamesPerSample: 1,
      };
    });
    return {
      ratings: rateTables(names.length, duels, ranked),
      sides: sidesOf(names, pairings, game),
      ...(hasSingles(pairings) && { advantage: null }),
    };
  },
});
