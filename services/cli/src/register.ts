import {
  BUILTIN_PREFIX,
  makeBotReference,
  type EvaluationRequest,
  type LudusApi,
} from '@ludus/contracts';
import type { BundledGame } from '@ludus/games';
import { isLocal, type GivenBot } from './bot-arguments.ts';
import { findRegistered } from './bot-lookup.ts';

/** Uploads come first, so that `NAME@previous` is the version before the one that this run brings. */
export async function register(
  api: LudusApi,
  game: BundledGame,
  bots: readonly GivenBot[],
): Promise<EvaluationRequest['bots']> {
  const uploaded = new Map<GivenBot, string>();
  for (const bot of bots.filter(isLocal))
    uploaded.set(bot, makeBotReference(await api.uploadBot(bot.upload)));
  const entrants = [];
  for (const bot of bots) {
    if (isLocal(bot)) entrants.push({ bot: uploaded.get(bot) ?? '', name: bot.name });
    else if (bot.reference.startsWith(BUILTIN_PREFIX))
      entrants.push({ bot: bot.reference, name: bot.name });
    else
      entrants.push({
        bot: makeBotReference(await findRegistered(api, game, bot.reference)),
        name: bot.name,
      });
  }
  return entrants;
}
