// Which games an instance may run: those whose paths the user gave, and those in the user's own store.

import {
  InputError,
  ServiceError,
  nothingIf,
  type GameInfo,
  type LudusApi,
} from '@ludus/contracts';
import { describeGame, describeVersion } from '@ludus/evaluations';
import { withoutPositions, type GameFacts, type GameKey, type PlayableGame } from '@ludus/games';
import { evaluateGame, readGame, unpackGame, type PackedGame } from '@ludus/programs';
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import type { Workspace } from '../ludus.ts';
import { gameFileAt, requireGameFile } from './paths.ts';

/** What a game logs in this process becomes a notice. */
function consoleOf({ notice }: Workspace): Console {
  const stream = new Writable({
    write(text: Buffer, _encoding, done) {
      notice(text.toString().replace(/\n$/, ''));
      done();
    },
  });
  return new Console(stream);
}

export async function takeGame(workspace: Workspace, file: string): Promise<PackedGame> {
  const game = await readGame(file, consoleOf(workspace));
  workspace.givenGames.set(game.hash, game);
  return game;
}

/** Has its package if it was given by its path. */
export type GivenGame = GameFacts & { readonly packed?: PackedGame };

/** GAME is a bundled game, a path, or the `NAME[@HASH]` of one that was added. */
export async function findGame(workspace: Workspace, text: string): Promise<GivenGame> {
  const bundled = workspace.games.findBundled(text);
  if (bundled) return bundled;
  const file = gameFileAt(text);
  if (file === undefined)
    return workspace.games.addFacts(await (await workspace.api()).findGame(text));
  const packed = await takeGame(workspace, file);
  return { ...workspace.games.addFacts(packed), packed };
}

/** Of stored conditions. None of its code runs. */
export async function recallFacts(workspace: Workspace, key: GameKey): Promise<GameFacts> {
  if (key.gameHash === undefined) return workspace.games.requireFacts(key);
  return (
    workspace.games.findFacts(key) ??
    workspace.games.addFacts(await (await workspace.api()).findGame(`${key.game}@${key.gameHash}`))
  );
}

/** It is a server's own, and not the very one that the user gave. */
export function isStrangersGame({ server, givenGames }: Workspace, { gameHash }: GameKey): boolean {
  return gameHash !== undefined && !givenGames.has(gameHash) && server !== undefined;
}

/** With the code that draws its positions, which then runs in this process. A stranger's has none to draw. */
export async function recallGame(workspace: Workspace, key: GameKey): Promise<PlayableGame> {
  const { games, givenGames } = workspace;
  const { game, gameHash } = key;
  if (isStrangersGame(workspace, key)) return withoutPositions(await recallFacts(workspace, key));
  if (gameHash !== undefined && !games.findCode(key)) {
    const code =
      givenGames.get(gameHash) ?? unpackGame(await (await workspace.api()).readPackage(gameHash));
    if (code.hash !== gameHash)
      throw new ServiceError(`the game with hash ${gameHash} arrived damaged`);
    const unwatched = {
      enter: () => undefined,
      leave: () => undefined,
      errorFor: (problem: string) => new InputError(`the game ${game} is broken: ${problem}`),
    };
    games.addCode(gameHash, evaluateGame(code, consoleOf(workspace), unwatched));
  }
  return games.requireCode(key);
}

/** Stores a game that was given by its path. A member may not, and so needs the server to have this very version. */
export async function storeGame(api: LudusApi, { packed: given }: GivenGame): Promise<void> {
  if (!given || (await api.addGame(given.bytes).catch(nothingIf('forbidden')))) return;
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

export async function addGame(workspace: Workspace, path: string): Promise<GameInfo> {
  const { bytes } = await takeGame(workspace, requireGameFile(path));
  const api = await workspace.api('write');
  return describeGame(workspace.games.addFacts(await api.addGame(bytes)));
}

export async function showGame(workspace: Workspace, text: string): Promise<GameInfo> {
  return describeGame(await findGame(workspace, text));
}

/** The bundled games can be listed whatever has become of the store. */
export async function listGames(workspace: Workspace): Promise<GameInfo[]> {
  const games = workspace.games.latest.map(describeGame);
  try {
    games.push(...(await (await workspace.api()).listGames()).map(describeVersion));
  } catch (error) {
    if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
    workspace.warn(`users' own games are left out: ${error.message}`);
  }
  return games;
}
