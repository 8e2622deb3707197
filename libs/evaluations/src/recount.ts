// Up to schema 0011, copies were left out of every figure, and winnings were a mean of rates. The log has all samples, so what such a store
// holds is counted again when it is first opened. Each step may be repeated, by this process or another.

import { closeSchedule } from '@ludus/scheduling';
import { Store, type StoreLocation } from '@ludus/store';
import { recountComparison } from './kinds/comparison/index.ts';
import { tallyAfresh } from './kinds/fixed-schedule.ts';
import { Kinds } from './kinds/index.ts';
import { isOfKind, type Opened } from './kinds/kind.ts';
import { Roster } from './kinds/ladder/roster.ts';
import { parseTally } from './scoring/tally.ts';
import { refreshSummary } from './summary.ts';

/** Says whether any had copies. */
async function recountTallies(store: Store, evaluation: Opened): Promise<boolean> {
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

async function recount(store: Store, evaluation: Opened): Promise<void> {
  if (isOfKind(evaluation, 'compare')) {
    const end = await recountComparison(store, evaluation);
    if (end === 'over') await closeSchedule(store, evaluation);
    return;
  }
  const hadCopies = await recountTallies(store, evaluation);
  if (!isOfKind(evaluation, 'ladder') || !hadCopies) return;
  // So that the refit replaces the last point of its history.
  const roster = new Roster(evaluation);
  roster.state.rated = 0;
  await roster.save(store);
}

async function recountAll(store: Store): Promise<void> {
  const kinds = new Kinds();
  for (const id of await store.recounts.due()) {
    await kinds.change(store, id, recount);
    const row = await store.evaluations.findWithSummary(id);
    if (!row) continue;
    const digest = row.stale ? null : row.summary.digest;
    if (row.played > 0 || row.spec.kind === 'compare')
      await refreshSummary(store, await kinds.open(store, row), digest);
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
