import { GAMES, outlinedGame, type BundledGame } from '@ludus/games';
import { packBuiltin, unpackGame } from '@ludus/runners';
import { forbidden, type Caller } from './caller.ts';

const builtinsOf = (game: BundledGame) =>
  game.builtinBots.map((bot) => packBuiltin(game, bot).hash);

let bundled: Set<string> | undefined;

function isGame(bytes: Uint8Array): boolean {
  try {
    return Boolean(unpackGame(bytes));
  } catch {
    return false;
  }
}

async function isBuiltin({ api }: Caller, hash: string): Promise<boolean> {
  bundled ??= new Set(GAMES.flatMap(builtinsOf));
  if (bundled.has(hash)) return true;
  const added = await api.listGames();
  return added.some((game) => builtinsOf(outlinedGame(game.outline, game.hash)).includes(hash));
}

/**
 * Hashes are public, so knowing one proves nothing. A member gets what they have uploaded themselves,
 * and what belongs to no one: games and their built-in bots.
 */
export async function readPackageAs(caller: Caller, hash: string): Promise<Uint8Array> {
  const bytes = await caller.api.readPackage(hash);
  if (caller.isAdmin || caller.role === 'worker') return bytes;
  if ((await caller.hasUploaded(hash)) || isGame(bytes) || (await isBuiltin(caller, hash)))
    return bytes;
  throw forbidden(
    "this is the source of someone else's bot, which only the server's workers may play",
  );
}
