// In `ugi` the rules are in an engine, which is registered as any bot is.

import { InputError, type Conditions } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { Store } from '@ludus/store';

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

/** Without it no match can be played, until a bot with the same files is added. */
export async function whyRefereeGone(store: Store, { refereeBot }: Conditions) {
  if (!refereeBot || (await store.packages.open(refereeBot.hash))) return undefined;
  return 'its referee was deleted. Add that engine again first';
}
