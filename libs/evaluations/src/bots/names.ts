// What a new bot may be called, and whose a name is. A name that is stored already is never refused.
// An admin may do anything, but changes a member's bot only after saying whose it is.

import {
  InputError,
  MembersBotError,
  accountKey,
  lookalikeKey,
  whyUnfitName,
} from '@ludus/contracts';
import type { BotKey, Store } from '@ludus/store';

export function refuseUnfitName(name: string): void {
  const reason = whyUnfitName(name);
  if (reason) throw new InputError(`a bot cannot be called "${name}": ${reason}`);
}

interface Uploader {
  /** Undefined for an admin. */
  readonly member: string | undefined;
  readonly updateBotOf: readonly string[] | undefined;
}

/**
 * The name under which an upload is stored, within its transaction. It is the wanted one, unless an admin
 * means to update a member's bot and has written its name in another case.
 */
export async function claimName(
  store: Store,
  { game, name }: BotKey,
  { member, updateBotOf }: Uploader,
): Promise<string> {
  if ((await store.bots.countVersions({ game, name })) > 0) return name;
  refuseUnfitName(name);
  const key = lookalikeKey(name);
  await store.bots.lockName(game, key);
  const taken = await store.bots.listNames(game, { onlyMembers: member === undefined });
  const alike = taken.filter((bot) => lookalikeKey(bot.name) === key && bot.name !== name);
  const other = alike.find(({ owner }) => owner !== member);
  if (!other) return name;
  if (member !== undefined) {
    throw new InputError(
      `the name "${name}" is too like "${other.name}", which is someone else's ${game} bot; give yours another`,
      'forbidden',
    );
  }
  await refuseMembersName(store, game, other.name, updateBotOf);
  return other.name;
}

/** The member who owns this bot, unless `meant` names them. */
export async function findUnmeantOwner(
  store: Store,
  game: string,
  name: string,
  meant: readonly string[],
): Promise<string | undefined> {
  const owner = await store.accounts.ownerOf({ game, name });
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
