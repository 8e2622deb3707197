import {
  InputError,
  ServiceError,
  isDeleted,
  messageOf,
  unmetNeeds,
  type Evaluation,
  type EvaluationProgress,
  type LudusApi,
} from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from '../../../../services/cli/src/exit-status.ts';
import type { PlayFlags } from '../../../../services/cli/src/flags.ts';
import { commandLine } from '../../../../services/cli/src/hints.ts';
import { onInterrupt } from '../../../../services/cli/src/interrupt.ts';
import type { LocalArena } from './local-arena.ts';
import { startLocalCluster } from '../../../../services/cli/src/local-cluster.ts';
import { report, type ReportFlags } from '../../../../services/cli/src/views/report.ts';
import { closingOf } from '../../../../services/cli/src/tune/closing.ts';
import { ProgressBar } from '../../../../services/cli/src/views/progress.ts';
import { StepBar } from '../../../../services/cli/src/views/step-bar.ts';
import type { Workspace } from '../workspace.ts';

const POLL_MS = 200;
/** Long enough for a server to restart. */
const OUTAGE_MS = 15_000;
const WORKER_CHECK_MS = 3000;

/** Watches one evaluation until it stops, and stops it on Ctrl-C. */
class Follower {
  interrupted = false;
  private alarm = new AbortController();
  private readonly builds: StepBar;
  private bar: ProgressBar | undefined;
  private heardAt = performance.now();
  private checkedAt = performance.now();
  private readonly reasons = new Set<string>();
  private unmet: string | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly start: Evaluation,
  ) {
    this.builds = new StepBar('bots built', start.spec.entrants.length);
    onInterrupt(() => {
      this.interrupted = true;
      this.wake();
    });
  }

  readonly wake = () => {
    this.alarm.abort();
  };

  async untilStopped(): Promise<Evaluation> {
    const { api, local } = this.workspace;
    const { id } = this.start;
    try {
      for (let progress: EvaluationProgress = this.start; progress.status === 'running';) {
        await sleep(POLL_MS, undefined, { signal: this.alarm.signal }).catch(() => undefined);
        this.alarm = new AbortController();
        if (this.interrupted) return await api.cancel(id);
        local?.failure.throwIfAborted();
        progress = (await (local ? api.getProgress(id) : this.askServer(api))) ?? progress;
        this.show(progress);
      }
      return await api.getEvaluation(id);
    } finally {
      this.builds.stop();
      this.bar?.stop();
    }
  }

  /** How many matches a judging has is known once its bots are built. */
  private show(progress: EvaluationProgress): void {
    if (!this.bar && progress !== this.start) {
      this.builds.update(this.start.spec.entrants.length - (progress.unbuilt ?? 0));
      if (progress.unbuilt) return;
      this.builds.stop();
      this.bar = new ProgressBar({ ...this.start, planned: progress.planned });
    }
    this.bar?.update(progress);
  }

  /** Once for each reason, since a share of the slots comes and goes. */
  private sayWhy({ waiting }: EvaluationProgress): void {
    if (!waiting || this.reasons.has(waiting)) return;
    this.reasons.add(waiting);
    if (this.unmet === undefined) (this.bar ?? this.builds).warn(`waiting, because ${waiting}`);
  }

  private async warnOfWorkers(api: LudusApi): Promise<void> {
    const workers = await api.listWorkers();
    const { entrants, conditions } = this.start.spec;
    const playing = entrants.filter((entrant) => !isDeleted(entrant));
    const unmet =
      workers.length === 0 ? 'the server has no workers' : unmetNeeds(workers, playing, conditions);
    if (unmet !== undefined && unmet !== this.unmet)
      (this.bar ?? this.builds).warn(`${unmet}; waiting for one ("ludus worker")`);
    this.unmet = unmet;
  }

  /** Nothing while the server or its queue is away for a short time. */
  private async askServer(api: LudusApi): Promise<EvaluationProgress | undefined> {
    try {
      const progress = await api.getProgress(this.start.id);
      const isNews = progress.waiting && !this.reasons.has(progress.waiting);
      if (isNews || performance.now() - this.checkedAt > WORKER_CHECK_MS) {
        await this.warnOfWorkers(api);
        this.checkedAt = performance.now();
      }
      this.heardAt = performance.now();
      this.sayWhy(progress);
      return progress;
    } catch (error) {
      if (error instanceof InputError || performance.now() - this.heardAt > OUTAGE_MS) throw error;
      return undefined;
    }
  }
}

