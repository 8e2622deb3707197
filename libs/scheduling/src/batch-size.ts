import type { StoredPairing } from '@ludus/store';

const BATCH_MS = 1000;
const LEAST_BATCH_MS = 100;
export const MAX_BATCH_SAMPLES = 2000;
/** The first samples say little about the rest. */
const GROWTH = 8;

type Pace = Pick<StoredPairing, 'sampleMs' | 'samplesPlayed'>;

/** About a second of play, and less near the end, so that all slots finish together. */
export function batchSize(
  { sampleMs, samplesPlayed }: Pace,
  samplesLeft: number,
  slots: number,
): number {
  if (sampleMs === null) return 1;
  const tailMs = Math.max(LEAST_BATCH_MS, (samplesLeft * sampleMs) / (2 * slots));
  const byTime = Math.round(Math.min(BATCH_MS, tailMs) / sampleMs);
  return Math.max(
    1,
    Math.min(byTime, (samplesPlayed || 1) * GROWTH, MAX_BATCH_SAMPLES, samplesLeft),
  );
}

/**
 * How much of an evaluation's share of the slots a batch takes up. Two quick batches fit in one, so a
 * worker always finds the next one waiting. A slow batch, or one of unknown pace, takes all of it:
 * a spare would move into another evaluation's slot and stay there.
 */
export function slotsTaken({ sampleMs }: Pace, alone: boolean): number {
  return alone || (sampleMs !== null && sampleMs <= 2 * BATCH_MS) ? 0.5 : 1;
}
