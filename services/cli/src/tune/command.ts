import { checkTunable, enforceQuota, type Hypotheses } from '@ludus/contracts';
import { resolveConditions, seatsAt } from '@ludus/evaluations';
import { isLocal, readBotArguments } from '../../../../libs/ludus/src/bots/arguments.ts';
import { localSpeakers } from '../bot-lookup.ts';
import { hypothesesIn } from '../commands/compare/index.ts';
import { conditionsRequest } from '../../../../libs/ludus/src/games/conditions.ts';
import type { BotFlags, ConditionFlags, PlayFlags } from '../flags.ts';
import { launch } from '../../../../libs/ludus/src/evaluations/start.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { register } from '../../../../libs/ludus/src/bots/register.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';

interface TuneFlags extends PlayFlags, BotFlags, ConditionFlags, Partial<Hypotheses> {
  readonly against?: readonly string[];
  readonly matches?: number;
  readonly maxMatches?: number;
  readonly seats?: number;
}

export async function tune(gameName: string, botText: string, flags: TuneFlags): Promise<void> {
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const wanted = conditionsRequest(gameName, flags);
  const { against: opponents = [], matches, maxMatches, seats, seed, fresh, maxTime } = flags;
  const request = { ...wanted, test: hypothesesIn(flags), matches, maxMatches, seats, seed, fresh };
  seatsAt({ allowed: game.rules.seats, wanted: seats }, 2);
  // A server has quotas of its own.
  if (settings.server === undefined)
    enforceQuota(settings.quotas, 'matches', Math.max(matches ?? 0, maxMatches ?? 0));
  const bots = await readBotArguments(game, [botText, ...opponents], flags, settings.quotas);
  const [tuned] = bots;
  if (tuned && isLocal(tuned)) checkTunable(tuned.name, tuned.packed.manifest, opponents.length);

  await launch(settings, flags, {
    conditions: resolveConditions(game, wanted, localSpeakers(game, bots)),
    bots,
    async submit(api) {
      const [bot = '', ...against] = await register(api, game, bots);
      return api.tune({ ...request, bot, against, maxTimeMs: maxTime });
    },
  });
}
