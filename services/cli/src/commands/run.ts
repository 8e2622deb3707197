import {
  planRoundRobin,
  requireGame,
  resolveConditions,
  seatsAt,
  withBuiltins,
} from '@ludus/evaluation';
import pLimit from 'p-limit';
import { isLocal, readBotArguments } from '../bot-arguments.ts';
import { checkBot, warnOfGuessedOrder } from '../bot-lookup.ts';
import { conditionsRequest } from '../conditions-request.ts';
import type { BotFlags, ConditionFlags, PlayFlags } from '../flags.ts';
import { follow } from '../follow.ts';
import { withArena } from '../local-arena.ts';
import { register } from '../register.ts';
import { readSettings } from '../settings.ts';
import { checkBySide, type StandingsFlags } from '../views/standings.ts';
import { withWorkspace } from '../workspace.ts';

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
  const conditions = resolveConditions(wanted);
  const entrants = withBuiltins(game, botArguments).length;
  const table = { allowed: game.rules.seats, wanted: flags.seats };
  checkBySide(flags, seatsAt(table, entrants));
  // A server has quotas of its own.
  if (settings.server === undefined)
    planRoundRobin(entrants, flags.matches, settings.quotas, table);
  const bots = await readBotArguments(game, botArguments, flags, settings.quotas);

  await withWorkspace(settings, 'play', async (workspace) => {
    const { api } = workspace;
    const submit = async () => {
      const { matches, seats, seed, maxTime: maxTimeMs } = flags;
      const evaluation = await api.submit({
        ...wanted,
        bots: await register(api, game, bots),
        matches,
        seats,
        seed,
        maxTimeMs,
      });
      warnOfGuessedOrder(bots);
      return evaluation;
    };
    if (!workspace.local) return follow(workspace, await submit(), flags);

    return withArena(api, settings, async (arena) => {
      arena.warmUp();
      // Before anything is stored, so that a broken file does not become a bot's latest version.
      const limit = pLimit(settings.jobs);
      const checks = [...new Set(bots.filter(isLocal))].map((bot) =>
        limit(() => checkBot(arena, conditions, bot, bot.packed)),
      );
      // Awaited in order, so that the same bot is named each time.
      void Promise.allSettled(checks);
      for (const check of checks) await check;
      const evaluation = await submit();
      arena.warnOfRisk();
      await follow(workspace, evaluation, flags, { arena, slots: settings.jobs });
    });
  });
}
