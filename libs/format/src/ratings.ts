// A rating in words, for the terminal and the web alike. Each writes a signed number in its own way.

import {
  boundOf,
  type Bound,
  type OpponentChange,
  type SideStanding,
  type Standing,
} from '@ludus/contracts';
import { describeLos } from './verdicts.ts';

type Signed = (value: number) => string;
type Results = Pick<Standing, 'wins' | 'draws' | 'losses'>;

export const describeBound = (bound: Bound, elo: number, signed: Signed) =>
  `${bound === 'lower' ? 'at least' : 'at most'} ${signed(elo)}`;

export const describeElo = (rating: Pick<Standing, 'elo' | 'provisional'>, signed: Signed) =>
  signed(rating.elo) + (rating.provisional ? '?' : '');

/** A past rating has kept its bound in place of its results. */
export function describeInterval(
  rating: Pick<Standing, 'eloLow' | 'eloHigh'> & (Results | { bound?: Bound | undefined }),
  signed: Signed,
): string {
  const { eloLow, eloHigh } = rating;
  const bound = 'wins' in rating ? boundOf(rating) : rating.bound;
  if (bound) return describeBound(bound, bound === 'lower' ? eloLow : eloHigh, signed);
  return `${signed(eloLow)} to ${signed(eloHigh)}`;
}

type Change = Pick<OpponentChange, 'candidateScore' | 'baselineScore' | 'eloLow' | 'eloHigh'>;

/** A version that took all points from its opponents, or none, has no performance rating: only a bound on it. */
function boundOfChange({ candidateScore, baselineScore }: Change): Bound | undefined {
  const endOf = (score: number) => Number(score === 1) - Number(score === 0);
  const gap = endOf(candidateScore) - endOf(baselineScore);
  return gap === 0 ? undefined : gap > 0 ? 'lower' : 'upper';
}

/** Where only one end of its interval means anything, that end. */
export function boundingElo(change: Change): number | undefined {
  const bound = boundOfChange(change);
  return bound && (bound === 'lower' ? change.eloLow : change.eloHigh);
}

export const describeChange = (change: Change, signed: Signed) =>
  describeInterval({ ...change, bound: boundOfChange(change) }, signed);

export const AHEAD_HEAD = 'Over next';
export const AHEAD_NOTE = 'Over next: how sure it is that the bot is stronger than the one below';

export const describeAhead = ({ aheadOf }: Pick<SideStanding, 'aheadOf'>) =>
  aheadOf ? describeLos(aheadOf.los) + (aheadOf.provisional ? '?' : '') : '';

const NAMED = 5;

/** Says how many different samples there were, for those that have fewer than `least`. */
export function describeScarcity(
  standings: readonly Pick<Standing, 'bot' | 'distinct'>[],
  least: number,
): string[] {
  const scarce = standings.filter(({ distinct }) => distinct > 0 && distinct < least);
  const [first] = scarce;
  if (!first) return [];
  const alike =
    scarce.length === standings.length && scarce.every((one) => one.distinct === first.distinct);
  const counts = alike
    ? [standings.length > 1 ? `${first.distinct} for each` : String(first.distinct)]
    : scarce.slice(0, NAMED).map(({ bot, distinct }) => `${distinct} for ${bot}`);
  if (!alike && scarce.length > NAMED) counts.push(`too few for ${scarce.length - NAMED} more`);
  return [`Different samples: ${counts.join(', ')}`];
}
