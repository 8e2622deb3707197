// A version joins, is built by a worker, and then plays until it is replaced, retired or set aside.

import {
  BUILTIN_PREFIX,
  InputError,
  MembersBotError,
  enforceQuota,
  parseBotReference,
  rotationsIn,
  type Entrant,
  type JoinRequest,
  type LadderSpec,
  type Membership,
  type Quotas,
} from '@ludus/contracts';
import { checkBotName } from '@ludus/programs';
import type { Lease, Store } from '@ludus/store';
import { refuseUnfitName } from '../../bots/names.ts';
import { findUnmeantOwner } from '../../members/consent.ts';
import type { Opened, Planner } from '../kind.ts';
import { Roster, isIn, isSameVersion, type LadderEntry } from './roster.ts';

/** A failed batch does not say whose fault it was, so a bot goes only if it is in this many in a row. */
export const MAX_STRIKES = 3;

/** The entrants of a check or a batch, and how many matches it has. */
export async function contentsOf(store: Store, { spec }: Roster, lease: Lease) {
  if (lease.kind === 'check') return { entrants: [lease.firstEntrant], matches: 0 };
  const { members } = await store.pairings.get(lease);
  return { entrants: members, matches: lease.samples * rotationsIn(spec, members).length };
}

/** Deletes the jobs of bots that have left, but for batches under way. Returns the matches that they had. */
async function dropUnwanted(store: Store, roster: Roster): Promise<number> {
  let dropped = 0;
  for (const lease of await store.leases.all(roster.evaluation.number)) {
    if (lease.issued && lease.kind === 'batch' && roster.evaluation.status === 'running') continue;
    const { entrants, matches } = await contentsOf(store, roster, lease);
    const wanted: Membership = lease.kind === 'check' ? 'joining' : 'active';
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

async function orderBuild(store: Store, roster: Roster, member: LadderEntry): Promise<void> {
  const evaluation = roster.evaluation.number;
  member.membership = 'joining';
  member.strikes = 0;
  await store.leases.addCheck(evaluation, {
    firstEntrant: member.entrant,
    endEntrant: member.entrant + 1,
  });
}

/** The version takes the place of those that joined before it, built or not. */
export function activate({ state }: Roster, member: LadderEntry): void {
  const versions = state.members.filter((other) => other.name === member.name && isIn(other));
  const earlier = ({ joinOrder }: LadderEntry) => joinOrder < member.joinOrder;
  for (const other of versions.filter(earlier)) other.membership = 'replaced';
  member.membership = 'active';
  member.lastTurn = state.turn;
}

async function join(store: Store, roster: Roster, member: LadderEntry): Promise<void> {
  member.joinOrder = ++roster.state.joins;
  if (member.membership === 'active') activate(roster, member);
  else if (member.membership !== 'joining') await orderBuild(store, roster, member);
}

export function putAside(store: Store, roster: Roster, member: LadderEntry, problem: string) {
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

/** Each with the name that its versions share. */
export async function resolveNewcomers(
  wanted: JoinRequest['bots'],
  { game, bots: registry, quotas }: Planner,
): Promise<Entrant[]> {
  enforceQuota(quotas, 'bots', wanted.length);
  const bots = new Map<string, Entrant>();
  for (const each of wanted) {
    const [entrant] = await registry.resolveEntrants(game, [each]);
    if (!entrant) continue;
    const alias = typeof each === 'string' ? undefined : each.name;
    const plain = entrant.bot.startsWith(BUILTIN_PREFIX) ? entrant.bot : entrant.name;
    const name = alias === undefined ? plain : checkBotName(alias);
    if (!isSameVersion(bots.get(name) ?? entrant, entrant))
      throw new InputError(
        `two of these bots are called "${name}", and one would replace the other; give one another name`,
      );
    bots.set(name, { ...entrant, name });
  }
  return [...bots.values()];
}

export async function admit(
  store: Store,
  roster: Roster,
  bots: readonly Entrant[],
  quotas: Quotas,
): Promise<LadderEntry[]> {
  await store.bots.hold(roster.evaluation.game, bots);
  for (const { name, bot } of bots) {
    const isKnown = roster.state.members.some((member) => member.name === name);
    if (!isKnown && name !== parseBotReference(bot).name) refuseUnfitName(name);
  }
  const members = bots.map((bot) => roster.enrol(bot.name, bot));
  enforceQuota(quotas, 'bots', roster.state.members.length);
  for (const member of members) await join(store, roster, member);
  await saveMembers(store, roster);
  return members;
}

/** `bot` is to join under its name, which is that of a member's entry only if it is the same bot. */
export async function refuseMembersEntry(
  store: Store,
  roster: Roster,
  bot: Entrant,
  updateBotOf: readonly string[] = [],
): Promise<void> {
  const { name } = bot;
  const namesakes = roster.state.members
    .filter((entry) => entry.name === name)
    .sort((one, other) => one.joinOrder - other.joinOrder);
  // A retired entry counts too while it is the last, since its member could not return to the name.
  for (const entry of namesakes.filter((one) => isIn(one) || one === namesakes.at(-1))) {
    const registered = parseBotReference(roster.botOf(entry).bot).name;
    if (registered === parseBotReference(bot.bot).name) continue;
    const member = await findUnmeantOwner(store, roster.evaluation.game, registered, updateBotOf);
    if (member !== undefined) throw new MembersBotError({ name, member, place: 'ladder' });
  }
}

/** They leave play, and their results still count. Returns the leases that are no longer wanted. */
export async function leaveLadder(
  store: Store,
  evaluation: Opened<LadderSpec>,
  leaving: readonly number[],
): Promise<Lease[]> {
  const roster = new Roster(evaluation);
  const staying = leaving
    .map((entrant) => roster.member(entrant))
    .filter((member) => isIn(member) || member.membership === 'aside');
  for (const member of staying) member.membership = 'retired';

  let { planned } = evaluation;
  const unwanted = [];
  for (const lease of await store.leases.all(evaluation.number)) {
    const { entrants, matches } = await contentsOf(store, roster, lease);
    if (!entrants.some((entrant) => leaving.includes(entrant))) continue;
    await store.leases.delete(lease);
    unwanted.push(lease);
    planned -= matches;
  }
  if (staying.length + unwanted.length > 0) await roster.save(store, { planned });
  return unwanted;
}
