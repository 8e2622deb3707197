import { hash } from 'node:crypto';
import type { Seat } from '../game.ts';
import { sampleSeed } from '../random.ts';

/**
 * A pairing's seed or secret, under which matches are numbered `sample * seats + rotation`. Or a seed for
 * each match, and then the entrants always sit in their own order.
 */
export type Seeding = number | string | readonly number[];

/** 48 bits, like every match's seed, so that a spreadsheet keeps all of its digits. */
const hashedSeed = (text: string) => hash('sha256', text, 'buffer').readUIntBE(0, 6);

/** From a secret it is a hash, so the seeds that have been shown tell nothing of the rest. */
export function seedOfSample(seed: number | string, sample: number): number {
  return typeof seed === 'number' ? sampleSeed(seed, sample) : hashedSeed(`${seed} ${sample}`);
}

/** The inputs that take the place of seeds, if there are any: cases, or the openings of a book. */
export interface Entries {
  readonly cases?: { readonly count: number } | undefined;
  readonly book?: { readonly count: number; readonly inOrder?: true | undefined } | undefined;
}

/**
 * With entries, a seed's remainder names its own. A pairing's remainders are consecutive, so that it meets every entry
 * before it meets one again. The rest of each seed is as unforeseeable as any other.
 */
export function seedOfMatch(
  { cases, book }: Entries,
  seed: number | string,
  sample: number,
): number {
  const own = seedOfSample(seed, sample);
  const count = (cases ?? book)?.count;
  if (count === undefined) return own;
  const place = ((book?.inOrder ? 0 : seedOfSample(seed, 0)) + sample) % count;
  return Math.floor(own / 2 / count) * count + place;
}

/** The place in its set of the case or opening that a match is played on. */
export const entryOfSeed = (seed: number, count: number) => ((seed % count) + count) % count;

/** The state of `Math.random` can be worked out from its output, and must not be the one that deals. */
export function seedOfIsolate(
  { keyed }: { keyed?: true | undefined },
  seed: number,
  seat: Seat,
): number {
  return keyed ? hashedSeed(`isolate ${seed} ${seat}`) : seed;
}

export function seedAndRotation(
  { seed: seeding, conditions }: { seed: Seeding; conditions: Entries },
  match: number,
  seats: number,
) {
  if (typeof seeding !== 'object') {
    const sample = Math.floor(match / seats);
    return { seed: seedOfMatch(conditions, seeding, sample), rotation: match % seats };
  }
  const seed = seeding[match];
  if (seed === undefined) throw new Error(`there is no seed for match ${match}`);
  return { seed, rotation: 0 };
}
