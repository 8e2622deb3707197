// A user's game plays only inside isolate hosts, where a watchdog can end it. Services know it by its
// outline. Its code runs in a command's own process only to be packed, and to draw a replay.

import { GameOutline, InputError, MAX_GAME_MB, parseInput } from '@ludus/contracts';
import { GameCatalog } from '@ludus/games';
import { decode, encode } from '@msgpack/msgpack';
import * as z from 'zod';
import { hashPackage } from '../bots/package.ts';
import type { GameCode } from './evaluate.ts';

const GAME_FORMAT = 1;

const StoredGame = z.object({
  gameFormat: z.literal(GAME_FORMAT),
  outline: z.unknown(),
  script: z.object({ path: z.string(), code: z.string(), map: z.string() }),
});

export interface PackedGame extends GameCode {
  readonly bytes: Uint8Array;
}

function parseStored(bytes: Uint8Array) {
  try {
    return StoredGame.parse(decode(bytes));
  } catch {
    throw new InputError('that is not a game as this version of Ludus packs one');
  }
}

/** None of its code runs. */
export function unpackGame(bytes: Uint8Array): PackedGame {
  if (bytes.length > MAX_GAME_MB * 2 ** 20)
    throw new InputError(`a game may be at most ${MAX_GAME_MB} MB, with its imports`, 'too-large');
  const { script, outline: stored } = parseStored(bytes);
  const outline = parseInput(GameOutline, stored, "the game's settings");
  // A package does not list its functions. A game that only mentions this one loses nothing by keyed seeds.
  if (/\bredeal\b/.test(script.code)) outline.secrets = true;
  return { hash: hashPackage(bytes), outline, script, bytes };
}

/** For a new version only: a stored one must still open when a later release bundles a game of its name. */
export function admitGame(bytes: Uint8Array): PackedGame {
  const game = unpackGame(bytes);
  const { name } = game.outline;
  if (!new GameCatalog().findBundled(name)) return game;
  throw new InputError(`"${name}" is a bundled game; give yours another name`, 'conflict');
}

export function sealGame({ outline, script }: Omit<GameCode, 'hash'>): PackedGame {
  return admitGame(encode({ gameFormat: GAME_FORMAT, outline, script }));
}
