// A version joins, is built by a worker, and then plays until it is replaced, retired or set aside.

import {
  BUILTIN_PREFIX,
  InputError,
  MembersBotError,
  enforceQuota,
  parseBotReference,
  rotationsIn,
  type Contest,
  type Entrant,
  type JoinRequest,
  type LadderSpec,
  type Membership,
  type Quotas,
} from '@ludus/contracts';
import { checkBotName } from '@ludus/programs';
import type { Lease, Store } from '@ludus/store';
import { findUnmeantOwner, refuseUnfitName } from '../../bots/names.ts';
import type { Opened, Planner } from '../kind.ts';
import { enforceEntries } from './contest.ts';
import { forgetFailures } from './game-failures.ts';
import { Roster, isIn, isSameVersion, type LadderEntry } from './roster.ts';

/** A batch on which workers failed does not say whose fault it was, so a bot goes only if it is in this many in a row. */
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
    if (entrants.every((entrant) => roster.entry(entrant).membership === wanted)) continue;
    await store.leases.delete(lease);
    dropped += matches;
  }
  return dropped;
}

/** Stores a change of members. `dropped` matches were planned, and their lease is gone already. */
export async function saveEntries(store: Store, roster: Roster, dropped = 0): Promise<void> {
  const { planned, status } = roster.evaluation;
  await roster.save(store, {
    planned: planned - dropped - (await dropUnwanted(store, roster)),
    ...(status === 'finished' && { status: 'running' }),
  });
}

async function orderBuild(store: Store, roster: Roster, entry: LadderEntry): Promise<void> {
  const evaluation = roster.evaluation.number;
  entry.membership = 'joining';
  entry.strikes = 0;
  if (entry.gameFailures !== undefined) {
    forgetFailures(roster, [entry.entrant]);
    delete entry.gameFailures;
    delete entry.failedSamples;
  }
  if (!roster.state.failures.some(({ bots }) => bots.includes(entry.entrant)))
    delete entry.failedAlone;
  await store.leases.addCheck(evaluation, {
    firstEntrant: entry.entrant,
    endEntrant: entry.entrant + 1,
  });
}

/** The version takes the place of those that joined before it, built or not. */
export function activate({ state }: Roster, entry: LadderEntry): void {
  const versions = state.members.filter((other) => other.name === entry.name && isIn(other));
  const earlier = ({ joinOrder }: LadderEntry) => joinOrder < entry.joinOrder;
  for (const other of versions.filter(earlier)) other.membership = 'replaced';
  entry.membership = 'active';
  entry.lastTurn = state.turn;
}

async function join(store: Store, roster: Roster, entry: LadderEntry): Promise<void> {
  entry.joinOrder = ++roster.state.joins;
  if (entry.membership === 'active') activate(roster, entry);
  else if (entry.membership !== 'joining') await orderBuild(store, roster, entry);
}

export function putAside(store: Store, roster: Roster, entry: LadderEntry, problem: string) {
  entry.membership = 'aside';
  delete entry.failedAlone;
  return store.ladders.setProblem(roster.evaluation.number, entry.entrant, problem);
}

/** Builds again the bots that may do better. Those that were kept apart meet again. */
export async function retryFailed(store: Store, roster: Roster): Promise<void> {
  for (const pair of roster.state.apart) forgetFailures(roster, pair);
  for (const entry of roster.retriable) await orderBuild(store, roster, entry);
}

/** Each with the name that its versions share. */
export async function resolveNewcomers(
  wanted: JoinRequest['bots'],
  { game, bots: registry, quotas }: Planner,
): Promise<Entrant[]> {
  enforceQuota(quotas, 'bots', wanted.length);
  const bots = new Map<string, Entrant>();
  for (const each of wanted) {
    const [entrant] = await registry.resolveEntrants(game, [each], true);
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
  contest: Contest,
  quotas: Quotas,
): Promise<LadderEntry[]> {
  await store.bots.hold(roster.evaluation.game, bots);
  for (const { name, bot } of bots) {
    const isKnown = roster.state.members.some((entry) => entry.name === name);
    if (!isKnown && name !== parseBotReference(bot).name) refuseUnfitName(name);
  }
  const members = bots.map((bot) => roster.enrol(bot.name, bot));
  enforceQuota(quotas, 'bots', roster.state.members.length);
  for (const entry of members) await join(store, roster, entry);
  await enforceEntries(store, roster, contest, members);
  await saveEntries(store, roster);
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
  const retiring = leaving
    .map((entrant) => roster.entry(entrant))
    .filter((entry) => isIn(entry) || entry.membership === 'aside');
  for (const entry of retiring) entry.membership = 'retired';

  let { planned } = evaluation;
  const unwanted = [];
  for (const lease of await store.leases.all(evaluation.number)) {
    const { entrants, matches } = await contentsOf(store, roster, lease);
    if (!entrants.some((entrant) => leaving.includes(entrant))) continue;
    await store.leases.delete(lease);
    unwanted.push(lease);
    planned -= matches;
  }
  if (retiring.length + unwanted.length > 0) await roster.save(store, { planned });
  return unwanted;
}
