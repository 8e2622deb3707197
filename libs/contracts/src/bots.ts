import * as z from 'zod';
import { looksAnonymous } from './deleted-bots.ts';
import { InputError } from './errors.ts';
import { Origin } from './origins.ts';
import { PageQuery, Text } from './paging.ts';
import { Parameter, ParameterText } from './parameters.ts';

export const BUILTIN_PREFIX = 'builtin:';
export const MAX_NAME_LENGTH = 100;

export const BotName = Text.min(1)
  .max(MAX_NAME_LENGTH)
  .refine(
    // Zod goes on after `max` has failed, and a long run of accents takes minutes to normalise.
    (name) => name.length > MAX_NAME_LENGTH || !looksAnonymous(name),
    'cannot start with "deleted:", as deleted bots are called so',
  );
export const Hash = z.string().regex(/^[0-9a-f]{64}$/);

export const LANGUAGES = [
  'javascript',
  'typescript',
  'python',
  'c',
  'cpp',
  'java',
  'rust',
  'go',
  'csharp',
  'kotlin',
  'make',
  'executable',
] as const;
export type LanguageName = (typeof LANGUAGES)[number];

/** A `process` runs in whichever sandbox its worker has. */
export const RUNNERS = ['isolate', 'process', 'bubblewrap', 'docker', 'url'] as const;
export type Runner = (typeof RUNNERS)[number];

const OTHER_SPELLINGS = new Map<string, LanguageName>([
  ['js', 'javascript'],
  ['node', 'javascript'],
  ['nodejs', 'javascript'],
  ['ts', 'typescript'],
  ['py', 'python'],
  ['python3', 'python'],
  ['c++', 'cpp'],
  ['cxx', 'cpp'],
  ['rs', 'rust'],
  ['golang', 'go'],
  ['c#', 'csharp'],
  ['cs', 'csharp'],
  ['kt', 'kotlin'],
  ['makefile', 'make'],
  ['binary', 'executable'],
  ['sh', 'executable'],
  ['bash', 'executable'],
]);

const CLOCKS = ['wall', 'cpu'] as const;

const lowerCase = z.string().trim().toLowerCase();

/** What `bot.yaml`, an upload's fields and `--bot NAME.KEY=VALUE` may say. */
export const BotSettings = z.strictObject({
  name: BotName.optional(),
  language: lowerCase
    .overwrite((name) => OTHER_SPELLINGS.get(name) ?? name)
    .pipe(z.enum(LANGUAGES))
    .optional(),
  protocol: lowerCase.optional(),
  dialect: lowerCase.optional().describe('In Filler, `42` or `01-edu`'),
  // A URL is named by whoever runs Ludus, and never by a bot's own files.
  runner: lowerCase.pipe(z.enum(RUNNERS).exclude(['url'])).optional(),
  files: z.union([Text, z.array(Text).min(1)]).optional(),
  build: Text.trim().min(1).optional(),
  run: Text.trim().min(1).optional(),
  seats: z
    .union([Text, z.array(Text)])
    .optional()
    .describe("In a game of two seats, those that it can take: the sides' names, or 1 and 2"),
  alias: Text.trim()
    .max(MAX_NAME_LENGTH)
    .regex(/^\S+$/, 'must be one word, without spaces')
    .optional(),
  parameters: z
    .union([ParameterText, z.array(ParameterText)])
    .optional()
    .describe("YAML as in bot.yaml, or `NAME=VALUE`. Each is laid over the bot's own"),
  options: z
    .union([Text, z.array(Text)])
    .optional()
    .describe("An engine's, each as `NAME=VALUE`. They are laid over the bot's own"),
  clock: lowerCase
    .pipe(z.enum(CLOCKS))
    .optional()
    .describe('By which it decides when to stop thinking. By default, what its code shows'),
});
export type BotSettings = z.infer<typeof BotSettings>;

/**
 * How a bot is run: its settings, with what they leave out detected from its files. All but its owner and
 * admins get only the language, protocol, dialect, runner and seats.
 */
