// An admin may do anything, but changes a member's bot only after saying whose it is.

import { MembersBotError, accountKey, parseBotReference, type Entrant } from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { isIn, type Roster } from '../kinds/ladder/roster.ts';

/** The member who owns this bot, unless `meant` names them. */
async function findUnmeantOwner(
  store: Store,
  game: string,
  name: string,
  meant: readonly string[],
): Promise<string | undefined> {
  const owner = (await store.accounts.ownersOf([name])).find((bot) => bot.game === game)?.owner;
  return owner && !meant.map(accountKey).includes(accountKey(owner)) ? owner : undefined;
}

export async function refuseMembersName(
  store: Store,
  game: string,
  name: string,
  updateBotOf: readonly string[] = [],
): Promise<void> {
  const member = await findUnmeantOwner(store, game, name, updateBotOf);
  if (member !== undefined) throw new MembersBotError({ name, member, place: 'registry' });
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
