import { InputError } from '@ludus/contracts';
import { BUNDLED_GAMES, type PlayableGame, type Serving } from '@ludus/games';

export function servingOf(game: PlayableGame): Serving {
  if (game.serving) return game.serving;
  const served = BUNDLED_GAMES.filter(({ serving }) => serving).map(({ rules }) => rules.name);
  throw new InputError(
    `${game.rules.name} has no HTTP API to offer a bot through (these do: ${served.join(', ')})`,
  );
}
