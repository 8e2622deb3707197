// A user's game is a module or has a referee that is a program. Services know either by its outline.
//
// A module plays only inside isolate hosts, where a watchdog can end it. Its code runs in a command's own process
// only to be packed, and to draw a replay. A referee and its cases are packages of their own, which the outline names
// by hash, so that the game's package stays small.

import {
  GameOutline,
  InputError,
  MAX_GAME_MB,
  MAX_REFEREE_GAME_MB,
  parseInput,
  type GameVersion,
} from '@ludus/contracts';
import { GameCatalog } from '@ludus/games';
import { decode, encode } from '@msgpack/msgpack';
import * as z from 'zod';
import { hashPackage } from '../bots/package.ts';
import type { GameCode } from './evaluate.ts';

const GAME_FORMAT = { module: 1, referee: 2 } as const;

const StoredGame = z.discriminatedUnion('gameFormat', [
  z.object({
    gameFormat: z.literal(GAME_FORMAT.module),
    outline: z.unknown(),
    script: z.object({ path: z.string(), code: z.string(), map: z.string() }),
  }),
  z.object({ gameFormat: z.literal(GAME_FORMAT.referee), outline: z.unknown() }),
]);

/** In the folder of an exported game, the file that holds what `makeUpload` gives. */
export const PACKED_GAME_FILE = 'game.ludus';

/** How a game travels with its parts. No store keeps it. */
const Bundle = z.object({
  game: z.instanceof(Uint8Array),
  parts: z.array(z.instanceof(Uint8Array)),
});

export interface PackedGame extends GameVersion {
  readonly bytes: Uint8Array;
  /** Of a module. */
  readonly script?: GameCode['script'];
}

/** With the packages that its outline names, by hash. */
export interface WholeGame extends PackedGame {
  readonly parts: ReadonlyMap<string, Uint8Array>;
}

const notAGame = () => new InputError('that is not a game as this version of Ludus packs one');
const tooLarge = (limit: string) => new InputError(`a game may be at most ${limit}`, 'too-large');

function decodeAs<Value>(schema: z.ZodType<Value>, bytes: Uint8Array): Value | undefined {
  try {
    return schema.parse(decode(bytes));
  } catch {
    return undefined;
  }
}

/** None of its code runs. */
export function unpackGame(bytes: Uint8Array): PackedGame {
  if (bytes.length > MAX_GAME_MB * 2 ** 20) throw tooLarge(`${MAX_GAME_MB} MB, with its imports`);
  const stored = decodeAs(StoredGame, bytes);
  if (!stored) throw notAGame();
  const outline = parseInput(GameOutline, stored.outline, "the game's settings");
  const game = { hash: hashPackage(bytes), outline, bytes };
  if ('script' in stored === 'referee' in outline) throw notAGame();
  if (!('script' in stored)) return game;
  // A package does not list its functions. A game that only mentions this one loses nothing by keyed seeds.
  if (/\bredeal\b/.test(stored.script.code)) outline.secrets = true;
  return { ...game, script: stored.script };
}

/** A game's package, with exactly those that its outline names. */
export function admitParts(bytes: Uint8Array, given: readonly Uint8Array[]): WholeGame {
  if (given.reduce((sum, part) => sum + part.length, 0) > MAX_REFEREE_GAME_MB * 2 ** 20)
    throw tooLarge(`${MAX_REFEREE_GAME_MB} MB, with its referee and its cases`);
  const game = unpackGame(bytes);
  const { name, referee, cases } = game.outline;
  if (new GameCatalog().findBundled(name))
    throw new InputError(`"${name}" is a bundled game; give yours another name`, 'conflict');
  const parts = new Map(given.map((part) => [hashPackage(part), part]));
  const named = [referee?.program ?? [], cases?.hash ?? []].flat();
  if (named.length !== parts.size || !named.every((hash) => parts.has(hash))) throw notAGame();
  return { ...game, parts };
}

/** For a new version only: a stored one must still open when a later release bundles a game of its name. */
export function admitGame(upload: Uint8Array): WholeGame {
  const { game = upload, parts = [] } = decodeAs(Bundle, upload) ?? {};
  return admitParts(game, parts);
}

/** What `admitGame` takes. */
export const makeUpload = ({ bytes, parts }: WholeGame): Uint8Array =>
  parts.size === 0 ? bytes : encode({ game: bytes, parts: [...parts.values()] });

export function sealGame({ outline, script }: Omit<GameCode, 'hash'>): WholeGame {
  return admitParts(encode({ gameFormat: GAME_FORMAT.module, outline, script }), []);
}

export function sealRefereeGame(outline: GameOutline, parts: readonly Uint8Array[]): WholeGame {
  const stored = { gameFormat: GAME_FORMAT.referee, outline };
  return admitParts(encode(stored, { ignoreUndefined: true }), parts);
}
