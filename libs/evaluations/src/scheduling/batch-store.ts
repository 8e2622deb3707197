import { rotationsIn, type EvaluationSpec, type MatchResult } from '@ludus/contracts';
import type { BatchRecord, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { countedUnder } from './recovery/suspects.ts';
import { addSample, fingerprintOf, parseTally } from '../scoring/tally.ts';

/** Whole samples of one pairing, in schedule order. */
export interface Batch {
  readonly results: readonly MatchResult[];
  readonly replayFile: Uint8Array;
  readonly worker: string;
  readonly attempt: number;
  /** Of a copy: the evaluation that it was played for, and when. */
  readonly source?: Pick<BatchRecord, 'origin' | 'playedAt'>;
}

export type Sample = readonly MatchResult[];

/** In a pairing, from this sample on. With an odd number of games, a judging's last sample has one. */
export const matchesLeft = (spec: EvaluationSpec, sample: number, rotations: number) =>
  spec.kind === 'judge' ? spec.need.games - sample * rotations : Infinity;

export function toSamples(results: readonly MatchResult[], rotations: number): Sample[] {
  return Array.from({ length: Math.ceil(results.length / rotations) }, (_, index) =>
    results.slice(index * rotations, (index + 1) * rotations),
  );
}

/** Says which of them were there before, or come earlier in the list. */
export async function findCopies(
  store: Store,
  { evaluation, pairing }: Pick<StoredPairing, 'evaluation' | 'pairing'>,
  samples: readonly Sample[],
): Promise<boolean[]> {
  const fingerprints = samples.map(fingerprintOf);
  const unseen = await store.results.addFingerprints(evaluation, pairing, fingerprints);
  return fingerprints.map((fingerprint) => !unseen.delete(fingerprint));
}

export async function tallySamples(
  store: Store,
  { spec }: StoredEvaluation,
  pairing: StoredPairing,
  firstSample: number,
  samples: readonly Sample[],
): Promise<void> {
  const copies = await findCopies(store, pairing, samples);
  const rotations = rotationsIn(spec, pairing.members);
  const tally = parseTally(pairing.tally);
  const lines =
    spec.kind === 'list'
      ? await store.lists.range(pairing.evaluation, pairing.pairing, firstSample, samples.length)
      : [];
  samples.forEach((matches, index) => {
    addSample(tally, firstSample + index, matches, copies[index], rotations, lines[index]?.alike);
  });
  pairing.tally = JSON.stringify(tally);
  await store.pairings.update(pairing, { tally: pairing.tally });
}

/** Within a transaction. Sums a pairing afresh from the batches that the log has of it. */
export async function tallyAfresh(
  store: Store,
  evaluation: StoredEvaluation,
  pairing: StoredPairing,
): Promise<void> {
  await store.rewinding.forgetTallies(evaluation.number, pairing.pairing);
  pairing.tally = null;
  const { length } = rotationsIn(evaluation.spec, pairing.members);
  const batches = await store.batches.ofPairings(
    evaluation.number,
    pairing.pairing,
    pairing.pairing + 1,
  );
  for (const { firstSample, samples } of batches) {
    const results = await store.results.range(pairing, firstSample, firstSample + samples);
    await tallySamples(store, evaluation, pairing, firstSample, toSamples(results, length));
  }
}

/** Appends a batch to the log of results, and returns its samples. */
export async function storeBatch(
  store: Store,
  { number, spec }: StoredEvaluation,
  { pairing, members }: StoredPairing,
  range: { readonly firstSample: number; readonly samples: number },
  { results: all, source, ...origin }: Batch,
): Promise<Sample[]> {
  const { firstSample } = range;
  const rotations = rotationsIn(spec, members);
  const room = matchesLeft(spec, firstSample, rotations.length);
  const results = all.slice(0, room);
  const samples = toSamples(results, rotations.length);
  const whole = results.length === room || results.length % rotations.length === 0;
  if (!whole || samples.length > range.samples)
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
      pairing: countedUnder(spec, pairing),
      lastAt: storedAt,
    });
  return samples;
}
