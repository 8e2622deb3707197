import {
  BUILTIN_PREFIX,
  makeBotReference,
  type EvaluationRequest,
  type LudusApi,
} from '@ludus/contracts';
import { planRoundRobin, requireGame, resolveConditions, withBuiltins } from '@ludus/evaluation';
import type { BundledGame } from '@ludus/games';
import { isLocal, readBotArguments, type GivenBot } from '../bot-arguments.ts';
import { checkBot, findRegistered, warnOfGuessedOrder } from '../bot-lookup.ts';
import { conditionsRequest, type BotFlags, type ConditionFlags, type PlayFlags } from '../flags.ts';
import { follow } from '../follow.ts';
import { withArena } from '../local-arena.ts';
import { readSettings } from '../settings.ts';
import { withWorkspace } from '../workspace.ts';

interface RunFlags extends PlayFlags, BotFlags, ConditionFlags {
  readonly matches?: number;
}

/** Uploads come first, so that `NAME@previous` is the version before the one that this run brings. */
async function register(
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

export async function run(
  gameName: string,
  botArguments: readonly string[],
  flags: RunFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const wanted = conditionsRequest(gameName, flags);
  const conditions = resolveConditions(wanted);
  // A server has quotas of its own.
  if (settings.server === undefined)
    planRoundRobin(withBuiltins(game, botArguments).length, flags.matches, settings.quotas);
  const bots = await readBotArguments(game, botArguments, flags, settings.quotas);

  await withWorkspace(settings, 'play', async (workspace) => {
    const { api } = workspace;
    const submit = async () => {
      const { matches, seed, maxTime: maxTimeMs } = flags;
      const evaluation = await api.submit({
        ...wanted,
        bots: await register(api, game, bots),
        matches,
        seed,
        maxTimeMs,
      });
      warnOfGuessedOrder(bots);
      return evaluation;
    };
    if (!workspace.local) return follow(workspace, await submit(), flags);

    return withArena(api, async (arena) => {
      arena.warmUp();
      // Before anything is stored, so that a broken file does not become a bot's latest version.
      for (const bot of new Set(bots.filter(isLocal)))
        await checkBot(arena, conditions, bot, bot.packed);
      const evaluation = await submit();
      arena.warnOfRisk();
      await follow(workspace, evaluation, flags, { arena, slots: settings.jobs });
    });
  });
}
