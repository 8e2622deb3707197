// The bots that a caller names: read from disk or git, or looked up, and checked.

import {
  BUILTIN_PREFIX,
  InputError,
  parseBotReference,
  resolvePace,
  type BotFile,
  type BotSettings,
  type BotUpload,
  type Conditions,
  type LudusApi,
  type Origin,
  type PaceRequest,
  type Quotas,
} from '@ludus/contracts';
import { requireBuiltin, speakerOf } from '@ludus/evaluations';
import type { GameFacts } from '@ludus/games';
import {
  aboutBot,
  checkBotName,
  looksLikeUrl,
  namesOfUrl,
  packBot,
  packUrl,
  parseBotUrl,
  parseSettings,
  settingsIn,
  splitPace,
  unpackBot,
  unwrapBot,
  type PackedBot,
} from '@ludus/programs';
import pLimit from 'p-limit';
import type { PlayedGame } from '../games/inputs.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf } from '../playing/local-arena.ts';
import type { BotFields } from '../requests.ts';
import { findSource, nameBots, splitName, type Named } from './sources.ts';

/** A bot from this machine's disk, from git or behind a URL, packed but not yet stored. */
export interface LocalBot extends Omit<BotUpload, 'game' | 'files'> {
  readonly name: string;
  /** Its path or URL, as it was typed. */
  readonly text: string;
  readonly packed: PackedBot;
  /** Nothing says in which order its several files go. */
  readonly orderGuessed?: boolean;
  readonly pace?: PaceRequest | undefined;
}

/** `builtin:NAME`, or a registered `NAME[@VERSION]`. */
export interface StoredBot {
  readonly reference: string;
  readonly name?: string;
  readonly pace?: PaceRequest | undefined;
}

export type GivenBot = LocalBot | StoredBot;

export const isLocal = (bot: GivenBot): bot is LocalBot => 'packed' in bot;

/** What `--bot` may call it. */
export const namesOfStored = ({ name, reference }: StoredBot) =>
  name === undefined
    ? [reference, parseBotReference(reference.replace(BUILTIN_PREFIX, '')).name]
    : [name];

interface Found extends Named {
  readonly text: string;
  readonly location: string;
  /** Still wrapped, since overrides may speak of these paths. */
  readonly given: BotFile[];
  readonly own: BotSettings;
  readonly url?: URL;
  readonly origin?: Origin | undefined;
}

async function find(game: GameFacts, argument: string, quotas: Quotas): Promise<Found | StoredBot> {
  const { name, text } = splitName(argument);
  if (text.startsWith(BUILTIN_PREFIX)) {
    requireBuiltin(game, text);
    return { reference: text, name };
  }
  if (looksLikeUrl(text)) {
    const url = parseBotUrl(text);
    const names = name === undefined ? namesOfUrl(url) : ([name] as const);
    return { text, location: url.href, given: [], own: {}, url, names };
  }
  const source = findSource(text);
  if (!source) {
    if (
      /^$|^[.~]?\.?\/|\/$|^\.+$|\.([cm]?[jt]s|py|c|cc|cpp|java|rs|go|sh|zip|tar|t?gz|rar)$/i.test(
        text,
      )
    )
      throw new InputError(`there is no file or folder "${text}"`);
    return { reference: text, name };
  }
  const { location, names, revision } = source;
  const { files: given, origin } = source.read(quotas);
  const found = await aboutBot(name ?? text, async () => {
    const { files } = await unwrapBot(given, {}, quotas);
    return { text, location, given, origin, own: await settingsIn(files) };
  });
  const { own } = found;
  if (name !== undefined) return { ...found, names: [name] };
  return { ...found, revision, names: own.name === undefined ? names : [own.name, ...names] };
}

interface Company {
  /** How many bots, from the first, the note is for. By default all. */
  readonly noted?: number;
  /** The names of bots that the command reads by itself. */
  readonly taken?: readonly string[];
}

