// Single games with no luck in common, such as results that were played elsewhere.

import { Matrix } from 'ml-matrix';
import { addAt, multiply, zeroRows } from './algebra.ts';
import { fitBradleyTerry } from './bradley-terry.ts';
import { LOGITS_PER_ELO, expectedScore, withInterval } from './elo.ts';
import { groupsOf, isConfounded, type Meetings } from './groups.ts';
import { varianceOfGap, variancesAboutMean, type Rating } from './pool.ts';
import { losOf } from './quantile.ts';
import { Ties } from './ties.ts';

/** Games that ended alike. The lower rank is the better, and a player may have several seats. */
interface RankedGames {
  readonly seats: readonly { readonly player: number; readonly rank: number }[];
  readonly times: number;
}

/** The pairs of one game are not independent, so the errors come from the spread between whole games. */
interface WholeGames {
  /** All that the meetings sum up, where each pair of a game of M seats has the weight 1/(M-1). */
  readonly games: Iterable<RankedGames>;
  /** Whether a player's games are too few, or too alike, for their spread to be trusted. */
  isProvisional(player: number): boolean;
}

interface IndependentOptions {
  /** With 0, `findSweep` and `isAdvantageUnbounded` must have found nothing. */
  readonly priorDraws: number;
  readonly withAdvantage: boolean;
  /** Ratings by player, which the fit keeps. A group without any has a mean of 0. */
  readonly anchors: ReadonlyMap<number, number>;
  /** If any game has more than two seats. No advantage can then be fitted. */
  readonly whole?: WholeGames | undefined;
}

/** The sandwich estimator, whose filling is each game's share of the gradient, times itself. */
function covarianceByGame(
  plain: Matrix,
  eloOf: (player: number) => number,
  games: Iterable<RankedGames>,
): Matrix {
  const spread = zeroRows(plain.rows);
  for (const { seats, times } of games) {
    const slope = LOGITS_PER_ELO / (seats.length - 1);
    const shares = seats.map(({ player, rank }) => {
      let surplus = 0;
      for (const other of seats) {
        if (other.player === player) continue;
        const points = (1 + Math.sign(other.rank - rank)) / 2;
        surplus += points - expectedScore(eloOf(player) - eloOf(other.player));
      }
      return { player, share: slope * surplus };
    });
    for (const one of shares) {
      for (const other of shares)
        addAt(spread[one.player], other.player, times * one.share * other.share);
    }
  }
  const bread = spread.map((_, row) => Float64Array.from(plain.getRow(row)));
  return new Matrix([...multiply(bread, multiply(spread, bread))]);
}

/**
 * Bradley-Terry ratings with 95% intervals, relative to the group's anchor or mean. The advantage is
 * null if it was not asked for, or if the games cannot tell it from strength.
 */
export function rateIndependent(
  players: number,
  meetings: Meetings,
  { priorDraws, withAdvantage, anchors, whole }: IndependentOptions,
) {
  const ties = new Ties(players, meetings, anchors);
  const fitted = withAdvantage && !isConfounded(players, ties.merged());
  const fit = fitBradleyTerry(players, meetings, priorDraws, fitted, ties);
  const { covariance } = fit;
  const eloOf = (unknown: number) => fit.ratings[unknown] ?? 0;
  const byGame = whole && covarianceByGame(covariance, eloOf, whole.games);
  /** A variance is the largest that these give. The sandwich collapses on a perfect score. */
  const covariancesFor = (about: readonly number[]) => {
    if (!byGame) return [covariance];
    return about.some((player) => whole.isProvisional(player)) ? [byGame, covariance] : [byGame];
  };
  const gapVariance = (one: number, other: number) =>
    Math.max(...covariancesFor([one, other]).map((each) => varianceOfGap(each, one, other)));

  const ratings = new Array<Omit<Rating, 'provisional'>>(players);
  groupsOf(players, meetings).forEach((members, group) => {
    const anchor = members.find((player) => anchors.has(player));
    const zero =
      anchor === undefined
        ? members.reduce((sum, player) => sum + eloOf(player), 0) / members.length
        : eloOf(anchor) - (anchors.get(anchor) ?? 0);
    const variances =
      anchor === undefined
        ? covariancesFor(members)
            .map((each) => variancesAboutMean(each, members))
            .reduce((one, other) => one.map((own, index) => Math.max(own, other[index] ?? own)))
        : members.map((player) => gapVariance(player, anchor));
    members.forEach((player, index) => {
      ratings[player] = { ...withInterval(eloOf(player) - zero, variances[index] ?? 0), group };
    });
  });
  return {
    ratings,
    advantage: fitted ? withInterval(eloOf(players), covariance.get(players, players)) : null,
    /** That one is stronger than another of its group. */
    los: (one: number, other: number) =>
      losOf(eloOf(one) - eloOf(other), Math.sqrt(gapVariance(one, other))),
  };
}
