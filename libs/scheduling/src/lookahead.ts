// A sequential test reads its samples in order, and what is played beyond its verdict is wasted. So it
// runs only so far ahead of what it has read, however many slots are free.

import type { StoredPairing } from '@ludus/store';
import type { Scheduled } from './kind.ts';

const LEAST_MATCHES = 500;
const SHARE_OF_READ = 1 / 4;

const aheadOf = (matchesRead: number) => Math.max(LEAST_MATCHES, SHARE_OF_READ * matchesRead);

/** About the most that it has under way. */
export function mostSamplesAtOnce(evaluation: Scheduled): number {
  const { kind, spec, played } = evaluation;
  if (kind.endSample(evaluation) === undefined) return Infinity;
  return Math.ceil(aheadOf(played) / spec.seats);
}

export interface Horizon {
  /** No batch reaches this sample. */
  readonly endSample: number;
  /** In a batch, so that each slot can have one and a spare. */
  readonly mostSamples: number;
}

/** The same for any of its pairings, as a sequential test plays every seed in each. */
export function horizonOf(evaluation: Scheduled, pairing: StoredPairing, slots: number): Horizon {
  const { kind, spec, planned } = evaluation;
  const seedsRead = kind.endSample(evaluation);
  if (seedsRead === undefined) return { endSample: Infinity, mostSamples: Infinity };
  const matchesPerSeed = planned / pairing.samples;
  const matches = aheadOf(seedsRead * matchesPerSeed);
  return {
    endSample: seedsRead + Math.ceil(matches / matchesPerSeed),
    mostSamples: Math.ceil(matches / (2 * slots * spec.seats)),
  };
}
