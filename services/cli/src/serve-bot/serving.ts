import { InputError } from '@ludus/contracts';
import { GAMES, type BundledGame, type Serving } from '@ludus/games';

export function servingOf(game: BundledGame): Serving {
  if (game.serving) return game.serving;
  const served = GAMES.filter(({ serving }) => serving).map(({ rules }) => rules.name);
  throw new InputError(
    `${game.rules.name} has no HTTP API to offer a bot through (these do: ${served.join(', ')})`,
  );
}
