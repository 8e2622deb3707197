// Which games this process may run: the one whose path the user gave, and those in the user's own store.

import { LudusClient } from '@ludus/client';
import { InputError, nothingIf, type Conditions, type LudusApi } from '@ludus/contracts';
import { BUNDLED_GAMES, findGame, type PlayableGame } from '@ludus/games';
import { fetchGame, knowGame, readGame, trustGame, type PackedGame } from '@ludus/programs';
import type { Arena } from '@ludus/runners';

let named: PackedGame | undefined;

/** Returns a name for this version of it, which `requireGame` knows from now on. */
export async function nameGame(file: string): Promise<string> {
  named = await readGame(file);
  return trustGame(named);
}

/** A member may not add a game, and so needs the server to have this very version. */
export async function storeNamedGame(api: LudusApi): Promise<void> {
  if (!named || (await api.addGame(named.bytes).catch(nothingIf('forbidden')))) return;
  const { name } = named.outline;
  const find = (reference: string) => api.findGame(reference).catch(nothingIf('not-found'));
  if (await find(`${name}@${named.hash}`)) return;
  const theirs = await find(name);
  throw new InputError(
    theirs
      ? `your copy of ${name} differs from the server's, and only an admin may add a version. To play the server's, give ${name}@${theirs.hash} as GAME`
      : `the server has no game "${name}", and only an admin may add one`,
    'forbidden',
  );
}

/** The conditions' game is a server's own, and not the very one that the user gave. */
export function isStrangersGame(source: object, { gameHash }: Conditions): boolean {
  return gameHash !== undefined && gameHash !== named?.hash && source instanceof LudusClient;
}

const versionOf = (name: string, hash: string | undefined) =>
  hash === undefined ? name : `${name}@${hash.slice(0, 12)}`;

/** Makes a stored evaluation's game known. A stranger's has no positions to draw. */
export async function recallGame(api: LudusApi, conditions: Conditions): Promise<void> {
  if (named && named.hash !== conditions.gameHash) {
    const given = versionOf(named.outline.name, named.hash);
    const played = versionOf(conditions.game, conditions.gameHash);
    throw new InputError(`the game given is ${given}, but this was played with ${played}`);
  }
  if (isStrangersGame(api, conditions)) {
    const reference = `${conditions.game}@${conditions.gameHash ?? ''}`;
    if (!findGame(reference)) knowGame(await api.findGame(reference));
    return;
  }
  const code = await fetchGame(conditions, (hash) => api.readPackage(hash));
  if (code) trustGame(code);
}

/** A stranger's game may play here only if isolate hosts are inside bubblewrap. */
export async function refuseUnconfined(
  arena: Arena,
  source: object,
  conditions: Conditions,
): Promise<void> {
  const why = isStrangersGame(source, conditions) ? await arena.whyUnconfined() : undefined;
  if (why === undefined) return;
  throw new InputError(
    `the code of ${conditions.game} comes from the server, and here it would run outside a sandbox (${why}). Give the path of your own copy of that version, as GAME or with --game`,
  );
}

export const namedPackage = (hash: string) => (named?.hash === hash ? named.bytes : undefined);

export function requireGame(name: string): PlayableGame {
  const game = findGame(name);
  if (game) return game;
  const names = BUNDLED_GAMES.map(({ rules }) => rules.name).join(', ');
  throw new InputError(`unknown game "${name}" (the games are: ${names})`, 'not-found');
}
