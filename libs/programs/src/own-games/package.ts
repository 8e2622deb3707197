// A user's game plays only inside isolate hosts, where a watchdog can end it. Services know it by its
// outline. Its code runs in a command's own process only to be packed, and to draw a replay.

import {
  GameOutline,
  InputError,
  MAX_GAME_MB,
  ServiceError,
  parseInput,
  type Conditions,
  type GameVersion,
} from '@ludus/contracts';
import { GameCatalog, factsOf, findGame, registerGame, withoutPositions } from '@ludus/games';
import { decode, encode } from '@msgpack/msgpack';
import { Console } from 'node:console';
import * as z from 'zod';
import { hashPackage } from '../bots/package.ts';
import { evaluateGame, type GameCode } from './evaluate.ts';

const GAME_FORMAT = 1;

const StoredGame = z.object({
  gameFormat: z.literal(GAME_FORMAT),
  outline: z.unknown(),
  script: z.object({ path: z.string(), code: z.string(), map: z.string() }),
});

export interface PackedGame extends GameCode {
  readonly bytes: Uint8Array;
}

/** By hash, for isolate hosts. It only grows, but only an admin adds games. */
const held = new Map<string, GameCode>();
const trusted = new Set<string>();

/** Standard output may be a command's JSON. */
export const gameConsole = () => new Console(process.stderr);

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

function hold({ hash, outline, script }: GameCode): GameCode {
  const code = { hash, outline, script };
  held.set(hash, code);
  return code;
}

/** Makes the game known by its outline, unless more of it is known already. */
export function knowGame({ hash, outline }: GameVersion): string {
  const reference = `${outline.name}@${hash}`;
  if (!findGame(reference)) registerGame(withoutPositions(factsOf(outline, hash)));
  return reference;
}

/** Runs the game's code in this process, from now on, so that its positions can be drawn. */
export function trustGame(code: GameCode): string {
  const unwatched = {
    enter: () => undefined,
    leave: () => undefined,
    errorFor: (problem: string) =>
      new InputError(`the game ${code.outline.name} is broken: ${problem}`),
  };
  if (!trusted.has(code.hash)) registerGame(evaluateGame(hold(code), gameConsole(), unwatched));
  trusted.add(code.hash);
  return knowGame(code);
}

/** Gets the code of the conditions' game, if it is a user's. It does not run in this process. */
export async function fetchGame(
  { gameHash }: Conditions,
  readPackage: (hash: string) => Promise<Uint8Array>,
): Promise<GameCode | undefined> {
  if (gameHash === undefined) return undefined;
  if (held.has(gameHash)) return held.get(gameHash);
  const bytes = await readPackage(gameHash);
  if (hashPackage(bytes) !== gameHash)
    throw new ServiceError(`the game with hash ${gameHash} arrived damaged`);
  const code = hold(unpackGame(bytes));
  knowGame(code);
  return code;
}
