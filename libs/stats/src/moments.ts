/** Enough to measure how far pairings go together, at the price of a few kilobytes each. */
export const BLOCKS = 64;

/**
 * Sums over one pairing's samples, each of which gives every member a whole number. They are big
 * integers, written out for JSON, so the order of adding changes nothing.
 */
export interface Moments {
  samples: number;
  sums: string[];
  /** For every two members, the sum of one's value times the other's. */
  products: string[][];
  /** By the remainder of the sample's number, so that a seed is in the same block in every pairing. */
  blocks: Record<number, { samples: number; sums: string[] }>;
}

export function noMoments(): Moments {
  return { samples: 0, sums: [], products: [], blocks: {} };
}

const plus = (sums: readonly string[] | undefined, values: readonly bigint[], factor = 1n) =>
  values.map((value, member) => String(BigInt(sums?.[member] ?? 0) + factor * value));

export function addToMoments(moments: Moments, sample: number, byMember: readonly number[]): void {
  const values = byMember.map(BigInt);
  const block = (moments.blocks[sample % BLOCKS] ??= { samples: 0, sums: [] });
  block.samples++;
  block.sums = plus(block.sums, values);
  moments.samples++;
  moments.sums = plus(moments.sums, values);
  moments.products = values.map((value, member) => plus(moments.products[member], values, value));
}
