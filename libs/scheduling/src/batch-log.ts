import type { MatchResult } from '@ludus/contracts';
import type { BatchRecord, Store, StoredPairing } from '@ludus/store';
import { matchesIn, type Sample, type Scheduled } from './kind.ts';

/** Whole samples of one pairing, in schedule order. */
export interface Batch {
  readonly results: readonly MatchResult[];
  readonly replayFile: Uint8Array;
  readonly worker: string;
  readonly attempt: number;
  /** Of a copy: the evaluation that it was played for, and when. */
  readonly source?: Pick<BatchRecord, 'origin' | 'playedAt'>;
}

export function toSamples(results: readonly MatchResult[], rotations: number): Sample[] {
  return Array.from({ length: Math.ceil(results.length / rotations) }, (_, index) =>
    results.slice(index * rotations, (index + 1) * rotations),
  );
}

/** Appends a batch to the log of results, and returns its samples. */
export async function storeBatch(
  store: Store,
  evaluation: Scheduled,
  stored: StoredPairing,
  range: { readonly firstSample: number; readonly samples: number },
  { results: all, source, ...origin }: Batch,
): Promise<Sample[]> {
  const [{ number, kind, spec }, { pairing, members }, { firstSample }] = [
    evaluation,
    stored,
    range,
  ];
  const rotations = kind.rotationsOf(spec, members);
  const room = matchesIn(evaluation, stored, range);
  const results = all.slice(0, room);
  const samples = toSamples(results, rotations.length);
  const whole = results.length === room || results.length % rotations.length === 0;
  if (!whole || all.length > range.samples * rotations.length)
    throw new Error(`the report from ${origin.worker} does not fit its batch`);
  await store.results.add({
    ...origin,
    evaluation: number,
    pairing,
    members,
    firstSample,
    firstRotation: rotations[0],
    samples,
  });
  const storedAt = Date.now();
  const counts = {
    evaluation: number,
    worker: origin.worker,
    matches: results.length,
    faults: results.filter(({ seats }) => seats.some(({ fault }) => fault)).length,
  };
  await store.batches.add({
    ...counts,
    ...{ pairing, firstSample, samples: samples.length },
    ...{ origin: source?.origin ?? number, playedAt: source?.playedAt ?? storedAt, storedAt },
    ...{ bytes: origin.replayFile.length, pruned: 0 },
  });
  if (!source)
    await store.workers.count({
      ...counts,
      pairing: kind.countedUnder(spec, pairing),
      lastAt: storedAt,
    });
  return samples;
}
