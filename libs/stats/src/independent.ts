// Single games with no luck in common, such as results that were played elsewhere.

import { fitBradleyTerry } from './bradley-terry.ts';
import { Z_95 } from './elo.ts';
import { groupsOf, isConfounded, type Meetings } from './groups.ts';
import { varianceOfGap, variancesAboutMean, type Rating } from './pool.ts';
import { losOf } from './quantile.ts';
import type { Advantage } from './sides.ts';

interface IndependentOptions {
  /** With 0, `findSweep` and `isAdvantageUnbounded` must have found nothing. */
  readonly priorDraws: number;
  readonly withAdvantage: boolean;
  /** Ratings by player, for at most one of each group. Any other group has a mean of 0. */
  readonly anchors: ReadonlyMap<number, number>;
}

function estimate(elo: number, variance: number): Advantage {
  const margin = Z_95 * Math.sqrt(Math.max(0, variance));
  return { elo, eloLow: elo - margin, eloHigh: elo + margin };
}

/**
 * Bradley-Terry ratings with 95% intervals, relative to the group's anchor or mean. The advantage is
 * null if it was not asked for, or if the games cannot tell it from strength.
 */
export function rateIndependent(
  players: number,
  meetings: Meetings,
  { priorDraws, withAdvantage, anchors }: IndependentOptions,
) {
  const fitted = withAdvantage && !isConfounded(players, meetings);
  const fit = fitBradleyTerry(players, meetings, priorDraws, fitted);
  const { covariance } = fit;
  const eloOf = (unknown: number) => fit.ratings[unknown] ?? 0;

  const ratings = new Array<Omit<Rating, 'provisional'>>(players);
  groupsOf(players, meetings).forEach((members, group) => {
    const anchor = members.find((player) => anchors.has(player));
    const zero =
      anchor === undefined
        ? members.reduce((sum, player) => sum + eloOf(player), 0) / members.length
        : eloOf(anchor) - (anchors.get(anchor) ?? 0);
    const variances =
      anchor === undefined
        ? variancesAboutMean(covariance, members)
        : members.map((player) => varianceOfGap(covariance, player, anchor));
    members.forEach((player, index) => {
      ratings[player] = { ...estimate(eloOf(player) - zero, variances[index] ?? 0), group };
    });
  });
  return {
    ratings,
    advantage: fitted ? estimate(eloOf(players), covariance.get(players, players)) : null,
    /** That one is stronger than another of its group. */
    los: (one: number, other: number) =>
      losOf(eloOf(one) - eloOf(other), Math.sqrt(varianceOfGap(covariance, one, other))),
  };
}
