// Up to schema 0011, copies were left out of every figure, and winnings were a mean of rates. The log has all samples, so what such a store
// holds is counted again when it is first opened. Each step may be repeated, by this process or another.

import { Store, type StoreLocation, type StoredEvaluation } from '@ludus/store';
import { tallyAfresh } from './scheduling/batch-store.ts';
import { recountComparison } from './kinds/comparison/steering.ts';
import { Roster } from './kinds/ladder/roster.ts';
import { closeSchedule } from './scheduling/recorder.ts';
import { refreshSummary } from './summary.ts';
import { parseTally } from './scoring/tally.ts';

/** Says whether any had copies. */
async function recountTallies(store: Store, evaluation: StoredEvaluation): Promise<boolean> {
  const alike =
    evaluation.spec.kind === 'list' && (await store.lists.countAlike(evaluation.number));
  let hadCopies = false;
  for (const pairing of await store.pairings.all(evaluation.number)) {
    const { copies, winnings } = parseTally(pairing.tally);
    if (copies > 0 || winnings || alike) await tallyAfresh(store, evaluation, pairing);
    hadCopies ||= copies > 0;
  }
  return hadCopies;
}

async function recount(store: Store, evaluation: StoredEvaluation): Promise<void> {
  const { spec } = evaluation;
  if (spec.kind === 'compare') {
    const end = await recountComparison(store, { ...evaluation, spec });
    if (end === 'over') await closeSchedule(store, evaluation);
    return;
  }
  const hadCopies = await recountTallies(store, evaluation);
  if (spec.kind !== 'ladder' || !hadCopies) return;
  // So that the refit replaces the last point of its history.
  const roster = new Roster({ ...evaluation, spec });
  roster.state.rated = 0;
  await roster.save(store);
}

async function recountAll(store: Store): Promise<void> {
  for (const id of await store.recounts.due()) {
    await store.withEvaluation(id, recount);
    const row = await store.evaluations.findWithSummary(id);
    if (!row) continue;
    const digest = row.stale ? null : row.summary.digest;
    if (row.played > 0 || row.spec.kind === 'compare') await refreshSummary(store, row, digest);
    await store.recounts.settle(row.number);
  }
}

/** With its schema and its figures brought up to date. */
export async function openStore(location: StoreLocation | 'memory'): Promise<Store> {
  const store = await Store.open(location);
  try {
    await recountAll(store);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}
