import {
  BUILTIN_PREFIX,
  InputError,
  MembersBotError,
  inMemory,
  makeBotReference,
  type BotVersion,
  type EvaluationRequest,
  type LudusApi,
} from '@ludus/contracts';
import { requireBuiltin, speakerOf } from '@ludus/evaluations';
import type { GameFacts } from '@ludus/games';
import { aboutBot, admitManifest, unpackBot, type PackedBot } from '@ludus/programs';
import { storeGame, type GivenGame } from '../games/games.ts';
import { shellWord } from '../text.ts';
import type { Session, Workspace } from '../ludus.ts';
import { isLocal, type GivenBot, type LocalBot } from './given.ts';

/** On a command line, a name that is not registered is as likely a mistyped path. */
async function findRegistered(
  api: LudusApi,
  game: GameFacts,
  reference: string,
): Promise<BotVersion> {
  try {
    return await api.findBot(game.rules.name, reference);
  } catch (error) {
    if (!(error instanceof InputError) || error.code !== 'not-found' || reference.includes('@'))
      throw error;
    throw new InputError(
      `there is no file or folder "${reference}", and no ${game.rules.name} bot is registered under that name`,
    );
  }
}

export async function contentOf(api: LudusApi, game: GameFacts, bot: GivenBot): Promise<PackedBot> {
  if (isLocal(bot)) return bot.packed;
  if (bot.reference.startsWith(BUILTIN_PREFIX)) return requireBuiltin(game, bot.reference);
  const { hash, manifest } = await findRegistered(api, game, bot.reference);
  const bytes = await api.readPackage(hash);
  const stored = unpackBot(bytes);
  const { dialect } = manifest;
  return { ...stored, manifest: { ...stored.manifest, ...(dialect && { dialect }) }, bytes, hash };
}

/** So that bots of different dialects are refused before any is stored. Registered ones join in on submission. */
export const localSpeakers = (game: GameFacts, bots: readonly GivenBot[]) =>
  bots.filter(isLocal).map(({ name, packed }) => speakerOf(game, name, packed.manifest));

export function warnOfGuessedOrder({ warn }: Workspace, bots: readonly GivenBot[]): void {
  for (const { name, packed } of new Set(bots.filter(isLocal).filter((bot) => bot.orderGuessed))) {
    warn(
      `the ${packed.manifest.files.length} files of "${name}" are joined in an order that Ludus chose. For another order, list "files" in its bot.yaml`,
    );
  }
}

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
  { name, packed, settings, url, updateBotOf }: Omit<LocalBot, 'text'>,
): Promise<BotVersion> {
  const { hash, manifest, bytes } = packed;
  if (!local) {
    const files = url === undefined ? packed.files : [];
    return api.uploadBot({
      game: game.rules.name,
      files,
      settings: { ...settings, name },
      url,
      updateBotOf,
    });
  }
  await aboutBot(name, () => admitManifest(manifest, local.quotas));
  return local.bots.add(game, { name, hash, manifest, content: inMemory(bytes), url, updateBotOf });
}

/** Uploads come first, so that `NAME@previous` is the version before the one that this run brings. */
export async function register(
  session: Session,
  game: GameFacts,
  bots: readonly GivenBot[],
): Promise<EvaluationRequest['bots']> {
  const versions = new Map<GivenBot, BotVersion>();
  for (const bot of new Set(bots.filter(isLocal)))
    versions.set(bot, await uploadBot(session, game, bot).catch(adviseOnName(bot.text)));
  const entrants = [];
  for (const bot of bots) {
    const text = isLocal(bot) ? bot.name : bot.reference;
    const reference = text.startsWith(BUILTIN_PREFIX)
      ? text
      : makeBotReference(versions.get(bot) ?? (await findRegistered(session.api, game, text)));
    entrants.push({ bot: reference, name: bot.name });
  }
  return entrants;
}

/** Stores a given game and the local bots, and then takes a step with them. Without a server, a refusal stores nothing. */
export function enter<Value>(
  workspace: Workspace,
  session: Session,
  { game, bots }: { game: GivenGame; bots: readonly GivenBot[] },
  step: (api: LudusApi, entrants: EvaluationRequest['bots']) => Promise<Value>,
): Promise<Value> {
  const steps = async (within: Session) => {
    await storeGame(within.api, game);
    const value = await step(within.api, await register(within, game, bots));
    warnOfGuessedOrder(workspace, bots);
    return value;
  };
  const { local } = session;
  return local
    ? local.store.transaction((store) => steps(workspace.connect(store, local.queue)))
    : steps(session);
}
