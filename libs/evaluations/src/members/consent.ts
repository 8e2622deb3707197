// An admin may do anything, but changes a member's bot only after saying whose it is.

import { MembersBotError, accountKey } from '@ludus/contracts';
import type { Store } from '@ludus/store';

/** The member who owns this bot, unless `meant` names them. */
export async function findUnmeantOwner(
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
