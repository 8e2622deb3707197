import { enforceQuota, type Hypotheses } from '@ludus/contracts';
import { resolveConditions, seatsAt } from '@ludus/evaluations';
import { readBotArguments } from '../../../../libs/ludus/src/bots/arguments.ts';
import { localSpeakers } from '../bot-lookup.ts';
import { conditionsRequest } from '../../../../libs/ludus/src/games/conditions.ts';
import type { BotFlags, ConditionFlags, PlayFlags } from '../flags.ts';
import { launch } from '../../../../libs/ludus/src/evaluations/start.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { register } from '../../../../libs/ludus/src/bots/register.ts';
import { readSettings } from '../../../../libs/ludus/src/settings.ts';
import { hypothesesIn } from '../commands/compare/index.ts';

interface CompareFlags extends PlayFlags, BotFlags, ConditionFlags, Partial<Hypotheses> {
  readonly against?: readonly string[];
  readonly maxMatches?: number;
  readonly seats?: number;
}

export async function compare(
  gameName: string,
  candidateText: string,
  baselineText: string | undefined,
  flags: CompareFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const wanted = conditionsRequest(gameName, flags);
  const test = hypothesesIn(flags);
  const { against: opponents = [], maxMatches, seats, seed, fresh, maxTime: maxTimeMs } = flags;
  seatsAt({ allowed: game.rules.seats, wanted: seats }, 2);
  // A server has quotas of its own.
  if (settings.server === undefined) enforceQuota(settings.quotas, 'matches', maxMatches ?? 0);
  const tested = baselineText === undefined ? [candidateText] : [candidateText, baselineText];
  const bots = await readBotArguments(game, [...tested, ...opponents], flags, settings.quotas);

  await launch(settings, flags, {
    conditions: resolveConditions(game, wanted, localSpeakers(game, bots)),
    bots,
    async submit(api) {
      const against = await register(api, game, bots);
      const [candidate = '', baseline] = against.splice(0, tested.length);
      return api.compare({
        ...wanted,
        candidate,
        baseline,
        against,
        test,
        maxMatches,
        seats,
        seed,
        fresh,
        maxTimeMs,
      });
    },
  });
}
