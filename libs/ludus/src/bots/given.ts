import {
  BUILTIN_PREFIX,
  BotName,
  InputError,
  parseBotReference,
  parseInput,
  tellApart,
  type BotFile,
  type BotSettings,
  type BotUpload,
  type Quotas,
} from '@ludus/contracts';
import { requireBuiltin } from '@ludus/evaluations';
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
  readBotFiles,
  settingsIn,
  unwrapBot,
  withoutExtension,
  type PackedBot,
} from '@ludus/programs';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { BotFields } from '../requests.ts';

/** A bot from this machine's disk or behind a URL, packed but not yet stored. */
export interface LocalBot extends Omit<BotUpload, 'game' | 'files'> {
  readonly name: string;
  /** Its path or URL, as it was typed. */
  readonly text: string;
  readonly packed: PackedBot;
  /** Nothing says in which order its several files go. */
  readonly orderGuessed?: boolean;
}

/** `builtin:NAME`, or a registered `NAME[@VERSION]`. */
export interface StoredBot {
  readonly reference: string;
  readonly name: string | undefined;
}

export type GivenBot = LocalBot | StoredBot;

export const isLocal = (bot: GivenBot): bot is LocalBot => 'packed' in bot;

interface Found {
  readonly text: string;
  readonly location: string;
  /** Still wrapped, since overrides may speak of these paths. */
  readonly given: BotFile[];
  readonly own: BotSettings;
  readonly url?: URL;
  /** From the shortest to one that is surely its own. */
  readonly names: readonly [string, ...string[]];
}

/** A file's own name may hold an equals sign. */
export function splitName(argument: string): { name: string | undefined; text: string } {
  const [, name, text] = existsSync(argument) ? [] : (/^([^=]+)=(.+)$/s.exec(argument) ?? []);
  if (name === undefined || text === undefined || looksLikeUrl(name))
    return { name: undefined, text: argument };
  return { name: parseInput(BotName, name, "a bot's name"), text };
}

export function namesFrom(location: string): [string, string, string, string] {
  const steps = (statSync(location).isDirectory() ? location : withoutExtension(location)).split(
    path.sep,
  );
  return [
    steps.at(-1) ?? '',
    steps.slice(-2).join('/'),
    path.basename(location),
    steps.slice(-3).join('/'),
  ];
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
  if (!existsSync(text)) {
    if (
      /^$|^[.~]?\.?\/|\/$|^\.+$|\.([cm]?[jt]s|py|c|cc|cpp|java|rs|go|sh|zip|tar|t?gz|rar)$/i.test(
        text,
      )
    )
      throw new InputError(`there is no file or folder "${text}"`);
    return { reference: text, name };
  }
  const location = path.resolve(text);
  const given = readBotFiles(text, quotas);
  const found = await aboutBot(name ?? text, async () => {
    const { files } = await unwrapBot(given, {}, quotas);
    return { text, location, given, own: await settingsIn(files) };
  });
  const { own } = found;
  if (name !== undefined) return { ...found, names: [name] };
  const names = namesFrom(location);
  return { ...found, names: own.name === undefined ? names : [own.name, ...names] };
}

/** Reads and parses what is on disk. It neither stores nor runs anything. */
export async function readBotArguments(
  game: GameFacts,
  given: readonly string[],
  { botSettings = {}, updateBotOf }: BotFields,
  quotas: Quotas,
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
  const names = tellApart(distinct.map((bot) => bot.names));
  const overrides = new Map(Object.entries(botSettings));
  const stray = [...overrides.keys()].find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new InputError(
      `--bot names "${stray}", but the bots given as files or folders are: ${names.join(', ') || 'none'}`,
    );
  }

  const packed = new Map<string, LocalBot>();
  for (const [index, found] of distinct.entries()) {
    const { own, url } = found;
    const settings = parseSettings(overrides.get(names[index] ?? '') ?? {}, '--bot');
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
      orderGuessed:
        bot.manifest.runner === 'isolate' &&
        bot.manifest.files.length > 1 &&
        bot.manifest.page === undefined &&
        (settings.files ?? own.files) === undefined,
    });
  }
  return all.flatMap<GivenBot>((bot) =>
    'location' in bot ? (packed.get(identity(bot)) ?? []) : bot,
  );
}

export async function readBotArgument(
  game: GameFacts,
  text: string,
  fields: BotFields,
  quotas: Quotas,
): Promise<GivenBot> {
  const [bot] = await readBotArguments(game, [text], fields, quotas);
  if (!bot) throw new Error(`the bot "${text}" was not read`);
  return bot;
}

/** The name that a bot goes by, before any clash is settled. */
export function nameOf(bot: GivenBot): string {
  if (isLocal(bot)) return bot.name;
  return bot.name ?? parseBotReference(bot.reference.replace(BUILTIN_PREFIX, '')).name;
}
