interface Stake {
  readonly paid: number;
  readonly folded: boolean;
}

export interface Pot<Holder> {
  readonly chips: number;
  /** In the order in which they were given. */
  readonly contenders: readonly Holder[];
}

/** The most that two players paid. Whatever one paid beyond it, nobody matched. */
export function matchedLevel(stakes: readonly Stake[]): number {
  return stakes.map(({ paid }) => paid).sort((one, other) => other - one)[1] ?? 0;
}

/** The chips of all players that lie between two levels of their stakes. */
export const paidBetween = (stakes: readonly Stake[], low: number, high: number) =>
  stakes.reduce((sum, { paid }) => sum + Math.min(paid, high) - Math.min(paid, low), 0);

/** The matched chips, main pot first, cut at each total that an unfolded player paid. */
export function cutPots<Holder extends Stake>(stakes: readonly Holder[]): Pot<Holder>[] {
  const matched = matchedLevel(stakes);
  const unfolded = stakes.filter(({ folded }) => !folded);
  const tops = [...new Set(unfolded.map(({ paid }) => Math.min(paid, matched)))];
  tops.sort((one, other) => one - other);
  return tops.map((top, layer) => ({
    // The last layer also takes what folded players paid above it.
    chips: paidBetween(stakes, tops[layer - 1] ?? 0, layer === tops.length - 1 ? matched : top),
    contenders: unfolded.filter(({ paid }) => paid >= top),
  }));
}

/** One winner's part of a pot. The first places get a leftover chip each. */
export function shareOf(chips: number, winners: number, place: number): number {
  return Math.floor(chips / winners) + (place < chips % winners ? 1 : 0);
}
