// Which games an instance may run: those whose paths the user gave, and those in the user's own store.

import {
  InputError,
  ServiceError,
  nothingIf,
  type Conditions,
  type GameInfo,
  type LudusApi,
} from '@ludus/contracts';
import { describeGame, describeVersion } from '@ludus/evaluations';
import { withoutPositions, type GameFacts, type GameKey, type PlayableGame } from '@ludus/games';
import {
  PACKED_GAME_FILE,
  evaluateGame,
  isCodinGameProject,
  isGameFile,
  makeUpload,
  readGame,
  unpackGame,
  type WholeGame,
} from '@ludus/programs';
import { readIntact } from '@ludus/runners';
import { Console } from 'node:console';
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { Writable } from 'node:stream';
import type { Ludus } from '../ludus.ts';

const MAIN_FILES = [
  'game.yaml',
  'game.yml',
  'game.ts',
  'game.js',
  'game.mts',
  'game.mjs',
  PACKED_GAME_FILE,
];
const NOT_A_BOT = /^[._]|^node_modules$|^readme|^licen[cs]e|\.(md|txt|json|ya?ml|d\.ts)$/i;

/** The module, game.yaml, exported game, jar or CodinGame project that GAME names, unless it can only be the name of a game. */
export function gameFileAt(text: string): string | undefined {
  const isPath = /^[.~]|[/\\]/.test(text) || isGameFile(text);
  let problem: string;
  if (!existsSync(text)) problem = `there is no file or folder "${text}"`;
  else if (statSync(text).isDirectory()) {
    const names = readdirSync(text);
    const [main] = MAIN_FILES.flatMap((file) =>
      names.filter((name) => name.toLowerCase() === file),
    );
    if (main !== undefined) return path.join(text, main);
    if (isCodinGameProject(text)) return text;
    problem = `the folder "${text}" holds no game.ts or game.js, no game.yaml and no config/config.ini`;
  } else if (isGameFile(text)) return text;
  else
    problem = `"${text}" is no game: that is a TypeScript or JavaScript module, a game.yaml, the folder of either, or a CodinGame project or jar`;
  if (isPath) throw new InputError(problem);
  return undefined;
}

export function requireGameFile(text: string): string {
  const file = gameFileAt(text);
  if (file === undefined) throw new InputError(`"${text}" is not the path of a game`);
  return file;
}

/** Each file or folder in the `bots` folder beside a game. */
export function botsBeside(gameFile: string): string[] {
  const home = statSync(gameFile).isDirectory() ? gameFile : path.dirname(gameFile);
  const folder = path.join(home, 'bots');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => !NOT_A_BOT.test(name))
    .toSorted()
    .map((name) => path.join(folder, name));
}

/** What a game logs in this process becomes a notice. */
function consoleOf({ notice }: Ludus): Console {
  const stream = new Writable({
    write(text: Buffer, _encoding, done) {
      notice(text.toString().replace(/\n$/, ''));
      done();
    },
  });
  return new Console(stream);
}

export async function takeGame(ludus: Ludus, file: string): Promise<WholeGame> {
  const game = await readGame(file, consoleOf(ludus));
  ludus.givenGames.set(game.hash, game);
  return game;
}

/** Has its package if it was given by its path. */
export type GivenGame = GameFacts & { readonly packed?: WholeGame };

/** GAME is a bundled game, a path, or the `NAME[@HASH]` of one that was added. */
export async function findGame(ludus: Ludus, text: string): Promise<GivenGame> {
  const bundled = ludus.games.findBundled(text);
  if (bundled) return bundled;
  const file = gameFileAt(text);
  if (file === undefined) return ludus.games.addFacts(await (await ludus.api()).findGame(text));
  const packed = await takeGame(ludus, file);
  return { ...ludus.games.addFacts(packed), packed };
}

/** Of stored conditions. None of its code runs. */
export async function recallFacts(ludus: Ludus, key: GameKey): Promise<GameFacts> {
  if (key.gameHash === undefined) return ludus.games.requireFacts(key);
  return (
    ludus.games.findFacts(key) ??
    ludus.games.addFacts(await (await ludus.api()).findGame(`${key.game}@${key.gameHash}`))
  );
}

/** A game's own package, its referee's or its cases', from the store or the server. */
export async function fetchPart(ludus: Ludus, kind: 'game' | 'bot' | 'cases', hash: string) {
  const api = await ludus.api();
  return readIntact((wanted) => api.readPackage(wanted), kind, hash);
}

/** With the code that draws its positions, which then runs in this process. A stranger's has none to draw, nor has a referee that is a program. */
export async function recallGame(
  ludus: Ludus,
  key: GameKey & Pick<Conditions, 'referee'>,
): Promise<PlayableGame> {
  const { games, givenGames } = ludus;
  const { game, gameHash } = key;
  if (key.referee ?? ludus.isStrangersGame(key))
    return withoutPositions(await recallFacts(ludus, key));
  if (gameHash !== undefined && !games.findCode(key)) {
    const code = givenGames.get(gameHash) ?? unpackGame(await fetchPart(ludus, 'game', gameHash));
    const { script } = code;
    if (!script) throw new ServiceError(`the game with hash ${gameHash} is no module`);
    const unwatched = {
      enter: () => undefined,
      leave: () => undefined,
      errorFor: (problem: string) => new InputError(`the game ${game} is broken: ${problem}`),
    };
    games.addCode(gameHash, evaluateGame({ ...code, script }, consoleOf(ludus), unwatched));
  }
  return games.requireCode(key);
}

/** Stores a game that was given by its path. A member may not, and so needs the server to have this very version. */
export async function storeGame(api: LudusApi, { packed: given }: GivenGame): Promise<void> {
  if (!given || (await api.addGame(makeUpload(given)).catch(nothingIf('forbidden')))) return;
  const { name } = given.outline;
  const find = (reference: string) => api.findGame(reference).catch(nothingIf('not-found'));
  if (await find(`${name}@${given.hash}`)) return;
  const theirs = await find(name);
  throw new InputError(
    theirs
      ? `your copy of ${name} differs from the server's, and only an admin may add a version. To play the server's, give ${name}@${theirs.hash} as GAME`
      : `the server has no game "${name}", and only an admin may add one`,
    'forbidden',
  );
}

export async function addGame(ludus: Ludus, path: string): Promise<GameInfo> {
  const game = await takeGame(ludus, requireGameFile(path));
  const api = await ludus.api('write');
  return describeGame(ludus.games.addFacts(await api.addGame(makeUpload(game))));
}

export async function showGame(ludus: Ludus, text: string): Promise<GameInfo> {
  return describeGame(await findGame(ludus, text));
}

/** The bundled games can be listed whatever has become of the store. */
export async function listGames(ludus: Ludus): Promise<GameInfo[]> {
  const games = ludus.games.latest.map(describeGame);
  try {
    games.push(...(await (await ludus.api()).listGames()).map(describeVersion));
  } catch (error) {
    if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
    ludus.warn(`users' own games are left out: ${error.message}`);
  }
  return games;
}
