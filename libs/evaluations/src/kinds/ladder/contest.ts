// The terms of a contest. Each is checked under the ladder's lock, so no entry slips past the deadline, the final or
// a member's limit.

import {
  InputError,
  whyClosed,
  type Contest,
  type ContestTerms,
  type Entrant,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { loadOwners } from '../../owners.ts';
import type { LadderEntry, Roster } from './roster.ts';

/** The coordinator that began the final may have a clock that is ahead of this one's. */
export const isClosed = ({ deadline, final }: { deadline: number | null; final: string | null }) =>
  final !== null || (deadline !== null && deadline <= Date.now());

export async function loadContest(store: Store, { evaluation, spec }: Roster): Promise<Contest> {
  const row = await store.ladders.contestOf(evaluation.number);
  if (!row) throw new InputError(`there is no ladder "${spec.name}"`, 'not-found');
  const { deadline, entries, practice, hasRules, final } = row;
  return {
    ...(deadline !== null && { deadline: new Date(deadline).toISOString() }),
    ...(isClosed(row) && { closed: true }),
    ...(entries !== null && { entries }),
    ...(practice === 0 && { practice: false }),
    ...(hasRules ? { hasRules: true } : {}),
    ...(final !== null && { final }),
  };
}

export function refuseIfClosed({ spec }: Roster, contest: Contest): void {
  const why = whyClosed(spec.name, contest);
  if (why) throw new InputError(`${why}, so its entries stay as they are`, 'conflict');
}

/** The members who have more than so many entries, with the names of those. */
async function findExcess(store: Store, roster: Roster, entries: number) {
  const { entered } = roster;
  const owners = await loadOwners(store, roster.evaluation.game, roster.botsOf(entered));
  const names = new Map<string, Set<string>>();
  for (const entry of entered) {
    const owner = owners.get(roster.botOf(entry).name);
    if (owner !== undefined) names.set(owner, (names.get(owner) ?? new Set()).add(entry.name));
  }
  return [...names].flatMap(([member, own]) =>
    own.size > entries ? { member, names: [...own] } : [],
  );
}

const countEntries = (entries: number) => (entries === 1 ? 'one entry' : `${entries} entries`);

/** Once `joined` are on the roster. A new version of an entry is the same entry. */
export async function enforceEntries(
  store: Store,
  roster: Roster,
  { entries }: Contest,
  joined: readonly LadderEntry[],
): Promise<void> {
  if (entries === undefined) return;
  const isNew = (name: string) => joined.some((entry) => entry.name === name);
  // Whoever joins reads the refusal, so it names no other member.
  const excess = (await findExcess(store, roster, entries)).find(({ names }) => names.some(isNew));
  if (!excess) return;
  const { member, names } = excess;
  const earlier = names.filter((name) => !isNew(name));
  const advice =
    earlier.length > 0
      ? `${member} has entered "${earlier.join('", "')}". Enter a new version under that name, or retire it first`
      : `these are ${names.length} of ${member}'s`;
  throw new InputError(
    `${roster.spec.name} takes ${countEntries(entries)} for each member, and ${advice}`,
    'conflict',
  );
}

function timeOf(deadline: string, before: Contest): number {
  const now = Date.now();
  // Entries that have closed already keep the moment at which they did.
  if (deadline === 'now')
    return before.closed && before.deadline ? Date.parse(before.deadline) : now;
  const time = Date.parse(deadline);
  // A ladder keeps its entries as they are, and not as they were at each moment.
  if (time < now)
    throw new InputError(
      `the deadline ${new Date(time).toISOString()} is in the past; "now" closes the entries at once`,
    );
  return time;
}

export async function setTerms(store: Store, roster: Roster, terms: ContestTerms): Promise<void> {
  const { deadline, entries, practice, rules } = terms;
  const before = await loadContest(store, roster);
  const { final } = before;
  if (final !== undefined && deadline !== undefined)
    throw new InputError(
      `${roster.spec.name} has had its final, so its deadline stands unless evaluation ${final} is deleted`,
      'conflict',
    );
  const [excess] = entries ? await findExcess(store, roster, entries) : [];
  if (excess)
    throw new InputError(
      `${excess.member} has ${countEntries(excess.names.length)} on ${roster.spec.name}, so retire some first`,
      'conflict',
    );
  await store.ladders.setContest(roster.evaluation.number, {
    deadline: typeof deadline === 'string' ? timeOf(deadline, before) : deadline,
    entries,
    practice: practice === undefined ? undefined : Number(practice),
    rules: rules?.trim() === '' ? null : rules,
  });
}

/** The entries as they stood at the deadline. Nobody is left out through a fault that may be ours. */
export function finalistsOf(roster: Roster, { closed, deadline, final }: Contest): Entrant[] {
  const { name } = roster.spec;
  const conflict = (message: string) => new InputError(message, 'conflict');
  const list = (entries: LadderEntry[]) => roster.botsOf(entries).map((bot) => bot.name);
  if (final !== undefined)
    throw conflict(
      `${name} has a final already, evaluation ${final}. To see it or carry on: ludus ladder final ${name}`,
    );
  if (!closed) {
    const state = deadline === undefined ? 'has no deadline' : `takes entries until ${deadline}`;
    throw conflict(`${name} ${state}. To close it: ludus ladder edit ${name} --deadline now`);
  }
  const unbuilt = list(roster.state.members.filter(({ membership }) => membership === 'joining'));
  if (unbuilt.length > 0)
    throw conflict(`${unbuilt.join(', ')} came in time, and ${name} must play until that is built`);
  const doubtful = list(roster.retriable);
  if (doubtful.length > 0)
    throw conflict(
      `a worker or the game failed with ${doubtful.join(', ')}. Resume ${name} to try again, or retire what is to be left out`,
    );
  const { active, sizes } = roster;
  if (active.length < Math.min(2, sizes.min))
    throw conflict(`${name} has too few entries for a final`);
  return roster.botsOf(active);
}
