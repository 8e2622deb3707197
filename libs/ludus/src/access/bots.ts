import { MAX_GAME_MB, type PackageBytes } from '@ludus/contracts';
import { GameCatalog, factsOf, type GameFacts } from '@ludus/games';
import { packBuiltin, unpackGame } from '@ludus/programs';
import { forbidden, type Caller } from './caller.ts';

const builtinsOf = (game: GameFacts) => game.builtinBots.map((bot) => packBuiltin(game, bot).hash);

let bundled: Set<string> | undefined;

async function isGame(content: PackageBytes): Promise<boolean> {
  if (content.size > MAX_GAME_MB * 2 ** 20) return false;
  const bytes = await content.read(0, content.size);
  try {
    return Boolean(unpackGame(bytes));
  } catch {
    return false;
  }
}

async function isBuiltin({ api }: Caller, hash: string): Promise<boolean> {
  bundled ??= new Set(new GameCatalog().bundled.flatMap(builtinsOf));
  if (bundled.has(hash)) return true;
  const added = await api.listGames();
  return added.some((game) => builtinsOf(factsOf(game.outline, game.hash)).includes(hash));
}

/**
 * Hashes are public, so knowing one proves nothing. A member gets what they have uploaded themselves,
 * and what belongs to no one: games and their built-in bots.
 */
export async function requirePackage(
  caller: Caller,
  hash: string,
  content: PackageBytes,
): Promise<void> {
  if (caller.isAdmin || caller.role === 'worker' || (await caller.hasUploaded(hash))) return;
  if ((await isBuiltin(caller, hash)) || (await isGame(content))) return;
  throw forbidden(
    "this is the source of someone else's bot, which only the server's workers may play",
  );
}
