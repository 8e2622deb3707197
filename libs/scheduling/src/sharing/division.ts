// How a lane's slots are divided: between owners, and then between each owner's evaluations. No I/O.

/**
 * For how long an owner who comes after a pause is served first, which is enough for a few quick matches.
 * And for how long a bid is new, which is enough for a build too.
 */
export const HEAD_START_MS = { owner: 5000, bid: 20_000 };
/** A lead fades more slowly than time passes, or short pauses would earn more than they cost. */
const FADING = 0.25;

export interface Contender {
  /** The slots that it could fill. */
  readonly wants: number;
  /** How long it has lately held slots. Beyond the head start, only what it has had more than the others. */
  readonly leadMs: number;
}

/** In the order in which they are served. */
export const byLead = <Some extends Contender>(contenders: readonly Some[]) =>
  [...contenders].sort((one, other) => one.leadMs - other.leadMs);

/**
 * Equal parts, except that nobody gets more than it wants. Slots that do not go round go to those with
 * the least lead, so with more contenders than slots they take turns.
 */
export function divide<Some extends Contender>(
  slots: number,
  contenders: readonly Some[],
): Map<Some, number> {
  const parts = new Map(contenders.map((contender) => [contender, 0]));
  const partOf = (contender: Some) => parts.get(contender) ?? 0;
  let unsatisfied = byLead(contenders);
  for (let left = slots; left > 0;) {
    unsatisfied = unsatisfied.filter((contender) => partOf(contender) < contender.wants);
    if (unsatisfied.length === 0) break;
    const each = Math.max(1, Math.floor(left / unsatisfied.length));
    for (const contender of unsatisfied) {
      const more = Math.min(each, left, contender.wants - partOf(contender));
      parts.set(contender, partOf(contender) + more);
      left -= more;
    }
  }
  return parts;
}

/**
 * The contenders' leads, once each has held slots for `heldMs` more. A long turn is made up for only
 * while there are too few slots to go round, so nobody pays later for slots that were to spare.
 */
export function leadsAfter<Some extends Contender & { readonly heldMs: number }>(
  slots: number,
  contenders: readonly Some[],
  headStartMs: number,
): Map<Some, number> {
  const reached = ({ leadMs, heldMs }: Some) => leadMs + heldMs;
  const least = Math.max(0, Math.min(...contenders.map(reached)) - headStartMs);
  const most = contenders.length > slots ? Infinity : 2 * headStartMs;
  return new Map(contenders.map((one) => [one, Math.min(most, reached(one) - least)]));
}

/** Of one that has wanted no slot for `idleMs`. */
export const fadedLead = (leadMs: number, idleMs: number) => Math.max(0, leadMs - FADING * idleMs);
