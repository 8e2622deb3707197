import {
  BUILTIN_PREFIX,
  InputError,
  type BotVersion,
  type Conditions,
  type LudusApi,
} from '@ludus/contracts';
import { requireBuiltin, speakerOf } from '@ludus/evaluations';
import type { GameFacts } from '@ludus/games';
import { aboutBot, unpackBot, type PackedBot } from '@ludus/programs';
import { isLocal, nameOf, type GivenBot } from '../../../libs/ludus/src/bots/arguments.ts';
import type { LocalArena } from '../../../libs/ludus/src/playing/local-arena.ts';
import { warn } from './terminal.ts';

/** On a command line, a name that is not registered is as likely a mistyped path. */
export async function findRegistered(
  api: LudusApi,
  game: GameFacts,
  reference: string,
): Promise<BotVersion> {
  try {
    return await api.findBot(game.rules.name, reference);
  } catch (error) {
    if (!(error instanceof InputError) || error.refusal !== 'not-found' || reference.includes('@'))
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

/** Starts the bot once, and refuses one that lacks its entry point. Returns its hash. */
export async function checkBot(
  arena: LocalArena,
  conditions: Conditions,
  bot: GivenBot,
  content: PackedBot,
): Promise<string> {
  if (!isLocal(bot)) await arena.admitStored();
  const hash = arena.admit(content);
  await aboutBot(nameOf(bot), () => arena.check(conditions, hash));
  return hash;
}

export function warnOfGuessedOrder(bots: readonly GivenBot[]): void {
  for (const { name, packed } of new Set(bots.filter(isLocal).filter((bot) => bot.orderGuessed))) {
    warn(
      `the ${packed.manifest.files.length} files of "${name}" are joined in an order that Ludus chose. For another order, list "files" in its bot.yaml`,
    );
  }
}