export const Manifest = z.object({
  language: z.enum(LANGUAGES),
  protocol: z.string(),
  dialect: z.string().optional().describe('In Filler, if its source or its settings show one'),
  runner: z.enum(RUNNERS),
  files: z.array(z.string()).describe('Empty for all but its owner and admins'),
  page: z.string().optional().describe('The HTML page that loads these files, in this order'),
  build: z.string().optional(),
  flags: z
    .array(z.string())
    .optional()
    .describe('The warning and sanitizer flags of `build` that reach the compiler'),
  run: z.string().optional(),
  alias: z.string().optional(),
  seats: z.array(z.int()).optional().describe('Counted from 1; left out if it can take any'),
  parameters: z.array(Parameter).optional(),
  options: z.record(z.string(), z.string()).optional().describe("An engine's"),
  clock: z.enum(CLOCKS).optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export interface BotFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** A package's bytes, wherever they are. One may take a hundred megabytes, so a service reads it in pieces. */
export interface PackageBytes {
  readonly size: number;
  /** From `start` up to, but not including, `end`. */
  read(start: number, end: number): Promise<Uint8Array>;
}

/** Bytes from `start` up to, but not including, `end`. */
export const ByteRange = z.object({
  start: z.coerce.number().int().min(0),
  end: z.coerce.number().int().min(0),
});
export type ByteRange = z.infer<typeof ByteRange>;

/** A part of a package, which is less than was asked for where the package ends. */
export function partOf(content: PackageBytes, range: Partial<ByteRange> = {}): ByteRange {
  const end = Math.min(range.end ?? Infinity, content.size);
  return { start: Math.min(range.start ?? 0, end), end };
}

export const inMemory = (bytes: Uint8Array): PackageBytes => ({
  size: bytes.length,
  read: (start, end) => Promise.resolve(bytes.subarray(start, end)),
});

const SKIPPED = new Set(['.ludus', '.git', '.DS_Store', '__MACOSX']);

/** Whether a path leads through something that is no part of a bot. */
export const isSkipped = (file: string) => file.split('/').some((step) => SKIPPED.has(step));

/** Marks a Python virtual environment, which is full of links to its own machine. */
export const VIRTUAL_ENVIRONMENT_MARK = 'pyvenv.cfg';

export const UpdateBotOf = z
  .array(Text.min(1))
  .describe('For an admin: the members whose bots this is meant to change');

export const MembersBot = z.object({
  name: z.string(),
  member: z.string(),
  place: z.enum(['registry', 'ladder']),
});
export type MembersBot = z.infer<typeof MembersBot>;

/** An admin's bot would take the place of a member's, and nothing says that this is meant. */
export class MembersBotError extends InputError {
  constructor(
    readonly membersBot: MembersBot,
    advice = 'give yours another name, or name that member in "updateBotOf"',
  ) {
    const { name, member, place } = membersBot;
    const thing = place === 'ladder' ? 'entry on this ladder' : 'bot';
    super(`"${name}" is the name of ${member}'s ${thing}; ${advice}`, 'conflict');
  }
}

export interface BotUpload {
  readonly game: string;
  readonly files: readonly BotFile[];
  readonly settings: BotSettings;
  /** Of a bot that is already a service, and so has no files. */
  readonly url?: string | undefined;
  /** For an admin: the members to whose bot it may be added as a version. */
  readonly updateBotOf?: readonly string[] | undefined;
  readonly origin?: Origin | undefined;
}

export const BotVersion = z.object({
  game: z.string(),
  name: z.string(),
  version: z.int(),
  hash: Hash,
  manifest: Manifest,
  origin: Origin.optional().describe('For its owner and admins, as its uploader gave it'),
  owner: z.string().optional().describe('In a list, for an admin: the member whose name this is'),
  createdAt: z.iso.datetime(),
  deleted: z.literal(true).optional().describe('Its bot is deleted, and waits to be erased'),
});
export type BotVersion = z.infer<typeof BotVersion>;

export const BotQuery = PageQuery.extend({ game: Text.optional(), name: Text.optional() });
export type BotQuery = z.infer<typeof BotQuery>;

export interface BotReference {
  readonly name: string;
  readonly version: number | 'latest' | 'previous';
}

/** Reads `NAME`, `NAME@3`, `NAME@latest` or `NAME@previous`. */
export function parseBotReference(text: string): BotReference {
  const [, name, version] = /^(.+)@(\d{1,9}|latest|previous)$/s.exec(text) ?? [];
  if (name === undefined || version === undefined) return { name: text, version: 'latest' };
  return {
    name,
    version: version === 'latest' || version === 'previous' ? version : Number(version),
  };
}

/** Why a new bot cannot have this name, if that is so. Earlier releases have stored such names. */
export function whyUnfitName(name: string): string | undefined {
  const plain = parseBotReference(name).name;
  if (plain !== name) return `that stands for a version of "${plain}"; give it another name`;
  if (/^\.\.?$/.test(name)) return 'a URL takes that for a folder; give it another name';
  return /^[\s\p{DI}]*$/u.test(name) ? 'a name needs more than blanks' : undefined;
}

export function makeBotReference({ name, version }: BotReference): string {
  return `${name}@${version}`;
}

/**
 * Gives each bot the first of its candidate names that no other bot shares at the same step, and
 * numbers those that are still alike. A bot with a single candidate keeps it if it can.
 */
export function tellApart(candidates: readonly (readonly [string, ...string[]])[]): string[] {
  let names = candidates.map(([first]) => first);
  const steps = Math.max(...candidates.map((list) => list.length));
  for (let step = 1; step < steps; step++) {
    const before = names;
    const proposed = before.map((name, index) => candidates[index]?.[step] ?? name);
    const occursOnce = (list: string[], name: string) =>
      list.indexOf(name) === list.lastIndexOf(name);
    names = before.map((name, index) => {
      const longer = proposed[index] ?? name;
      return !occursOnce(before, name) && occursOnce(proposed, longer) ? longer : name;
    });
  }
  const wanted = new Set(names);
  const given = new Set<string>();
  return names.map((name) => {
    let unique = name;
    for (let number = 2; given.has(unique) || (unique !== name && wanted.has(unique)); number++) {
      unique = `${name}-${number}`;
    }
    given.add(unique);
    return unique;
  });
}
