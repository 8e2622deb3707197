import type { Conditions, Evaluation, LudusApi } from '@ludus/contracts';
import pLimit from 'p-limit';
import { isLocal, type GivenBot } from '../bots/arguments.ts';
import { checkBot, warnOfGuessedOrder } from '../../../../services/cli/src/bot-lookup.ts';
import type { PlayFlags } from '../../../../services/cli/src/flags.ts';
import { follow } from '../playing/follow.ts';
import { withArena, type LocalArena } from '../playing/local-arena.ts';
import type { Settings } from '../settings.ts';
import { withWorkspace } from '../workspace.ts';

interface Launch {
  readonly conditions: Conditions;
  readonly bots: readonly GivenBot[];
  submit(api: LudusApi): Promise<Evaluation>;
}

/** Before anything is stored, so that a broken file does not become a bot's latest version. */
export async function checkLocalBots(
  arena: LocalArena,
  conditions: Conditions,
  bots: readonly GivenBot[],
  atOnce: number,
): Promise<void> {
  const limit = pLimit(atOnce);
  const checks = [...new Set(bots.filter(isLocal))].map((bot) =>
    limit(() => checkBot(arena, conditions, bot, bot.packed)),
  );
  // Awaited in order, so that the same bot is named each time.
  void Promise.allSettled(checks);
  for (const check of checks) await check;
}

/** Checks the bots if they will play here, submits an evaluation of them and sees it to its end. */
export function launch(settings: Settings, flags: PlayFlags, start: Launch): Promise<void> {
  const { conditions, bots } = start;
  return withWorkspace(settings, 'play', async (workspace) => {
    const { api } = workspace;
    const submit = async () => {
      const evaluation = await start.submit(api);
      warnOfGuessedOrder(bots);
      return evaluation;
    };
    if (!workspace.local) return follow(workspace, await submit(), flags);

    return withArena(api, settings, async (arena) => {
      arena.warmUp();
      await checkLocalBots(arena, conditions, bots, settings.jobs);
      const evaluation = await submit();
      arena.warnOfRisk();
      await follow(workspace, evaluation, flags, { arena, slots: settings.jobs });
    });
  });
}
