// Brings an evaluation to where it would be if some of its batches had not come back yet.

import { rotationsIn } from '@ludus/contracts';
import type {
  BatchRecord,
  Store,
  StoredEvaluation,
  StoredPairing,
  StoredResult,
} from '@ludus/store';
import { tallyAfresh } from '../batch-store.ts';
import { contentsOf } from '../../kinds/ladder/membership.ts';
import { Roster } from '../../kinds/ladder/roster.ts';
import type { Steered } from '../kind.ts';
import { Search } from '../../kinds/tuning/search.ts';
import { countedUnder } from './suspects.ts';

type Range = Pick<BatchRecord, 'firstSample' | 'samples'>;

const total = (batches: readonly BatchRecord[], key: 'matches' | 'samples') =>
  batches.reduce((sum, batch) => sum + batch[key], 0);

/** Returns the evaluation as it then stands. */
async function strike<Some extends StoredEvaluation>(
  store: Store,
  evaluation: Some,
  voiding: string,
  batches: readonly BatchRecord[],
): Promise<Some> {
  const { number, spec, played, reused, voided } = evaluation;
  for (const batch of batches) {
    await store.workers.voidResults(voiding, batch);
    await store.batches.delete(batch);
    const { worker, matches, faults, origin } = batch;
    const pairing = countedUnder(spec, batch.pairing);
    if (origin === number)
      await store.workers.uncount({ evaluation: number, pairing, worker, matches, faults });
  }
  const copies = batches.filter(({ origin }) => origin !== number);
  const counts = {
    played: played - total(batches, 'matches'),
    reused: reused - total(copies, 'matches'),
    voided: voided + total(batches, 'matches'),
  };
  await store.evaluations.update(number, counts);
  return { ...evaluation, ...counts };
}

/** Leases the samples below `end` that none of the ranges has. */
async function leaseGaps(store: Store, pairing: StoredPairing, taken: Range[], end: number) {
  let firstSample = 0;
  taken.sort((one, other) => one.firstSample - other.firstSample);
  for (const range of [...taken, { firstSample: end, samples: 0 }]) {
    const samples = range.firstSample - firstSample;
    if (samples > 0) await store.leases.add({ ...pairing, firstSample, samples });
    firstSample = range.firstSample + range.samples;
  }
}

/** Puts what these pairings lack back under leases, and returns them. */
async function reschedule(store: Store, { number, setAside }: StoredEvaluation, wanted: number[]) {
  const leases = await store.leases.all(number);
  const rescheduled = [];
  for (const each of wanted) {
    const pairing = await store.pairings.find(number, each);
    if (!pairing) continue;
    const kept = await store.batches.ofPairings(number, each, each + 1);
    await store.pairings.update(pairing, { samplesPlayed: total(kept, 'samples') });
    const elsewhere = [
      ...leases,
      ...setAside.map(({ pairing, sample }) => ({ pairing, firstSample: sample, samples: 1 })),
    ].filter((range) => range.pairing === each);
    await leaseGaps(store, pairing, [...kept, ...elsewhere], pairing.nextSample);
    rescheduled.push(pairing);
  }
  return rescheduled;
}

async function rewindTallies(store: Store, evaluation: StoredEvaluation, pairings: number[]) {
  for (const pairing of await reschedule(store, evaluation, pairings))
    await tallyAfresh(store, evaluation, pairing);
}

/** Its verdict may change, so its whole schedule opens again. The caller feeds it what it still has. */
async function rewindComparison(store: Store, evaluation: Steered<'compare'>) {
  const { number, spec } = evaluation;
  const pairings = await store.pairings.all(number);
  const perSeed = pairings.flatMap(({ members }) => rotationsIn(spec, members)).length;
  for (const pairing of pairings)
    await store.pairings.update(pairing, { samples: spec.maxMatches / perSeed });
  await reschedule(
    store,
    evaluation,
    pairings.map(({ pairing }) => pairing),
  );
  await store.rewinding.forgetTallies(number);
  await store.evaluations.update(number, { state: null, planned: spec.maxMatches });
}

/** Later generations tried values that the voided results had led to, so they go too. */
async function rewindTuning(
  store: Store,
  evaluation: Steered<'tune'>,
  voiding: string,
  voided: number[],
) {
  const { id, number, spec, setAside } = evaluation;
  const { comparison } = new Search(spec, evaluation.state).describe();
  // An earlier release took an opponent out of it, so its search cannot be followed again.
  if (evaluation.status === 'finished' && comparison === null)
    return store.evaluations.update(number, { planned: evaluation.played });
  const search = new Search(spec, null);
  const size = search.pairings().length;
  while ((search.generations + 1) * size <= (voided[0] ?? 0)) {
    const results = new Map<number, StoredResult[]>();
    for (const { pairing, samples } of search.pairings())
      results.set(pairing, await store.results.range({ evaluation: number, pairing }, 0, samples));
    search.advance(id, results);
  }
  const end = (search.generations + 1) * size;
  await strike(store, evaluation, voiding, await store.batches.ofPairings(number, end));
  await store.rewinding.dropPairings(number, end);
  await reschedule(store, evaluation, voided);
  await store.evaluations.update(number, {
    state: search.toText(),
    setAside: setAside.filter(({ pairing }) => pairing < end),
  });
}

/** Ratings that included the batches leave the history. The next refit hands on the new ones. */
async function rewindLadder(store: Store, evaluation: Steered<'ladder'>, since: number) {
  for (const { matches, at } of await store.ladders.history(evaluation.number))
    if (at >= since) await store.ladders.deletePoint(evaluation.number, matches);
  const roster = new Roster(evaluation);
  roster.state.rated = 0;
  // Batches that it had given up are gaps too, and are now leased with the rest.
  let planned = evaluation.played;
  for (const lease of await store.leases.all(evaluation.number))
    planned += (await contentsOf(store, roster, lease)).matches;
  await roster.save(store, { planned });
}

/** Within a transaction on the evaluation. The batches are in schedule order. */
export async function rewind(
  store: Store,
  before: StoredEvaluation,
  voiding: string,
  batches: readonly BatchRecord[],
): Promise<void> {
  const evaluation = await strike(store, before, voiding, batches);
  const { spec } = evaluation;
  const pairings = [...new Set(batches.map(({ pairing }) => pairing))];
  if (spec.kind === 'compare') return rewindComparison(store, { ...evaluation, spec });
  if (spec.kind === 'tune') return rewindTuning(store, { ...evaluation, spec }, voiding, pairings);
  await rewindTallies(store, evaluation, pairings);
  if (spec.kind !== 'ladder') return;
  const since = batches.reduce((first, { storedAt }) => Math.min(first, storedAt), Infinity);
  await rewindLadder(store, { ...evaluation, spec }, since);
}
