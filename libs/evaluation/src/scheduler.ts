import type { Job, Logger, Ticket, WorkerInfo } from '@ludus/contracts';
import type { Queue, Trace } from '@ludus/queue';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import { requireEvaluation } from './evaluations.ts';
import { halt } from './halt.ts';
import { recalled } from './healing/history.ts';
import { remedy, type Remedy } from './healing/mishaps.ts';
import { review, type Finding } from './healing/review.ts';
import { whyBlocked } from './healing/set-aside.ts';
import { withTrial } from './healing/trial.ts';
import { jobOf } from './jobs.ts';
import {
  demandOf,
  fitFor,
  lanesOf,
  sharesOf,
  whyWaiting,
  type Demand,
  type Share,
} from './lanes.ts';
import { withListedMatches } from './lists/batches.ts';
import { Pump } from './pump.ts';
import { ticketOf } from './tickets.ts';
import { JobWindow } from './window.ts';

const TICK_MS = 250;
const LEASE_MS = 3000;
const STUCK_MS = 30_000;

export type Healing = { readonly ticket: Ticket } & (
  | { readonly kind: 'takeover'; readonly worker: string | undefined }
  | { readonly kind: 'split' }
  | { readonly kind: 'set-aside'; readonly matches: number }
);

export interface SchedulerOptions {
  readonly logger: Logger;
  /** The server that accepts bots listens beyond loopback. */
  readonly exposed: boolean;
  /** Which running evaluations to drive; all of them by default. */
  readonly drives?: (id: string) => boolean;
  readonly leaseMs?: number;
  /** How long a job may go without a move, on top of what its move limit allows. */
  readonly stuckMs?: number | undefined;
  readonly onHeal?: (healing: Healing) => void;
  readonly onIssue?: (job: Job) => void;
  /** Hears at every tick how many evaluations have a job that no worker can run. */
  readonly onWaiting?: (evaluations: number) => void;
}

interface Survey extends Demand {
  readonly evaluation: StoredEvaluation;
  readonly leases: readonly Lease[];
}

/** With the deadline, so that one look is not counted by each of several schedulers. */
const lookAt = (lease: Lease) => `${lease.id} ${lease.attempt} ${lease.deadline}`;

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
    for (const survey of surveys) {
      const shares = sharesOf(fitFor(lanes, survey.evaluation.spec), survey, surveys);
      await this.heal(survey, shares, workers);
      await this.fill(survey.evaluation, shares);
    }
  }

  private reportWaiting(surveys: readonly Survey[], workers: readonly WorkerInfo[]): void {
    const warnedOf = new Set<string>();
    for (const survey of surveys) {
      const { evaluation, stranded } = survey;
      const warned = this.warnedOf.has(evaluation.id);
      if (warned || stranded) warnedOf.add(evaluation.id);
      if (warned || !stranded) continue;
      this.options.logger.warn(
        { evaluation: evaluation.id, reason: whyWaiting(workers, evaluation.spec, survey) },
        'an evaluation waits for a worker that can run its bots',
      );
    }
    this.warnedOf = warnedOf;
    this.options.onWaiting?.(surveys.filter(({ stranded }) => stranded).length);
  }

  /** What the queue knows of each attempt whose deadline has passed. */
  private async traceExpired(
    { evaluation, leases }: Survey,
    shares: readonly Share[],
  ): Promise<Map<string, Trace>> {
    const ask = async (lease: Lease) => {
      const ticket = ticketOf(evaluation, lease);
      // In a lane without workers nobody would take the job, or notice that its worker has died.
      if (!shares.some(({ name }) => name === lease.lane))
        await this.queue.removeJobs(lease.lane, [ticket]);
      return [lookAt(lease), await this.queue.trace(lease.lane, ticket)] as const;
    };
    const expired = leases.filter(({ issued, deadline }) => issued && deadline <= Date.now());
    return new Map(await Promise.all(expired.map(ask)));
  }

  /** Renews the leases whose deadline has passed, or takes them back. */
  private async heal(survey: Survey, shares: readonly Share[], workers: readonly WorkerInfo[]) {
    const { store, queue, options } = this;
    const { id, spec } = survey.evaluation;
    // Asked before the transaction, which must not wait for Redis.
    const traces = await this.traceExpired(survey, shares);
    if (traces.size === 0) return;
    const { leaseMs = LEASE_MS, stuckMs = STUCK_MS } = options;
    const circumstances = { spec, workers, otherLanes: shares.length > 1, leaseMs, stuckMs };
    const endings: { finding: Finding; cure?: Remedy | undefined }[] = [];
    await store.withEvaluation(id, async (store, locked) => {
      if (locked.status !== 'running') return;
      for (const before of await store.leases.all(locked.number)) {
        const trace = before.issued ? traces.get(lookAt(before)) : undefined;
        if (!trace) continue;
        const finding = review(before, trace, circumstances);
        const { kind, lease } = finding;
        let cure: Remedy | undefined;
        if (kind === 'alive') await store.leases.save({ ...lease, deadline: this.nextDeadline() });
        else if (!finding.mishap) await store.leases.save(recalled(lease));
        else
          cure = await remedy(
            store,
            await requireEvaluation(store, id),
            lease,
            finding.mishap,
            workers,
          );
        if (kind !== 'alive') endings.push({ finding, cure });
      }
    });

    for (const { finding, cure } of endings) {
      const { kind, lease, mishap } = finding;
      const ticket = ticketOf({ id }, lease);
      if (cure?.receipt === 'failed') await halt(store, queue, id, 'failed', cure.error);
      if (kind === 'stuck') options.onHeal?.({ kind: 'takeover', ticket, worker: mishap?.worker });
      if (cure?.receipt === 'split') options.onHeal?.({ kind: 'split', ticket });
      if (cure?.receipt === 'set-aside')
        options.onHeal?.({ kind: 'set-aside', ticket, matches: cure.matches });
      if (kind === 'died') await queue.claim(ticket, undefined);
      if (kind === 'withdrawn') await queue.removeJobs(lease.lane, [ticket]);
      if (kind === 'withdrawn' || kind === 'stuck')
        await queue.signal({ kind: 'taken-over', ticket });
    }
  }

  private async fill({ id }: StoredEvaluation, shares: readonly Share[]): Promise<void> {
    const { exposed, onIssue } = this.options;
    const jobs: Job[] = [];
    const reusable: Ticket[] = [];
    const blocked = await this.store.withEvaluation(id, async (store, locked) => {
      const why = whyBlocked(locked);
      if (locked.status !== 'running' || why !== undefined) return why;
      await new JobWindow(store, locked, shares, async (lease, lane, pairing, reuse) => {
        const attempt = lease.attempt + 1;
        const issued = { ...lease, lane, attempt, issued: 1, deadline: this.nextDeadline() };
        await store.leases.save(issued);
        const job = jobOf(locked, issued, pairing, { lane, exposed });
        if (reuse) return void reusable.push(job.ticket);
        const whole = await withListedMatches(store, locked, issued, job);
        jobs.push(await withTrial(store, locked, issued, pairing, whole));
      }).fill(await store.leases.all(locked.number));
      return undefined;
    });
    if (blocked !== undefined) await halt(this.store, this.queue, id, 'failed', blocked);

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
