// A sequential test reads its samples in order, and what is played beyond its verdict is wasted. So it
// runs only so far ahead of what it has read, however many slots are free.

import type { Store, StoredPairing } from '@ludus/store';
import { LEAST_BATCH_MS } from './batch-size.ts';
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
  readonly farSample: number;
  /** In a batch, so that each slot can have one and a spare, unless that is too little play to be worth a job. */
  readonly mostSamples: number;
}

/** The same for any of its pairings, as a sequential test plays every seed in each. */
export function horizonOf(evaluation: Scheduled, pairing: StoredPairing, slots: number): Horizon {
  const { kind, spec, planned } = evaluation;
  const seedsRead = kind.endSample(evaluation);
  if (seedsRead === undefined) return { farSample: Infinity, mostSamples: Infinity };
  const matchesPerSeed = planned / pairing.samples;
  const matches = aheadOf(seedsRead * matchesPerSeed);
  return {
    farSample: seedsRead + Math.ceil(matches / matchesPerSeed),
    mostSamples: Math.ceil(
      Math.max(matches / (2 * slots * spec.seats), LEAST_BATCH_MS / (pairing.sampleMs ?? Infinity)),
    ),
  };
}

/** About how many more samples it may lease now. */
export async function countSamplesInSight(store: Store, evaluation: Scheduled): Promise<number> {
  const { number, kind, spec, planned } = evaluation;
  if (kind.endSample(evaluation) === undefined) return Infinity;
  const [pairing] = await store.pairings.nextToPlay(number, 1);
  if (!pairing) return 0;
  const seeds = Math.max(0, horizonOf(evaluation, pairing, 1).farSample - pairing.nextSample);
  return seeds * Math.ceil(planned / pairing.samples / spec.seats);
}
