// What differs between two versions of a bot: its files, and how it is run.

import {
  BUILTIN_PREFIX,
  InputError,
  decodeText,
  makeBotReference,
  nothingIf,
  type BotFile,
  type LudusApi,
  type Manifest,
  type Origin,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { PackedBot } from '@ludus/programs';
import { findGame } from '../games/games.ts';
import type { Ludus } from '../ludus.ts';
import { contentOf, findRegistered, isLocal, readBots, type GivenBot } from './given.ts';

const MAX_TEXT_BYTES = 2 ** 20;
/** The time to find a diff grows with the square of its changed lines. */
const MAX_CHANGED_LINES = 2000;
const CONTEXT_LINES = 3;

export interface FileChange {
  readonly path: string;
  readonly change: 'added' | 'removed' | 'changed';
  /** In the unified format. */
  readonly patch?: string;
  /** Why there is no patch. With `encoding`, only that or the line endings differ. */
  readonly omitted?: 'binary' | 'large' | 'encoding' | 'empty';
}

interface Side {
  readonly bot: string;
  readonly hash: string;
  readonly origin?: Origin | undefined;
}

export interface BotDiff {
  readonly from: Side;
  readonly to: Side;
  readonly settings: { name: string; from: string | null; to: string | null }[];
  readonly files: FileChange[];
}

/** Whether it has control characters that no editor writes. */
// eslint-disable-next-line no-control-regex -- Sources do hold terminal escapes, and the end-of-file mark of DOS.
const isBinary = (text: string) => /[^\P{Cc}\t\n\v\f\r\u001a\u001b\u007f-\u009f]/u.test(text);

async function makePatch(
  path: string,
  before: Uint8Array | undefined,
  after: Uint8Array | undefined,
): Promise<Pick<FileChange, 'patch' | 'omitted'>> {
  const [old = '', now = ''] = [before, after].map(
    (bytes) => bytes && decodeText(bytes.subarray(0, MAX_TEXT_BYTES)).replaceAll('\r\n', '\n'),
  );
  if (isBinary(old) || isBinary(now)) return { omitted: 'binary' };
  if (Math.max(before?.length ?? 0, after?.length ?? 0) > MAX_TEXT_BYTES)
    return { omitted: 'large' };
  if (old === now) return { omitted: before && after ? 'encoding' : 'empty' };
  const { FILE_HEADERS_ONLY, createTwoFilesPatch } = await import('diff');
  const patch = createTwoFilesPatch(
    before ? `a/${path}` : '/dev/null',
    after ? `b/${path}` : '/dev/null',
    old,
    now,
    undefined,
    undefined,
    { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY },
  );
  return patch === undefined ? { omitted: 'large' } : { patch };
}

const keysOf = (...maps: ReadonlyMap<string, unknown>[]) =>
  [...new Set(maps.flatMap((map) => [...map.keys()]))].sort();

async function diffFiles(from: readonly BotFile[], to: readonly BotFile[]): Promise<FileChange[]> {
  const byPath = (files: readonly BotFile[]) =>
    new Map(files.map(({ path, bytes }) => [path, bytes]));
  const [old, now] = [byPath(from), byPath(to)];
  const changes: FileChange[] = [];
  for (const path of keysOf(old, now)) {
    const [before, after] = [old.get(path), now.get(path)];
    if (before && after && Buffer.compare(before, after) === 0) continue;
    const change = before ? (after ? 'changed' : 'removed') : 'added';
    changes.push({ path, change, ...(await makePatch(path, before, after)) });
  }
  return changes;
}

/** Under the keys that `--bot` has for them. */
function settingsOf({ parameters = [], options = {}, ...plain }: Manifest): Map<string, string> {
  const settings = [
    ...Object.entries(plain),
    ...Object.entries(options).map(([name, value]) => [`options.${name}`, value] as const),
    ...parameters.flatMap(({ name, value, ...range }) => [
      [`parameters.${name}`, value] as const,
      ...Object.entries(range).map(([key, each]) => [`parameters.${name}.${key}`, each] as const),
    ]),
  ];
  return new Map(settings.map(([name, value]) => [name, [value].flat().join(', ')]));
}

function diffSettings(from: Manifest, to: Manifest): BotDiff['settings'] {
  const [old, now] = [settingsOf(from), settingsOf(to)];
  return keysOf(old, now)
    .map((name) => ({ name, from: old.get(name) ?? null, to: now.get(name) ?? null }))
    .filter((setting) => setting.from !== setting.to);
}

/** The version before a registered one. For files it is their name's latest, unless that is these very files. */
async function findEarlier(api: LudusApi, game: GameFacts, bot: GivenBot): Promise<GivenBot> {
  const none = (name: string) =>
    new InputError(`"${name}" has no earlier version; name two bots`, 'not-found');
  if (!isLocal(bot) && bot.reference.startsWith(BUILTIN_PREFIX)) throw none(bot.reference);
  const known = isLocal(bot)
    ? await api.findBot(game.rules.name, `${bot.name}@latest`).catch(nothingIf('not-found'))
    : await findRegistered(api, game, bot.reference);
  const isEdited = isLocal(bot) && bot.packed.hash !== known?.hash;
  const version = (known?.version ?? 0) - (isEdited ? 0 : 1);
  if (!known || version < 1) throw none(isLocal(bot) ? bot.name : bot.reference);
  return { reference: makeBotReference({ name: known.name, version }) };
}

async function readSide(api: LudusApi, game: GameFacts, bot: GivenBot): Promise<[Side, PackedBot]> {
  const content = await contentOf(api, game, bot);
  const { hash } = content;
  if (isLocal(bot)) return [{ bot: bot.text, hash, origin: bot.origin }, content];
  if (bot.reference.startsWith(BUILTIN_PREFIX)) return [{ bot: bot.reference, hash }, content];
  const version = await findRegistered(api, game, bot.reference);
  return [{ bot: makeBotReference(version), hash, origin: version.origin }, content];
}

/** From `bot` to `other`, or without that from the version before `bot` to it. It registers nothing. */
export async function diffBots(
  ludus: Ludus,
  fields: { game: string; bot: string; other?: string | undefined },
): Promise<BotDiff> {
  const game = await findGame(ludus, fields.game);
  const [first, second] = await readBots(ludus, game, [fields.bot].concat(fields.other ?? []), {});
  if (!first) throw new Error(`the bot "${fields.bot}" was not read`);
  const api = await ludus.api();
  const [from, before] = await readSide(
    api,
    game,
    second ? first : await findEarlier(api, game, first),
  );
  const [to, after] = await readSide(api, game, second ?? first);
  return {
    from,
    to,
    settings: diffSettings(before.manifest, after.manifest),
    files: await diffFiles(before.files, after.files),
  };
}