/** Reads and parses what is on disk. It neither stores nor runs anything. */
export async function readBots(
  { settings: { quotas } }: Ludus,
  game: GameFacts,
  given: readonly string[],
  { botSettings = {}, updateBotOf, note }: BotFields,
  { noted = given.length, taken = [] }: Company = {},
): Promise<GivenBot[]> {
  const all = [];
  for (const argument of given) all.push(await find(game, argument, quotas));

  // A bot that is given twice is registered once, and its two entrants are told apart later.
  const identity = ({ location, names }: Found) => `${location}\0${names[0]}`;
  const distinct = [
    ...new Map(
      all.flatMap((bot) => ('location' in bot ? [[identity(bot), bot] as const] : [])),
    ).values(),
  ];
  const stored = all.flatMap((bot) => ('location' in bot ? [] : namesOfStored(bot)));
  const names = nameBots(distinct, [...stored, ...taken]);
  const overrides = new Map(
    Object.entries(botSettings).map(([name, given]) => [name, splitPace(given, '--bot')]),
  );
  // A stored bot is as it is, but its evaluation may give it a pace.
  const [stray] =
    [...overrides].find(
      ([name, { rest }]) =>
        !names.includes(name) && (!stored.includes(name) || Object.keys(rest).length > 0),
    ) ?? [];
  if (stray !== undefined) {
    throw new InputError(
      `--bot names "${stray}", but the bots given as files or folders are: ${names.join(', ') || 'none'}`,
    );
  }

  const takesNote = new Set(
    all.slice(0, noted).flatMap((bot) => ('location' in bot ? identity(bot) : [])),
  );
  if (note && takesNote.size === 0)
    throw new InputError(
      '--note goes with a version as it is registered, so give that bot as a file, a folder or git:REV:PATH',
    );

  const packed = new Map<string, LocalBot>();
  for (const [index, found] of distinct.entries()) {
    const { own, url } = found;
    const { pace, rest = {} } = overrides.get(names[index] ?? '') ?? {};
    const settings = parseSettings(rest, '--bot');
    const name = checkBotName(settings.name ?? names[index]);
    const bot = await aboutBot(name, () =>
      url ? packUrl(game, url, settings) : packBot(game, found.given, settings, quotas),
    );
    packed.set(identity(found), {
      name,
      text: found.text,
      packed: bot,
      settings,
      url: url?.href,
      updateBotOf,
      origin: note && takesNote.has(identity(found)) ? { ...found.origin, note } : found.origin,
      pace,
      orderGuessed:
        bot.manifest.runner === 'isolate' &&
        bot.manifest.files.length > 1 &&
        bot.manifest.page === undefined &&
        (settings.files ?? own.files) === undefined,
    });
  }
  const paceOf = (bot: StoredBot) =>
    namesOfStored(bot)
      .filter((name) => !names.includes(name))
      .flatMap((name) => overrides.get(name)?.pace ?? [])[0];
  return all.flatMap<GivenBot>((bot) =>
    'location' in bot ? (packed.get(identity(bot)) ?? []) : { ...bot, pace: paceOf(bot) },
  );
}

/** With the engine that is named as the referee, which takes `--bot` settings as the others do. */
export async function readLineup(
  ludus: Ludus,
  game: PlayedGame,
  texts: readonly string[],
  fields: BotFields & { referee?: string | undefined },
  company: Company = {},
): Promise<Lineup> {
  const bots = await readBots(ludus, game, texts.concat(fields.referee ?? []), fields, {
    noted: texts.length,
    ...company,
  });
  return { game, bots: bots.slice(0, texts.length), referee: bots[texts.length] };
}

/** On a command line, a name that is not registered is as likely a mistyped path. */
export async function findRegistered(api: LudusApi, game: GameFacts, reference: string) {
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

export type WholeBot = Awaited<ReturnType<typeof readWholeBot>>;

/** One bot with its content, under the name that it goes by. */
export async function readWholeBot(ludus: Ludus, game: GameFacts, text: string, fields: BotFields) {
  const [given] = await readBots(ludus, game, [text], fields);
  if (!given) throw new Error(`the bot "${text}" was not read`);
  const name = isLocal(given)
    ? given.name
    : (given.name ?? parseBotReference(given.reference.replace(BUILTIN_PREFIX, '')).name);
  const pace = resolvePace(given.pace ?? {});
  return { ...(await contentOf(await ludus.api(), game, given)), name, given, pace };
}

/** Starts the bot once, and refuses one that lacks its entry point. Returns its build's output. */
export async function checkBot(ludus: Ludus, conditions: Conditions, bot: Omit<WholeBot, 'pace'>) {
  const arena = await arenaOf(ludus);
  if (!isLocal(bot.given)) await arena.admitStored();
  arena.admit(bot);
  const { signal } = ludus.options;
  // A check that was stopped is no fault of the bot's.
  return aboutBot(bot.name, () => arena.check(conditions, bot.hash, signal)).finally(() =>
    signal?.throwIfAborted(),
  );
}

/** Before anything is stored, so that a broken file does not become a bot's latest version. Their evaluation finds them checked. */
export async function checkLocalBots(ludus: Ludus, conditions: Conditions, bots: GivenBot[]) {
  // A server's workers do that.
  if (ludus.server || bots.length === 0) return;
  await arenaOf(ludus);
  const limit = pLimit(ludus.settings.jobs);
  const checks = [...new Set(bots.filter(isLocal))].map((given) =>
    limit(checkBot, ludus, conditions, { ...given.packed, name: given.name, given }),
  );
  // Awaited in order, so that the same bot is named each time.
  void Promise.allSettled(checks);
  for (const check of checks) await check;
}

/** So that bots of different dialects are refused before any is stored. Registered ones join in on submission. */
export const localSpeakers = (game: GameFacts, bots: readonly GivenBot[]) =>
  bots.map((bot) => ({
    ...(isLocal(bot) ? speakerOf(game, bot.name, bot.packed.manifest) : { name: bot.reference }),
    pace: resolvePace(bot.pace ?? {}),
  }));

export function warnOfGuessedOrder({ warn }: Ludus, bots: readonly GivenBot[]): void {
  for (const { name, packed } of new Set(bots.filter(isLocal).filter((bot) => bot.orderGuessed))) {
    warn(
      `the ${packed.manifest.files.length} files of "${name}" are joined in an order that Ludus chose. For another order, list "files" in its bot.yaml`,
    );
  }
}

export interface Lineup {
  readonly game: PlayedGame;
  readonly bots: GivenBot[];
  readonly referee?: GivenBot | undefined;
}
