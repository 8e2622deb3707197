import {
  InputError,
  ServiceError,
  messageOf,
  type Evaluation,
  type EvaluationProgress,
  type LudusApi,
} from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT } from './exit-status.ts';
import type { PlayFlags } from './flags.ts';
import { commandLine } from './hints.ts';
import { onInterrupt } from './interrupt.ts';
import type { LocalArena } from './local-arena.ts';
import { startLocalCluster } from './local-cluster.ts';
import { ProgressBar } from './views/progress-bar.ts';
import { showEvaluation } from './views/standings.ts';
import type { Workspace } from './workspace.ts';

const POLL_MS = 200;
/** Long enough for a server to restart. */
const OUTAGE_MS = 15_000;
const WORKER_CHECK_MS = 3000;

/** Watches one evaluation until it stops, and stops it on Ctrl-C. */
class Follower {
  interrupted = false;
  private alarm = new AbortController();
  private readonly bar: ProgressBar;
  private heardAt = performance.now();
  private checkedAt = performance.now();
  private waitingForWorkers = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly start: EvaluationProgress,
  ) {
    this.bar = new ProgressBar(start);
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
      for (let progress = this.start; progress.status === 'running';) {
        await sleep(POLL_MS, undefined, { signal: this.alarm.signal }).catch(() => undefined);
        this.alarm = new AbortController();
        if (this.interrupted) return await api.cancel(id);
        local?.failure.throwIfAborted();
        progress = (await (local ? api.getProgress(id) : this.askServer(api))) ?? progress;
        this.bar.update(progress);
      }
      return await api.getEvaluation(id);
    } finally {
      this.bar.stop();
    }
  }

  /** Nothing while the server or its queue is away for a short time. */
  private async askServer(api: LudusApi): Promise<EvaluationProgress | undefined> {
    try {
      if (performance.now() - this.checkedAt > WORKER_CHECK_MS) {
        const none = (await api.listWorkers()).length === 0;
        if (none && !this.waitingForWorkers)
          this.bar.warn('the server has no workers; waiting for one ("ludus worker")');
        this.waitingForWorkers = none;
        this.checkedAt = performance.now();
      }
      const progress = await api.getProgress(this.start.id);
      this.heardAt = performance.now();
      return progress;
    } catch (error) {
      if (error instanceof InputError || performance.now() - this.heardAt > OUTAGE_MS) throw error;
      return undefined;
    }
  }
}

/** Sees an evaluation to its end and prints it. With an arena, the matches are played here. */
export async function follow(
  workspace: Workspace,
  start: Evaluation,
  flags: PlayFlags,
  here?: { arena: LocalArena; slots: number },
): Promise<void> {
  const { id } = start;
  const resumable = (reason: string) =>
    new ServiceError(
      `${reason}. The results so far are stored; to carry on: ${commandLine(flags, 'evaluations', 'resume', id)}`,
    );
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
  showEvaluation(evaluation, flags);
  const timeIsUp = !follower.interrupted && performance.now() >= (flags.maxTime ?? Infinity);
  if (evaluation.status === 'cancelled' && !timeIsUp) process.exitCode = EXIT.interrupted;
}
