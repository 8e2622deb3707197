// Stores the bots that a caller has given, here or on a server, and pins each to its version.

import {
  BUILTIN_PREFIX,
  MembersBotError,
  inMemory,
  makeBotReference,
  nothingIf,
  type BotVersion,
  type Conditions,
  type EvaluationRequest,
  type LudusApi,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { aboutBot, admitManifest } from '@ludus/programs';
import { storeInputs } from '../games/inputs.ts';
import type { Ludus, Session } from '../ludus.ts';
import { shellWord } from '../text.ts';
import {
  checkLocalBots,
  findRegistered,
  isLocal,
  warnOfGuessedOrder,
  type GivenBot,
  type Lineup,
  type LocalBot,
} from './given.ts';

/** For a promise's `catch`: puts the advice about a member's bot in the command's terms. `text` names ours. */
export const adviseOnName =
  (text: string) =>
  (error: unknown): never => {
    if (!(error instanceof MembersBotError)) throw error;
    const { member } = error.membersBot;
    throw new MembersBotError(
      error.membersBot,
      `give yours another name, as in ${shellWord(`mine=${text}`)}. To replace ${member}'s, add --update-bot-of ${shellWord(member)}`,
    );
  };

/** A server trusts no package but its own, so it is sent the files. */
export async function uploadBot(
  { api, local }: Session,
  game: GameFacts,
  { name, packed, settings, url, updateBotOf, origin }: Omit<LocalBot, 'text'>,
): Promise<BotVersion> {
  const { hash, manifest, bytes } = packed;
  if (!local) {
    const files = url === undefined ? packed.files : [];
    const upload = { files, settings: { ...settings, name }, url, updateBotOf, origin };
    return api.uploadBot({ game: game.rules.name, ...upload });
  }
  await aboutBot(name, () => admitManifest(manifest, local.quotas));
  const content = inMemory(bytes);
  return local.bots.add(game, { name, hash, manifest, content, url, updateBotOf, origin });
}

/** Of several bots with a note, it is about those that have changed. The others keep the notes that they have. */
export async function uploadBots(session: Session, game: GameFacts, bots: readonly LocalBot[]) {
  const distinct = [...new Set(bots)];
  const isNoteShared = distinct.filter(({ origin }) => origin?.note).length > 1;
  const isUnchanged = async ({ name, packed }: LocalBot) => {
    const latest = session.api.findBot(game.rules.name, `${name}@latest`);
    return (await latest.catch(nothingIf('not-found')))?.hash === packed.hash;
  };
  const versions = new Map<GivenBot, BotVersion>();
  for (const bot of distinct) {
    const keepsNote = isNoteShared && (await isUnchanged(bot));
    const upload = keepsNote ? { ...bot, origin: { ...bot.origin, note: undefined } } : bot;
    versions.set(bot, await uploadBot(session, game, upload).catch(adviseOnName(bot.text)));
  }
  return versions;
}

/** Uploads come first, so that `NAME@previous` is the version before the one that this run brings. */
export async function register(session: Session, game: GameFacts, bots: readonly GivenBot[]) {
  const versions = await uploadBots(session, game, bots.filter(isLocal));
  const entrants = [];
  for (const bot of bots) {
    const text = isLocal(bot) ? bot.name : bot.reference;
    const reference = text.startsWith(BUILTIN_PREFIX)
      ? text
      : makeBotReference(versions.get(bot) ?? (await findRegistered(session.api, game, text)));
    entrants.push({ bot: reference, name: bot.name, ...(bot.pace && { pace: bot.pace }) });
  }
  return entrants;
}

/** Checks and stores the local bots and a given game, and takes a step with them. They stay if it is refused, to be the next edit's `@previous`. */
export async function enter<Value>(
  ludus: Ludus,
  { game, conditions, bots, referee }: Lineup & { conditions: Conditions },
  step: (api: LudusApi, entrants: EvaluationRequest['bots'], referee?: string) => Promise<Value>,
): Promise<Value> {
  const all = bots.concat(referee ?? []);
  await checkLocalBots(ludus, conditions, all);
  ludus.options.signal?.throwIfAborted();
  const session = await ludus.open();
  await storeInputs(session.api, game);
  const entrants = await register(session, game, all);
  const value = await step(session.api, entrants.slice(0, bots.length), entrants[bots.length]?.bot);
  warnOfGuessedOrder(ludus, bots);
  return value;
}
