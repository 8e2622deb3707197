// What becomes of the matches that a deleted bot had yet to play.

import { isDeleted, rotationsIn, whyUnresumable } from '@ludus/contracts';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { matchesLeft } from '../scheduling/batch-store.ts';
import { contentsOf } from '../kinds/ladder/membership.ts';
import { isIn, rosterOf } from '../kinds/ladder/roster.ts';

export async function pairingsOf(store: Store, evaluation: number, entrants: Iterable<number>) {
  const pairings = new Map<number, StoredPairing>();
  for (const entrant of entrants)
    for (const row of await store.pairings.ofEntrant(evaluation, entrant))
      pairings.set(row.pairing, row);
  return pairings;
}

export const deletedIn = ({ spec }: StoredEvaluation) =>
  new Set(spec.entrants.flatMap((entrant, index) => (isDeleted(entrant) ? index : [])));

/** They leave play, and their results still count. Returns the leases that are no longer wanted. */
export async function leaveLadder(
  store: Store,
  evaluation: StoredEvaluation,
  leaving: ReadonlySet<number>,
): Promise<Lease[]> {
  const roster = rosterOf(evaluation);
  const staying = [...leaving]
    .map((entrant) => roster.member(entrant))
    .filter((member) => isIn(member) || member.membership === 'aside');
  for (const member of staying) member.membership = 'retired';

  let { planned } = evaluation;
  const unwanted = [];
  for (const lease of await store.leases.all(evaluation.number)) {
    const { entrants, matches } = await contentsOf(store, roster, lease);
    if (!entrants.some((entrant) => leaving.has(entrant))) continue;
    await store.leases.delete(lease);
    unwanted.push(lease);
    planned -= matches;
  }
  if (staying.length + unwanted.length > 0) await roster.save(store, { planned });
  return unwanted;
}

async function leaveSchedule(store: Store, evaluation: StoredEvaluation): Promise<Lease[]> {
  const { number, spec } = evaluation;
  const pairings = await pairingsOf(store, number, deletedIn(evaluation));
  const unwanted = (await store.leases.all(number)).filter(
    ({ pairing }) => pairing !== null && pairings.has(pairing),
  );
  let { planned } = evaluation;
  for (const pairing of pairings.values()) {
    const { members, samples, nextSample } = pairing;
    const { length } = rotationsIn(spec, members);
    const ranges = [
      ...unwanted.filter((lease) => lease.pairing === pairing.pairing),
      { firstSample: nextSample, samples: samples - nextSample },
    ];
    for (const range of ranges.filter((each) => each.samples > 0))
      planned -= Math.min(range.samples * length, matchesLeft(spec, range.firstSample, length));
    if (samples > nextSample) await store.pairings.update(pairing, { samples: nextSample });
  }
  for (const lease of unwanted) await store.leases.delete(lease);
  if (planned < evaluation.planned) await store.evaluations.update(number, { planned });
  return unwanted;
}

/**
 * Within a transaction on an evaluation that can go on without its deleted bots. Takes their unplayed matches out
 * of the schedule, and returns the leases that are no longer wanted.
 */
export async function dropUnplayable(store: Store, evaluation: StoredEvaluation): Promise<Lease[]> {
  const deleted = deletedIn(evaluation);
  if (deleted.size === 0) return [];
  if (evaluation.spec.kind === 'ladder') return leaveLadder(store, evaluation, deleted);
  return leaveSchedule(store, evaluation);
}

/** Likewise, and cancels a running one that cannot go on. A stopped one is left as it is until it is resumed. */
export async function goOnWithoutDeleted(store: Store, evaluation: StoredEvaluation) {
  const { number, status, spec } = evaluation;
  if (status !== 'running' && spec.kind !== 'ladder') return [];
  if (!whyUnresumable(evaluation)) return dropUnplayable(store, evaluation);
  await store.evaluations.update(number, { status: 'cancelled' });
  return store.leases.all(number);
}
