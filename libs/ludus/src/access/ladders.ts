// On a ladder a new version replaces those of its name, so a member must not get at another's name.

import {
  BUILTIN_PREFIX,
  enforceQuota,
  parseBotReference,
  versionsCalled,
  type JoinRequest,
  type LadderBot,
  type Quotas,
  type RetireRequest,
} from '@ludus/contracts';
import { isDeepStrictEqual } from 'node:util';
import { forbidden, type Caller } from './caller.ts';

async function readLadder(caller: Caller, name: string) {
  const { game, conditions, bots } = await caller.api.ladders.get(name);
  const own = (await caller.describe()).bots.filter((bot) => bot.game === game);
  const names = new Set(own.map((bot) => bot.name));
  const isOwn = ({ registered }: LadderBot) => names.has(parseBotReference(registered).name);
  const pinned = conditions.gameHash ? `${game}@${conditions.gameHash}` : game;
  return { game, pinned, bots, isOwn };
}

export async function checkJoining(
  caller: Caller,
  ladder: string,
  request: JoinRequest,
  quotas: Quotas,
): Promise<void> {
  if (caller.isAdmin) return;
  enforceQuota(quotas, 'memberLadderVersions', request.bots.length);
  const { game, pinned, bots, isOwn } = await readLadder(caller, ladder);
  // A deleted bot's versions stay on the ladder, and so still count.
  const wasOwn = await caller.ownDeletedBots(game);
  let entries = bots.filter((bot) => isOwn(bot) || wasOwn.has(bot.registered)).length;
  for (const wanted of request.bots) {
    const {
      bot,
      name: alias,
      parameters = {},
    } = typeof wanted === 'string' ? { bot: wanted } : wanted;
    if (bot.startsWith(BUILTIN_PREFIX)) throw forbidden('only an admin enters a built-in bot');
    const version = await caller.api.findBot(pinned, bot);
    const { name, hash } = version;
    await caller.requireBot(version);
    if ((alias ?? name) !== name)
      throw forbidden(`a member's bot joins under its own name, which is "${name}"`);
    const namesakes = bots.filter((other) => other.name === name);
    if (!namesakes.every(isOwn))
      throw forbidden(`on this ladder, "${name}" is the name of someone else's bot`);
    const isSame = (other: LadderBot) =>
      other.hash === hash && isDeepStrictEqual(other.parameters ?? {}, parameters);
    if (!namesakes.some(isSame)) enforceQuota(quotas, 'memberLadderVersions', ++entries);
  }
}

export async function checkRetiring(
  caller: Caller,
  ladder: string,
  request: RetireRequest,
): Promise<void> {
  if (caller.isAdmin) return;
  const { bots, isOwn } = await readLadder(caller, ladder);
  for (const text of new Set(request.bots)) {
    if (!versionsCalled(bots, text).every(isOwn)) throw forbidden(`"${text}" is not your bot`);
  }
}
