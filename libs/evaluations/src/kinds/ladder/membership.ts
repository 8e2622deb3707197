// A version joins, is built by a worker, and then plays until it is replaced, retired or set aside.

import { rotationsIn, type Membership } from '@ludus/contracts';
import type { Lease, Store } from '@ludus/store';
import { isIn, type LadderEntry, type Roster } from './roster.ts';

/** A failed batch does not say whose fault it was, so a bot goes only if it is in this many in a row. */
export const MAX_STRIKES = 3;

/** The entrants of a check or a batch, and how many matches it has. */
export async function contentsOf(store: Store, { spec }: Roster, lease: Lease) {
  if (lease.pairing === null) return { entrants: [lease.firstSample], matches: 0 };
  const pairing = await store.pairings.find(lease.evaluation, lease.pairing);
  const entrants = pairing?.members ?? [];
  return { entrants, matches: lease.samples * rotationsIn(spec, entrants).length, pairing };
}

/** Deletes the jobs of bots that have left, but for batches under way. Returns the matches that they had. */
export async function dropUnwanted(store: Store, roster: Roster): Promise<number> {
  let dropped = 0;
  for (const lease of await store.leases.all(roster.evaluation.number)) {
    if (lease.issued && lease.pairing !== null && roster.evaluation.status === 'running') continue;
    const { entrants, matches } = await contentsOf(store, roster, lease);
    const wanted: Membership = lease.pairing === null ? 'joining' : 'active';
    if (entrants.every((entrant) => roster.member(entrant).membership === wanted)) continue;
    await store.leases.delete(lease);
    dropped += matches;
  }
  return dropped;
}

/** Stores a change of members. `dropped` matches were planned, and their lease is gone already. */
export async function saveMembers(store: Store, roster: Roster, dropped = 0): Promise<void> {
  const { planned, status } = roster.evaluation;
  await roster.save(store, {
    planned: planned - dropped - (await dropUnwanted(store, roster)),
    ...(status === 'finished' && { status: 'running' }),
  });
}

export async function orderBuild(store: Store, roster: Roster, member: LadderEntry): Promise<void> {
  const evaluation = roster.evaluation.number;
  member.membership = 'joining';
  member.strikes = 0;
  await store.leases.add({ evaluation, pairing: null, firstSample: member.entrant, samples: 1 });
}

/** The version takes the place of those that joined before it, built or not. */
export function activate({ state }: Roster, member: LadderEntry): void {
  const versions = state.members.filter((other) => other.name === member.name && isIn(other));
  const earlier = ({ joinOrder }: LadderEntry) => joinOrder < member.joinOrder;
  for (const other of versions.filter(earlier)) other.membership = 'replaced';
  member.membership = 'active';
  member.lastTurn = state.turn;
}

export async function join(store: Store, roster: Roster, member: LadderEntry): Promise<void> {
  member.joinOrder = ++roster.state.joins;
  if (member.membership === 'active') activate(roster, member);
  else if (member.membership !== 'joining') await orderBuild(store, roster, member);
}

export function setAside(store: Store, roster: Roster, member: LadderEntry, problem: string) {
  member.membership = 'aside';
  return store.ladders.setProblem(roster.evaluation.number, member.entrant, problem);
}

/** Builds again the bots that were set aside because a worker failed, if they are their name's last. */
export async function retryFailed(store: Store, roster: Roster): Promise<void> {
  const last = new Map<string, LadderEntry>();
  for (const member of roster.state.members.toSorted((a, b) => a.joinOrder - b.joinOrder))
    last.set(member.name, member);
  for (const member of last.values()) {
    if (member.membership === 'aside' && member.strikes > 0)
      await orderBuild(store, roster, member);
  }
}
