import type { Standing } from '@ludus/contracts';
import { MIN_SAMPLES, type Advantage, type RankedRating } from '@ludus/stats';
import { itemAt } from './item-at.ts';

/** What may be claimed for one player of a fit. Copies count in every figure, and limit only this. */
export function certaintyOf(
  index: number,
  ratings: readonly RankedRating[],
  players: readonly Pick<Standing, 'bot' | 'distinct'>[],
): Pick<Standing, 'provisional' | 'aheadOf'> {
  const isProvisional = (player: number) =>
    itemAt(ratings, player).provisional || itemAt(players, player).distinct < MIN_SAMPLES;
  const provisional = isProvisional(index);
  const { lead } = itemAt(ratings, index);
  return {
    provisional,
    aheadOf: lead && {
      bot: itemAt(players, lead.next).bot,
      los: round(lead.los, 6),
      provisional: provisional || isProvisional(lead.next),
    },
  };
}

/** From 0 to 1, with a draw as half a win. It is 0 without any game. */
export const shareOfPoints = ({
  wins,
  draws,
  losses,
}: Pick<Standing, 'wins' | 'draws' | 'losses'>) =>
  (wins + draws / 2) / Math.max(1, wins + draws + losses);

/** Adding 0 turns -0 into 0. */
export const round = (value: number, places: number) =>
  Math.round(value * 10 ** places) / 10 ** places + 0;

export function rounded<Figures extends Advantage>(figures: Figures): Figures {
  const { elo, eloLow, eloHigh } = figures;
  return { ...figures, elo: round(elo, 2), eloLow: round(eloLow, 2), eloHigh: round(eloHigh, 2) };
}

/** Scores have any size, so this keeps digits and not places. */
export const significant = (value: number, digits: number) => Number(value.toPrecision(digits));
