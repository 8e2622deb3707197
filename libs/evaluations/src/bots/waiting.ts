// Whatever keeps a deleted bot from being erased is decided here. Deleting it must not end another's
// evaluation at a moment of the deleter's choosing, and no member may put the erasure off for ever.

import type { Deletion, Store, UnfinishedEvaluation } from '@ludus/store';

const DAY_MS = 24 * 3_600_000;
/** How long the owner of an evaluation has to see it to its end. */
const GRACE_MS = 7 * DAY_MS;

function isWaitedFor(
  { kind, owner, status, lastStoredAt }: UnfinishedEvaluation,
  deletion: Deletion,
  now: number,
): boolean {
  // It holds other people's marks, and all admins count as one owner.
  if (kind === 'judge' && owner === null) return true;
  if (owner === deletion.deleter || (owner !== null && owner === deletion.owner)) return false;
  const isInGrace = now < deletion.requestedAt + GRACE_MS;
  // A waiting bot takes none of its owner's quota, so without a bound two members could fill the disk.
  if (owner !== null)
    return isInGrace && !deletion.overQuota && (kind === 'judge' || status === 'running');
  // One that no worker can play would run for ever.
  return isInGrace || (status === 'running' && now < (lastStoredAt ?? 0) + DAY_MS);
}

/** The evaluations that must end first. A ladder has no end, so the bot just leaves it. */
export async function findWaitedFor(store: Store, deletion: Deletion) {
  const unfinished = await store.entries.unfinishedWith(deletion);
  const now = Date.now();
  return unfinished.filter((each) => each.kind !== 'ladder' && isWaitedFor(each, deletion, now));
}
