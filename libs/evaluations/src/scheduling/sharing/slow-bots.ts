// A ladder or a judging is an admin's, but its pace is set by members' bots. When slow ones have all of its
// slots, it orders only matches of the others, and those are urgent: a long job gives way to them.

import type { Need } from '@ludus/contracts';
import { historyOf } from '@ludus/scheduling';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { rosterOf } from '../../kinds/ladder/roster.ts';
import { FIRST_TURN_MS, QUICKER } from './bids.ts';

/** The longest sample that counts as quick. It grows while the slow jobs play on, so a bot that never ends holds up none that does. */
function quickMs(slow: readonly Lease[]): number {
  const starts = slow.flatMap((lease) => {
    const { place, waitedAt } = historyOf(lease);
    return place === 'playing' ? Math.max(lease.issuedAt, waitedAt) : [];
  });
  const playedMs = starts.length > 0 ? Date.now() - Math.max(...starts) : 0;
  return Math.max(FIRST_TURN_MS, Math.floor(playedMs / QUICKER));
}

/** The next pairing of a judging that is not known to be slow. */
export function nextQuickPairing(
  store: Store,
  { number }: StoredEvaluation,
  slow: readonly Lease[],
): Promise<StoredPairing | undefined> {
  const except = [...new Set(slow.flatMap(({ pairing }) => pairing ?? []))];
  return store.pairings.nextToPlay(number, { except, mostSampleMs: quickMs(slow) });
}

/**
 * Says whether a table of a ladder's bots is known to be slow. `tables` are those of its slow `jobs`. A bot
 * that has never finished a match is not blamed for one of them, since its opponent may be the slow one.
 */
export function slowOnLadder(
  evaluation: StoredEvaluation,
  jobs: readonly Lease[],
  tables: readonly StoredPairing[],
): (bots: readonly Need[]) => boolean {
  const [roster, mostMs] = [rosterOf(evaluation), quickMs(jobs)];
  const untried = [...new Set(tables)]
    .map(({ members }) => members.map((entrant) => roster.member(entrant)))
    .map((members) => members.filter(({ paceMs }) => paceMs === null))
    .filter(({ length }) => length > 0);
  const slow = roster.active.filter(
    (member) =>
      (member.paceMs ?? 0) > mostMs ||
      untried.filter((members) => members.includes(member)).length > 1,
  );
  const culprits = [...untried, ...slow.map((member) => [member])].map((members) =>
    members.map((member): Need => roster.botOf(member)),
  );
  return (bots) => culprits.some((together) => together.every((bot) => bots.includes(bot)));
}
