import { planRoundRobin, resolveConditions, seatsAt, withBuiltins } from '@ludus/evaluations';
import { readBotArguments } from '../../../../../libs/ludus/src/bots/arguments.ts';
import { localSpeakers } from '../../bot-lookup.ts';
import { conditionsRequest } from '../../../../../libs/ludus/src/games/conditions.ts';
import type { BotFlags, ConditionFlags, PlayFlags } from '../../flags.ts';
import { launch } from '../../../../../libs/ludus/src/evaluations/start.ts';
import { requireGame } from '../../../../../libs/ludus/src/games/games.ts';
import { register } from '../../../../../libs/ludus/src/bots/register.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { checkBySide, type StandingsFlags } from '../../views/standings.ts';

interface RunFlags extends PlayFlags, BotFlags, ConditionFlags, StandingsFlags {
  readonly matches?: number;
  readonly seats?: number;
}

export async function run(
  gameName: string,
  botArguments: readonly string[],
  flags: RunFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const wanted = conditionsRequest(gameName, flags);
  const entrants = withBuiltins(game, botArguments).length;
  const table = { allowed: game.rules.seats, wanted: flags.seats };
  checkBySide(flags, seatsAt(table, entrants));
  // A server has quotas of its own.
  if (settings.server === undefined)
    planRoundRobin(entrants, flags.matches, settings.quotas, table);
  const bots = await readBotArguments(game, botArguments, flags, settings.quotas);

  const { matches, seats, seed, fresh, maxTime: maxTimeMs } = flags;
  await launch(settings, flags, {
    conditions: resolveConditions(game, wanted, localSpeakers(game, bots)),
    bots,
    submit: async (api) =>
      api.submit({
        ...wanted,
        bots: await register(api, game, bots),
        matches,
        seats,
        seed,
        fresh,
        maxTimeMs,
      }),
  });
}
