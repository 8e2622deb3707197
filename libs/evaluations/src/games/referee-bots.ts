// In `ugi` the rules are in an engine, which is registered as any bot is.

import { InputError, type Conditions } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';

export function checkRefereeNamed({ rules, needsReferee }: GameFacts, referee: string | undefined) {
  if (needsReferee && referee === undefined)
    throw new InputError(
      `${rules.name} has no rules of its own: name the engine that knows them with --referee BOT`,
    );
  if (!needsReferee && referee !== undefined)
    throw new InputError(`--referee is for ugi, and ${rules.name} has rules of its own`);
}

/** The game, as this engine has it. Its name is not kept, so that erasing the bot leaves nothing of it. */
export const withRefereeBot = <Game extends GameFacts>(
  game: Game,
  { hash, runner, language }: NonNullable<Conditions['refereeBot']>,
): Game => ({
  ...game,
  rules: { ...game.rules, refereeBot: { hash, runner, ...(language && { language }) } },
});
