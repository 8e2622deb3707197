import { InputError, type PassMark } from '@ludus/contracts';
import { Sandboxes } from '@ludus/runners';
import { isLocal } from '../../../../../libs/ludus/src/bots/arguments.ts';
import { checkBot, warnOfGuessedOrder } from '../../bot-lookup.ts';
import type { ConditionFlags, PlayFlags } from '../../flags.ts';
import { follow } from '../../../../../libs/ludus/src/playing/follow.ts';
import { Intake, type IntakeFlags } from '../../../../../libs/ludus/src/evaluations/intake.ts';
import { conditionsInSets } from '../../judge/option-sets.ts';
import { settingsFor, withArena } from '../../../../../libs/ludus/src/playing/local-arena.ts';
import { requireGame } from '../../../../../libs/ludus/src/games/games.ts';
import { checkReportFlags, type ReportFlags } from '../../views/report.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';

interface JudgeFlags extends PlayFlags, IntakeFlags, ConditionFlags, ReportFlags {
  readonly against: readonly string[];
  readonly need: PassMark;
  readonly each?: readonly string[];
}

export async function judge(
  gameName: string,
  bots: readonly string[],
  flags: JudgeFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const { each: classes = [], need, seed, fresh, maxTime: maxTimeMs } = flags;
  if (bots.length + classes.length === 0) {
    throw new InputError(
      'there is nobody to judge: name bots before --against, or a folder or archive with --each',
    );
  }
  const { request, conditions } = conditionsInSets(gameName, flags);
  checkReportFlags(flags, 'judge');
  const here = settingsFor(['judge'], settings);
  const sandboxes = settings.server === undefined ? new Sandboxes(here.sandbox) : undefined;
  const intake = new Intake(game, flags, settings.quotas, sandboxes);
  const opponents = await intake.readOpponents(flags.against);

  await withWorkspace(settings, 'play', async (workspace) => {
    const { api } = workspace;
    const submit = async () => {
      const entrants = await intake.upload(api, { bots, classes, opponents });
      const evaluation = await api.judge({ ...request, ...entrants, need, seed, fresh, maxTimeMs });
      warnOfGuessedOrder(opponents);
      return evaluation;
    };
    if (!workspace.local) return follow(workspace, await submit(), flags);

    return withArena(api, here, async (arena) => {
      for (const opponent of new Set(opponents.filter(isLocal)))
        await checkBot(arena, conditions, opponent, opponent.packed);
      const evaluation = await submit();
      arena.warnOfRisk();
      await follow(workspace, evaluation, flags, { arena, slots: settings.jobs });
    });
  });
}
