import {
  InputError,
  ServiceError,
  isDeleted,
  messageOf,
  unmetNeeds,
  type Evaluation,
  type EvaluationProgress,
} from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EvaluationReport } from '../evaluations/documents.ts';
import { closingOf, readReport } from '../evaluations/reports.ts';
import type { Progress } from '../requests.ts';
import { commandLine } from '../text.ts';
import type { LocalArena } from './local-arena.ts';
import type { Playing } from './playing.ts';

export const POLL_MS = 200;
/** Long enough for a server to restart. */
const OUTAGE_MS = 15_000;
const WORKER_CHECK_MS = 3000;

/** Watches one evaluation until it stops, and stops it when the call is aborted. */
class Follower {
  private alarm = new AbortController();
  private heardAt = performance.now();
  private checkedAt = performance.now();
  private readonly reasons = new Set<string>();
  private unmet: string | undefined;

  constructor(
    private readonly playing: Playing,
    private readonly start: Evaluation,
  ) {}

  readonly wake = () => {
    this.alarm.abort();
  };

  readonly untilStopped = async (): Promise<Evaluation> => {
    const { api, here, signal } = this.playing;
    const { id } = this.start;
    signal?.addEventListener('abort', this.wake);
    try {
      this.tell('starting', this.start);
      for (let progress: EvaluationProgress = this.start; progress.status === 'running';) {
        await sleep(POLL_MS, undefined, { signal: this.alarm.signal }).catch(() => undefined);
        this.alarm = new AbortController();
        if (signal?.aborted) return await api.cancel(id);
        here?.failure.throwIfAborted();
        const news = await (here ? api.getProgress(id) : this.askServer());
        if (news) this.tell(news.unbuilt ? 'building' : 'playing', (progress = news));
      }
      return await api.getEvaluation(id);
    } finally {
      signal?.removeEventListener('abort', this.wake);
    }
  };

  /** How many matches a judging has is known once its bots are built. */
  private tell(
    stage: Progress['stage'],
    { id, played, planned, unbuilt, test }: EvaluationProgress,
  ): void {
    const bots = this.start.spec.entrants.length;
    const figures = unbuilt
      ? { done: bots - unbuilt, total: bots }
      : { done: played, total: planned };
    this.playing.onProgress?.({ stage, evaluation: id, ...figures, ...(test && { test }) });
  }

  /** Once for each reason, since a share of the slots comes and goes. */
  private sayWhy({ waiting }: EvaluationProgress): void {
    if (!waiting || this.reasons.has(waiting)) return;
    this.reasons.add(waiting);
    if (this.unmet === undefined) this.playing.workspace.warn(`waiting, because ${waiting}`);
  }

  private async warnOfWorkers(): Promise<void> {
    const workers = await this.playing.api.listWorkers();
    const { entrants, conditions } = this.start.spec;
    const playing = entrants.filter((entrant) => !isDeleted(entrant));
    const unmet =
      workers.length === 0 ? 'the server has no workers' : unmetNeeds(workers, playing, conditions);
    if (unmet !== undefined && unmet !== this.unmet)
      this.playing.workspace.warn(`${unmet}; waiting for one ("ludus worker")`);
    this.unmet = unmet;
  }

  /** Nothing while the server or its queue is away for a short time. */
  private async askServer(): Promise<EvaluationProgress | undefined> {
    try {
      const progress = await this.playing.api.getProgress(this.start.id);
      const isNews = progress.waiting && !this.reasons.has(progress.waiting);
      if (isNews || performance.now() - this.checkedAt > WORKER_CHECK_MS) {
        await this.warnOfWorkers();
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

async function seeOut(playing: Playing, start: Evaluation, resumeId: string): Promise<Evaluation> {
  const { api, here, workspace } = playing;
  const stopped = (reason: string, cause?: unknown) =>
    new ServiceError(
      `${reason}. The results so far are stored; to carry on: ${commandLine(workspace.options, 'evaluations', 'resume', resumeId)}`,
      { code: 'stopped', cause },
    );
  if (here && start.status === 'running') {
    await requireRunnable(here.arena, start).catch(async (error: unknown) => {
      await api.cancel(start.id);
      throw stopped(messageOf(error), error);
    });
  }
  const { untilStopped, wake } = new Follower(playing, start);
  const evaluation = await (here?.drive(start.id, untilStopped, wake) ?? untilStopped()).catch(
    (error: unknown) => {
      throw error instanceof InputError ? error : stopped(messageOf(error), error);
    },
  );
  if (evaluation.status === 'rejected')
    throw new InputError(evaluation.error ?? 'a bot cannot play');
  if (evaluation.status === 'failed') throw stopped(evaluation.error ?? 'the evaluation failed');
  return evaluation;
}

export interface Conclusion {
  readonly report: EvaluationReport;
  /** It was cancelled, and not because its time was up. */
  readonly cutShort: boolean;
}

/** Sees an evaluation to its end, and then a tuning's closing comparison. */
export async function follow(playing: Playing, start: Evaluation): Promise<Conclusion> {
  const { api, here, signal } = playing;
  here?.arena.warnOfRisk();
  const evaluation = await seeOut(playing, start, start.id);
  const closing = await closingOf(api, evaluation);
  const last =
    closing &&
    (await (signal?.aborted ? api.cancel(closing.id) : seeOut(playing, closing, start.id)));
  const ranOut = !signal?.aborted && playing.timeIsUp();
  return {
    report: await readReport(playing.workspace, evaluation),
    cutShort: (last ?? evaluation).status === 'cancelled' && !ranOut,
  };
}
