import {
  EVERY_CAPABILITY,
  InputError,
  ServiceError,
  isDeleted,
  messageOf,
  unmetNeeds,
  type Evaluation,
  type EvaluationProgress,
  type EvaluationSpec,
  type LudusApi,
} from '@ludus/contracts';
import { ResultKeeper } from '@ludus/evaluations';
import { MatchWorker } from '@ludus/jobs';
import { Scheduler } from '@ludus/scheduling';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EvaluationReport } from '../evaluations/documents.ts';
import { closingOf, readReport } from '../evaluations/reports.ts';
import type { Ludus } from '../ludus.ts';
import type { Progress } from '../requests.ts';
import { commandLine } from '../text.ts';
import { arenaOf, type LocalArena } from './local-arena.ts';

export const POLL_MS = 200;
/** Long enough for a server to restart. */
const OUTAGE_MS = 15_000;
const WORKER_CHECK_MS = 3000;

/** Gets ready to play: on a server, or here with the arena that it returns. */
export async function preparePlay(ludus: Ludus, ...kinds: EvaluationSpec['kind'][]) {
  const api = await ludus.api('play');
  return { api, arena: ludus.server ? undefined : await arenaOf(ludus, ...kinds) };
}

/** With no server, does the work of all three services for one evaluation until `watch` is over, and without NestJS. */
export async function whilePlaying<Value>(
  ludus: Ludus,
  id: string,
  watch: (worker?: MatchWorker) => Promise<Value>,
  onRefit?: () => void,
): Promise<Value> {
  const { local } = await ludus.open();
  if (!local) return watch();
  const { store, queue, kinds } = local;
  const { logger, settings } = ludus;
  const arena = await arenaOf(ludus);
  arena.warnOfRisk();
  // No other worker will come, so it takes every job: one that it cannot run fails, and says why.
  const slots = settings.jobs;
  const worker = new MatchWorker(arena, queue, { slots, logger, capabilities: EVERY_CAPABILITY });
  const consumer = queue.consumeJobs(worker.lane, slots, (job) => worker.handle(job));
  // None in PostgreSQL, which may be a cluster's and have a larger one.
  const replayBudgetBytes = settings.databaseUrl ? undefined : settings.replayBudgetBytes;
  const keeper = new ResultKeeper(store, queue, { logger, replayBudgetBytes, onRefit });
  const drives = (evaluation: string) => evaluation === id;
  const scheduler = new Scheduler(store, queue, kinds, { logger, exposed: false, drives });
  try {
    return await watch(worker);
  } finally {
    await scheduler.stop();
    await Promise.all([consumer.close(), worker.stop()]);
    await keeper.stop();
  }
}

/** Watches one evaluation until it stops, and stops it when the call is aborted. */
class Follower {
  private alarm = new AbortController();
  private heardAt = performance.now();
  private checkedAt = performance.now();
  private readonly reasons = new Set<string>();
  private unmet: string | undefined;

  constructor(
    private readonly ludus: Ludus,
    private readonly api: LudusApi,
    private readonly start: Evaluation,
  ) {}

  readonly wake = () => {
    this.alarm.abort();
  };

  readonly untilStopped = async (): Promise<Evaluation> => {
    const { api, ludus } = this;
    const { signal } = ludus.options;
    const { id } = this.start;
    signal?.addEventListener('abort', this.wake);
    try {
      this.tell('starting', this.start);
      for (let progress: EvaluationProgress = this.start; progress.status === 'running';) {
        await sleep(POLL_MS, undefined, { signal: this.alarm.signal }).catch(() => undefined);
        this.alarm = new AbortController();
        if (signal?.aborted) return await api.cancel(id);
        ludus.failure.signal.throwIfAborted();
        const news = await (ludus.server ? this.askServer() : api.getProgress(id));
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
    this.ludus.options.onProgress?.({ stage, evaluation: id, ...figures, ...(test && { test }) });
  }

  /** Once for each reason, since a share of the slots comes and goes. */
  private sayWhy({ waiting }: EvaluationProgress): void {
    if (!waiting || this.reasons.has(waiting)) return;
    this.reasons.add(waiting);
    if (this.unmet === undefined) this.ludus.warn(`waiting, because ${waiting}`);
  }

  private async warnOfWorkers(): Promise<void> {
    const workers = await this.api.listWorkers();
    const { entrants, conditions } = this.start.spec;
    const playing = entrants.filter((entrant) => !isDeleted(entrant));
    const unmet =
      workers.length === 0 ? 'the server has no workers' : unmetNeeds(workers, playing, conditions);
    if (unmet !== undefined && unmet !== this.unmet)
      this.ludus.warn(`${unmet}; waiting for one ("ludus worker")`);
    this.unmet = unmet;
  }

  /** Nothing while the server or its queue is away for a short time. */
  private async askServer(): Promise<EvaluationProgress | undefined> {
    try {
      const progress = await this.api.getProgress(this.start.id);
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

async function seeOut(ludus: Ludus, start: Evaluation, resumeId: string): Promise<Evaluation> {
  const api = await ludus.api();
  const stopped = (reason: string, cause?: unknown) =>
    new ServiceError(
      `${reason}. The results so far are stored; to carry on: ${commandLine(ludus.options, 'evaluations', 'resume', resumeId)}`,
      { code: 'stopped', cause },
    );
  if (!ludus.server && start.status === 'running') {
    await requireRunnable(await arenaOf(ludus), start).catch(async (error: unknown) => {
      await api.cancel(start.id);
      throw stopped(messageOf(error), error);
    });
  }
  const { untilStopped, wake } = new Follower(ludus, api, start);
  const evaluation = await whilePlaying(ludus, start.id, untilStopped, wake).catch(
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
export async function follow(ludus: Ludus, start: Evaluation): Promise<Conclusion> {
  const { signal } = ludus.options;
  const api = await ludus.api();
  const evaluation = await seeOut(ludus, start, start.id);
  const closing = await closingOf(api, evaluation);
  let last = evaluation;
  if (closing)
    last = await (signal?.aborted ? api.cancel(closing.id) : seeOut(ludus, closing, start.id));
  const ranOut = !signal?.aborted && ludus.timeIsUp;
  return {
    report: await readReport(api, evaluation),
    cutShort: last.status === 'cancelled' && !ranOut,
  };
}
