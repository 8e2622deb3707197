import { unmetNeeds, type Job, type Logger, type Ticket, type WorkerInfo } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import { halt } from './halt.ts';
import { jobOf } from './jobs.ts';
import { demandOf, fitFor, lanesOf, sharesOf, type Demand, type Share } from './lanes.ts';
import { withListedMatches } from './lists/batches.ts';
import { Pump } from './pump.ts';
import { ticketOf } from './tickets.ts';
import { JobWindow } from './window.ts';

const TICK_MS = 250;
const LEASE_MS = 3000;

export interface SchedulerOptions {
  readonly logger: Logger;
  /** The server that accepts bots listens beyond loopback. */
  readonly exposed: boolean;
  /** Which running evaluations to drive; all of them by default. */
  readonly drives?: (id: string) => boolean;
  readonly leaseMs?: number;
  readonly onIssue?: (job: Job) => void;
  /** Hears at every tick how many evaluations have a job that no worker can run. */
  readonly onWaiting?: (evaluations: number) => void;
}

interface Survey extends Demand {
  readonly evaluation: StoredEvaluation;
  readonly leases: readonly Lease[];
}

const attemptOf = (lease: Lease) => `${lease.id} ${lease.attempt}`;

/**
 * Keeps a bounded window of each running evaluation's batches in the queue, and refills it from what
 * SQL lacks. It decides by no state of its own, so several may run at once, and any may be killed.
 */
export class Scheduler {
  private warnedOf = new Set<string>();
  private readonly pump: Pump;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly options: SchedulerOptions,
  ) {
    this.pump = new Pump('scheduling', TICK_MS, options.logger, () => this.tick());
    this.unsubscribe = queue.onSignal(() => {
      this.pump.wake();
    });
  }

  stop(): Promise<void> {
    this.unsubscribe();
    return this.pump.stop();
  }

  private async tick(): Promise<void> {
    const running: StoredEvaluation[] = [];
    for (const evaluation of await this.store.evaluations.running()) {
      const { id, stopAt } = evaluation;
      if (this.options.drives?.(id) === false) continue;
      if (stopAt === null || Date.now() < stopAt) running.push(evaluation);
      else await halt(this.store, this.queue, id, 'cancelled');
    }
    const workers = running.length > 0 ? await this.queue.workers() : [];
    const lanes = lanesOf(workers);
    const surveys: Survey[] = [];
    for (const evaluation of running) {
      const leases = await this.store.leases.all(evaluation.number);
      const demand = await demandOf(this.store, evaluation, leases, fitFor(lanes, evaluation.spec));
      surveys.push({ ...demand, evaluation, leases });
    }
    this.reportWaiting(surveys, workers);
    for (const survey of surveys)
      await this.tend(survey, sharesOf(fitFor(lanes, survey.evaluation.spec), survey, surveys));
  }

  private reportWaiting(surveys: readonly Survey[], workers: readonly WorkerInfo[]): void {
    const warnedOf = new Set<string>();
    for (const { evaluation, stranded } of surveys) {
      const warned = this.warnedOf.has(evaluation.id);
      if (warned || stranded) warnedOf.add(evaluation.id);
      if (warned || !stranded) continue;
      const reason =
        unmetNeeds(workers, stranded, evaluation.spec.conditions) ??
        'the workers are too old for it';
      this.options.logger.warn(
        { evaluation: evaluation.id, reason },
        'an evaluation waits for a worker that can run its bots',
      );
    }
    this.warnedOf = warnedOf;
    this.options.onWaiting?.(surveys.filter(({ stranded }) => stranded).length);
  }

  /** For each attempt whose deadline has passed, whether the queue still has its job or its report. */
  private async askAboutExpired(
    { evaluation, leases }: Survey,
    shares: readonly Share[],
  ): Promise<Map<string, boolean>> {
    const ask = async (lease: Lease) => {
      const ticket = ticketOf(evaluation, lease);
      // In a lane without workers nobody would take the job, or notice that its worker has died.
      if (!shares.some(({ name }) => name === lease.lane))
        await this.queue.removeJobs(lease.lane, [ticket]);
      return [attemptOf(lease), await this.queue.holds(lease.lane, ticket)] as const;
    };
    const expired = leases.filter(({ issued, deadline }) => issued && deadline <= Date.now());
    return new Map(await Promise.all(expired.map(ask)));
  }

  private async tend(survey: Survey, shares: readonly Share[]): Promise<void> {
    // Asked before the transaction, which must not wait for Redis.
    const held = await this.askAboutExpired(survey, shares);
    const { exposed, onIssue } = this.options;
    const jobs: Job[] = [];
    const reusable: Ticket[] = [];
    await this.store.withEvaluation(survey.evaluation.id, async (store, locked) => {
      if (locked.status !== 'running') return;
      const leases = await store.leases.all(locked.number);
      for (const lease of leases) {
        const alive = lease.issued ? held.get(attemptOf(lease)) : undefined;
        if (alive === undefined) continue;
        Object.assign(lease, alive ? { deadline: this.nextDeadline() } : { issued: 0 });
        await store.leases.save(lease);
      }
      await new JobWindow(store, locked, shares, async (lease, lane, pairing, reuse) => {
        const attempt = lease.attempt + 1;
        const issued = { ...lease, lane, attempt, issued: 1, deadline: this.nextDeadline() };
        await store.leases.save(issued);
        const job = jobOf(locked, issued, pairing, { lane, exposed });
        if (reuse) reusable.push(job.ticket);
        else jobs.push(await withListedMatches(store, locked, issued, job));
      }).fill(leases);
    });

    // If this fails, the leases run out and are issued again.
    if (jobs.length > 0) await this.queue.addJobs(jobs);
    for (const ticket of reusable)
      await this.queue.addReport({ kind: 'reusable', ticket, worker: 'scheduler' });
    for (const job of jobs) onIssue?.(job);
  }

  private nextDeadline(): number {
    return Date.now() + (this.options.leaseMs ?? LEASE_MS);
  }
}
