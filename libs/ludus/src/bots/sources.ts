// Where a bot's files come from, the disk or a revision, and what it is called for that.

import {
  BotName,
  GIT_PREFIX,
  parseInput,
  tellApart,
  type BotFile,
  type Origin,
  type Quotas,
} from '@ludus/contracts';
import { looksLikeUrl, readBotFiles, withoutExtension } from '@ludus/programs';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { findAtRevision, readAtRevision } from './git/revision.ts';
import { findOrigin } from './git/working-copy.ts';

export interface Named {
  /** From the shortest to one that is surely its own. */
  readonly names: readonly [string, ...string[]];
  /** If it is taken from git and was given no name. */
  readonly revision?: string | undefined;
}

export interface BotSource extends Named {
  /** The same for two that are one bot. */
  readonly location: string;
  readonly names: readonly [short: string, withFolder: string, withExtension: string, long: string];
  read(quotas: Quotas): { files: BotFile[]; origin: Origin | undefined };
}

/** A file's own name may hold an equals sign, and so may a revision. */
export function splitName(argument: string): { name: string | undefined; text: string } {
  const isWhole = existsSync(argument) || argument.startsWith(GIT_PREFIX);
  const [, name, text] = isWhole ? [] : (/^([^=]+)=(.+)$/s.exec(argument) ?? []);
  if (name === undefined || text === undefined || looksLikeUrl(name))
    return { name: undefined, text: argument };
  return { name: parseInput(BotName, name, "a bot's name"), text };
}

function namesFrom(location: string, isFolder: boolean): BotSource['names'] {
  const steps = (isFolder ? location : withoutExtension(location)).split(path.sep);
  return [
    steps.at(-1) ?? '',
    steps.slice(-2).join('/'),
    path.basename(location),
    steps.slice(-3).join('/'),
  ];
}

/** Undefined if it is neither a path that exists nor `git:REV:PATH`. */
export function findSource(text: string): BotSource | undefined {
  if (existsSync(text)) {
    const location = path.resolve(text);
    return {
      location,
      names: namesFrom(location, statSync(location).isDirectory()),
      read(quotas) {
        const files = readBotFiles(text, quotas);
        return { files, origin: findOrigin(text, files) };
      },
    };
  }
  if (!text.startsWith(GIT_PREFIX)) return undefined;
  const bot = findAtRevision(text);
  return {
    location: `${bot.revision}:${bot.location}`,
    names: namesFrom(bot.location, bot.place.isFolder),
    revision: bot.revision.replace(/^([0-9a-f]{7})[0-9a-f]{33,}/, '$1'),
    read: (quotas) => ({ files: readAtRevision(bot, quotas), origin: bot.origin }),
  };
}

/**
 * A bot from git gives way to the others and to the names that are `taken`, and becomes such as `main:bot`.
 * So the working copy keeps its name, and an old revision does not become its latest version.
 */
export function nameBots(bots: readonly Named[], taken: readonly string[] = []): string[] {
  const others = bots.filter(({ revision }) => revision === undefined);
  const settled = tellApart(others.map(({ names }) => names));
  const candidates = bots.map((bot): Named['names'] => {
    const { names, revision } = bot;
    if (revision === undefined) return [settled[others.indexOf(bot)] ?? names[0]];
    const long = names.map((name) => `${revision}:${name}`);
    return taken.includes(names[0]) ? [`${revision}:${names[0]}`, ...long] : [names[0], ...long];
  });
  return tellApart(candidates);
}