/** No other worker will come, so waiting would be for ever. */
async function requireRunnable(arena: LocalArena, { spec }: Evaluation): Promise<void> {
  for (const { name, runner, language } of spec.entrants) {
    if (runner === 'isolate' || runner === 'url' || language === undefined) continue;
    await arena.sandboxes.choose({ runner, language }).catch((error: unknown) => {
      throw new ServiceError(`this machine cannot run the bot "${name}": ${messageOf(error)}`);
    });
  }
}

interface Here {
  readonly arena: LocalArena;
  readonly slots: number;
}

async function seeOut(
  workspace: Workspace,
  start: Evaluation,
  here: Here | undefined,
  resumable: (reason: string) => Error,
): Promise<{ evaluation: Evaluation; interrupted: boolean }> {
  const { id } = start;
  if (here && start.status === 'running') {
    await requireRunnable(here.arena, start).catch(async (error: unknown) => {
      await workspace.api.cancel(id);
      throw resumable(messageOf(error));
    });
  }
  const follower = new Follower(workspace, start);
  const stopPlaying =
    workspace.local &&
    here &&
    startLocalCluster(workspace.local, here.arena, {
      evaluation: id,
      slots: here.slots,
      onChange: follower.wake,
    });

  let evaluation: Evaluation;
  try {
    evaluation = await follower.untilStopped();
  } catch (error) {
    throw error instanceof InputError ? error : resumable(messageOf(error));
  } finally {
    await stopPlaying?.();
  }

  if (evaluation.status === 'rejected')
    throw new InputError(evaluation.error ?? 'a bot cannot play');
  if (evaluation.status === 'failed') throw resumable(evaluation.error ?? 'the evaluation failed');
  return { evaluation, interrupted: follower.interrupted };
}

/** Sees an evaluation to its end. `last` is a tuning's closing comparison, and else the evaluation. */
export async function playOut(
  workspace: Workspace,
  start: Evaluation,
  flags: PlayFlags,
  here?: Here,
) {
  const resumable = (reason: string) =>
    new ServiceError(
      `${reason}. The results so far are stored; to carry on: ${commandLine(flags, 'evaluations', 'resume', start.id)}`,
    );
  let last = await seeOut(workspace, start, here, resumable);
  const { evaluation } = last;
  const closing = await closingOf(workspace.api, evaluation);
  if (closing) {
    last = last.interrupted
      ? { ...last, evaluation: await workspace.api.cancel(closing.id) }
      : await seeOut(workspace, closing, here, resumable);
  }
  return { evaluation, last: last.evaluation, interrupted: last.interrupted };
}

/** Sees an evaluation to its end and prints it. With an arena, the matches are played here. */
export async function follow(
  workspace: Workspace,
  start: Evaluation,
  flags: PlayFlags & ReportFlags,
  here?: Here,
): Promise<void> {
  const { evaluation, last, interrupted } = await playOut(workspace, start, flags, here);
  const timeIsUp = !interrupted && performance.now() >= (flags.maxTime ?? Infinity);
  const cutShort = last.status === 'cancelled' && !timeIsUp;
  const feedback = cutShort ? undefined : flags.feedback;
  const status = await report(workspace.api, evaluation, { ...flags, feedback });
  process.exitCode = cutShort ? EXIT.interrupted : status;
}
