import type { StoredPairing } from '@ludus/store';

/** How long a batch is meant to take, except in a large lane. */
const BATCH_MS = 1000;
const MOST_BATCH_MS = 8000;
/** Batches that begin together would end together, round after round. So the time beyond `BATCH_MS` varies by this share either way. */
const JITTER = 0.5;
/** What a lane's batches are sized for, since a job costs the services about as much as twenty of its results. */
const JOBS_PER_SECOND = 250;
/** Evaluations share no transaction, so a job costs ten times as much where each has only a slot or two. */
const TRANSACTIONS_PER_SECOND = 25;
export const LEAST_BATCH_MS = 100;
export const MAX_BATCH_SAMPLES = 2000;
/** The first samples say little about the rest. */
const GROWTH = 8;
/** How much play waits in the queue for each slot, to last while a report is stored and the next job issued. */
const SPARE_MS = { alone: 2000, shared: 1000 };

export type Pace = Pick<StoredPairing, 'sampleMs' | 'samplesPlayed'>;

/** How long a lane's batches are meant to take: as a rule, and near an evaluation's end. */
export interface Lengths {
  readonly batchMs: number;
  readonly leastMs: number;
}

export function lengthsFor(slots: number, evaluations: number): Lengths {
  const within = (ms: number) => Math.min(MOST_BATCH_MS, ms);
  const bySlots = within(Math.max(BATCH_MS, (1000 * slots) / JOBS_PER_SECOND));
  const byEvaluations = within((1000 * Math.min(slots, evaluations)) / TRANSACTIONS_PER_SECOND);
  return {
    batchMs: Math.max(bySlots, byEvaluations),
    leastMs: Math.max(LEAST_BATCH_MS + (bySlots - BATCH_MS) / 4, byEvaluations),
  };
}

/** `random` is between 0 and 1. */
const jittered = (batchMs: number, random: number) =>
  batchMs + (batchMs - BATCH_MS) * JITTER * (2 * random - 1);

/** About `batchMs` of play. With `shared`, less near the end, so that all slots finish together. */
export function batchSize(
  { sampleMs, samplesPlayed }: Pace,
  { batchMs, leastMs }: Lengths,
  shared?: { samplesLeft: number; slots: number },
): number {
  if (sampleMs === null) return 1;
  const leftMs = shared ? (shared.samplesLeft * sampleMs) / shared.slots : Infinity;
  const tailMs = Math.max(leastMs, leftMs / 2, leftMs - BATCH_MS);
  const byTime = Math.round(Math.min(jittered(batchMs, Math.random()), tailMs) / sampleMs);
  return Math.max(1, Math.min(byTime, (samplesPlayed || 1) * GROWTH, MAX_BATCH_SAMPLES));
}

/** For how much longer than `BATCH_MS` a batch was made, in whole seconds. One slow sample is not made so. */
export function extraMsOf({ sampleMs }: Pace, samples: number, { batchMs }: Lengths): number {
  const ms = samples > 1 ? Math.min(jittered(batchMs, 1), samples * (sampleMs ?? 0)) : 0;
  return Math.max(0, 1000 * Math.round((ms - BATCH_MS) / 1000));
}

/** When a worker cuts a batch that was made longer short. */
export const limitMsOf = (extraMs: number) => 2 * BATCH_MS + extraMs;

/**
 * A slow batch, or one of unknown pace, gets no spare beside other evaluations: that would move into
 * another's slot and stay there.
 */
export const isQuick = ({ sampleMs }: Pace) => sampleMs !== null && sampleMs <= 2 * BATCH_MS;

/** How much of its evaluation's share a batch with a spare takes up. Two short ones fit in a slot. */
export function slotsTaken(extraMs: number, alone: boolean): number {
  const ms = BATCH_MS + extraMs;
  return Math.max(0.5, ms / (ms + SPARE_MS[alone ? 'alone' : 'shared']));
}
