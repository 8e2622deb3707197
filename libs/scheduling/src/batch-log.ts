import type { MatchResult } from '@ludus/contracts';
import type { BatchRecord, Store, StoredPairing, WorkerCount } from '@ludus/store';
import { matchesIn, type Sample, type Scheduled, type StoredSamples } from './kind.ts';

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

/** A batch in its place in the schedule. */
export interface PlacedBatch extends StoredSamples, Omit<Batch, 'results'> {}

/** Throws unless it is whole samples from the start of the range. */
export function placeBatch(
  evaluation: Scheduled,
  pairing: StoredPairing,
  range: { readonly firstSample: number; readonly samples: number },
  { results: all, ...origin }: Batch,
): PlacedBatch {
  const { length } = evaluation.kind.rotationsOf(evaluation.spec, pairing.members);
  const room = matchesIn(evaluation, pairing, range);
  const results = all.slice(0, room);
  const whole = results.length === room || results.length % length === 0;
  if (!whole || all.length > range.samples * length)
    throw new Error(`the report from ${origin.worker} does not fit its batch`);
  return {
    ...origin,
    pairing,
    firstSample: range.firstSample,
    samples: toSamples(results, length),
  };
}

/** Appends batches to the log of results, in a few statements however many they are. */
export async function storeBatches(
  store: Store,
  { number: evaluation, kind, spec, played }: Scheduled,
  batches: readonly PlacedBatch[],
): Promise<void> {
  await store.results.add(
    evaluation,
    batches.map(({ pairing: { pairing, members }, ...batch }) => {
      return { ...batch, pairing, members, firstRotation: kind.rotationsOf(spec, members)[0] };
    }),
  );
  const storedAt = Date.now();
  const [records, counts]: [BatchRecord[], WorkerCount[]] = [[], []];
  for (const { pairing: stored, firstSample, samples, worker, replayFile, source } of batches) {
    const [results, { pairing }] = [samples.flat(), stored];
    const faults = results.filter(({ seats }) => seats.some(({ fault }) => fault)).length;
    const count = { evaluation, worker, matches: results.length, faults };
    records.push({
      ...count,
      pairing,
      firstSample,
      samples: samples.length,
      origin: source?.origin ?? evaluation,
      playedAt: source?.playedAt ?? storedAt,
      storedAt,
      bytes: replayFile.length,
      pruned: 0,
    });
    if (!source)
      counts.push({ ...count, pairing: kind.countedUnder(spec, pairing), lastAt: storedAt });
  }
  await store.batches.add(evaluation, records);
  const after = records.reduce((sum, { matches }) => sum + matches, played);
  await store.columns.sealIfDue(evaluation, { before: played, after });
  await store.workers.count(counts);
}
