import {
  JOB_FORMAT,
  describeJobFormats,
  hasJobFormat,
  type Job,
  type Logger,
  type Quotas,
  type Ticket,
  type WorkerInfo,
} from '@ludus/contracts';
import { PeriodicTask, type Queue, type Trace } from '@ludus/queue';
import type { Lease, Store } from '@ludus/store';
import { halt } from './halt.ts';
import { JobWindow } from './job-window.ts';
import { loadJob, ticketOf } from './jobs.ts';
import { reload, type KindRegistry, type Scheduled } from './kind.ts';
import { fitFor, lanesOf, whyWaiting, type Share } from './lanes.ts';
import { remedy, type Remedy } from './recovery/failures.ts';
import { isSuspect, recalled } from './recovery/history.ts';
import { review, type Finding } from './recovery/review.ts';
import { whyBlocked } from './recovery/set-aside.ts';
import { RepeatJobs } from './repeat-jobs.ts';
import { allot, shareOf, type Allotment } from './sharing/allotment.ts';
import { ADMINS, type Bid } from './sharing/bids.ts';
import { recallsIn } from './sharing/giving-way.ts';
import { Meter } from './sharing/meter.ts';
import { carryOutRecalls, dropStrays, withdrawJobs } from './sharing/recalls.ts';
import { loadSurvey, type Survey } from './sharing/survey.ts';
import { WaitingReasons } from './sharing/waiting.ts';

const TICK_MS = 250;
const LEASE_MS = 3000;
const STUCK_MS = 30_000;
/** Between two looks for jobs that workers hold and nobody wants, and for workers of another job format. */
const STRAYS_MS = 1000;

export type Healing = { readonly ticket: Ticket } & (
  | { readonly kind: 'takeover'; readonly worker: string | undefined }
  | { readonly kind: 'split' }
  | { readonly kind: 'set-aside'; readonly matches: number }
);

export interface SchedulerOptions {
  readonly logger: Logger;
  /** The server that accepts bots listens beyond loopback. */
  readonly exposed: boolean;
  /** Without them, members' slot time is neither counted nor limited. */
  readonly quotas?: Quotas;
  /** Which running evaluations to drive, on workers of their own. By default, all work on all workers. */
  readonly drives?: (id: string) => boolean;
  readonly leaseMs?: number;
  /** How long a job may go without a move, on top of what its move limit allows. */
  readonly stuckMs?: number | undefined;
  /** How long an owner's only job keeps its slot from new work. */
  readonly turnMs?: number;
  readonly onHeal?: (healing: Healing) => void;
  readonly onIssue?: (job: Job) => void;
  /** Hears at every tick how many evaluations have a job that no worker can run. */
  readonly onWaiting?: (evaluations: number) => void;
}

/** With the deadline, so that one look is not counted by each of several schedulers. */
const lookAt = (lease: Lease) => `${lease.id} ${lease.attempt} ${lease.deadline}`;

/**
 * Keeps a bounded window of each running evaluation's batches in the queue, and refills it from what
 * SQL lacks. It decides by no state of its own, so several may run at once, and any may be killed.
 */
export class Scheduler {
  private warnedOf = new Set<string>();
  private turnedAway = new Set<string>();
  private straysAt = 0;
  private readonly meter: Meter;
  private readonly reasons: WaitingReasons;
  private readonly repeats: RepeatJobs;
  private readonly task: PeriodicTask;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly kinds: KindRegistry,
    private readonly options: SchedulerOptions,
  ) {
    this.meter = new Meter(store, options.quotas);
    this.reasons = new WaitingReasons(store);
    this.repeats = new RepeatJobs(store, queue, kinds, options.exposed, () => this.nextDeadline());
    this.task = new PeriodicTask('scheduling', TICK_MS, options.logger, () => this.tick());
    this.unsubscribe = queue.onSignal(() => {
      this.task.wake();
    });
  }

  stop(): Promise<void> {
    this.unsubscribe();
    return this.task.stop();
  }

  private async tick(): Promise<void> {
    const { store, queue, meter } = this;
    const drivesAll = this.options.drives === undefined;
    const held = drivesAll ? await this.lookAtWorkers() : [];
    const running = await this.running();
    const repeats = drivesAll ? await this.repeats.loadBids() : [];
    const count = running.length + repeats.length;
    const workers = count > 0 ? await queue.workers() : [];
    const lanes = lanesOf(workers);
    const surveys: Survey[] = [];
    for (const evaluation of running)
      surveys.push(await loadSurvey(store, evaluation, lanes, count > 1));
    this.reportWaiting(surveys, workers);

    const bids = [...surveys, ...surveys.flatMap(({ builds }) => builds), ...repeats].map(
      ({ bid }) => bid,
    );
    await dropStrays(queue, held, bids);
    const members = [...new Set(bids.map(({ owner }) => owner))].filter((one) => one !== ADMINS);
    const metered = drivesAll && (bids.length > 1 || members.length > 0);
    const stepping = metered && (await meter.refresh(members));
    const now = Date.now();
    const allotments = lanes.map((lane) => allot(lane, bids, meter.leads, meter.spent));
    if (stepping) await meter.step(allotments, now);
    if (drivesAll) await this.reasons.update(surveys, { workers, allotments, spent: meter.spent });
    await this.giveWay(allotments, bids, now);

    const sharesOf = (bid: Bid) => allotments.map((allotment) => shareOf(allotment, bid, now));
    for (const repeat of repeats) await this.repeats.fill(repeat, sharesOf(repeat.bid));
    for (const survey of surveys) {
      const fitting = (bid: Bid) => fitFor(sharesOf(bid), survey.evaluation.spec);
      await this.heal(survey, fitting(survey.bid), workers);
      await this.fill(survey, fitting);
    }
  }

  /** Those that it drives, once it has stopped any whose time is up. */
  private async running(): Promise<Scheduled[]> {
    const running: Scheduled[] = [];
    for (const evaluation of await this.store.evaluations.running()) {
      const { id, cancelAt } = evaluation;
      if (this.options.drives?.(id) === false) continue;
      if (cancelAt === null || Date.now() < cancelAt)
        running.push(await this.kinds.open(this.store, evaluation));
      else await halt(this.store, this.queue, id);
    }
    return running;
  }

  /** Returns the jobs that they hold. Most ticks leave this out. An outage of Redis is reported by those that have work for it. */
  private async lookAtWorkers(): Promise<Ticket[]> {
    if (performance.now() < this.straysAt) return [];
    this.straysAt = performance.now() + STRAYS_MS;
    await this.turnAwayOtherFormats().catch(() => undefined);
    return this.queue.heldJobs().catch(() => []);
  }

  /** The signal is sent at every look, since it may be lost. */
  private async turnAwayOtherFormats(): Promise<void> {
    const others = (await this.queue.workers()).filter((worker) => !hasJobFormat(worker));
    for (const { name, jobFormat } of others.filter(({ name }) => !this.turnedAway.has(name)))
      this.options.logger.warn(
        { worker: name },
        `a worker is sent no jobs, as it has ${describeJobFormats(jobFormat)}`,
      );
    this.turnedAway = new Set(others.map(({ name }) => name));
    if (others.length > 0) await this.queue.signal({ kind: 'job-format', wanted: JOB_FORMAT });
  }

  private giveWay(allotments: readonly Allotment[], bids: readonly Bid[], now: number) {
    const overdrawn = bids.filter(({ owner }) => this.meter.overdrawn.has(owner));
    return carryOutRecalls(this.store, this.queue, [
      ...allotments.flatMap((allotment) => recallsIn(allotment, now, this.options.turnMs)),
      ...overdrawn.flatMap(({ jobs }) => jobs.map((job) => ({ job }))),
    ]);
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
        else if (!finding.failure) await store.leases.save(recalled(lease));
        else
          cure = await remedy(
            store,
            await reload(store, survey.evaluation),
            lease,
            finding.failure,
            workers,
          );
        if (kind !== 'alive') endings.push({ finding, cure });
      }
    });

    for (const { finding, cure } of endings) {
      const { kind, lease, failure } = finding;
      const ticket = ticketOf({ id }, lease);
      if (cure?.receipt === 'failed')
        await halt(store, queue, id, { status: 'failed', error: cure.error });
      if (kind === 'stuck') options.onHeal?.({ kind: 'takeover', ticket, worker: failure?.worker });
      if (cure?.receipt === 'split') options.onHeal?.({ kind: 'split', ticket });
      if (cure?.receipt === 'set-aside')
        options.onHeal?.({ kind: 'set-aside', ticket, matches: cure.matches });
      if (kind === 'died') await queue.claim(ticket, undefined);
      if (kind === 'died' && isSuspect(lease) && failure?.stage !== 'control')
        await this.meter.chargeDeath(survey.bid.owner);
      if (kind === 'withdrawn') await queue.removeJobs(lease.lane, [ticket]);
      if (kind === 'withdrawn' || kind === 'stuck')
        await queue.signal({ kind: 'taken-over', ticket });
    }
  }

  private async fill(survey: Survey, sharesOf: (bid: Bid) => Share[]): Promise<void> {
    const { exposed, onIssue } = this.options;
    const { id, kind, width } = survey.evaluation;
    const jobs: Job[] = [];
    const reusable: Ticket[] = [];
    const blocked = await this.store.withEvaluation(id, async (store, row) => {
      const locked = { ...survey.evaluation, ...row };
      const why = whyBlocked(locked);
      if (locked.status !== 'running' || why !== undefined) return why;
      const windowOf = (bid: Bid) =>
        new JobWindow(store, locked, sharesOf(bid), async (lease, share, pairing, reuse) => {
          const lane = share.name;
          const times = { issuedAt: Date.now(), deadline: this.nextDeadline() };
          const issued = { ...lease, lane, attempt: lease.attempt + 1, issued: 1, ...times };
          await store.leases.save(issued);
          const ticket = ticketOf(locked, issued);
          if (reuse) return void reusable.push(ticket);
          const slots = bid.owner !== ADMINS && { slots: Math.min(width, share.widest) };
          jobs.push(
            await loadJob(store, locked, issued, { ticket, lane, exposed, ...slots }, pairing),
          );
        });
      const leases = await store.leases.all(locked.number);
      const among = (known: readonly Lease[]) => (lease: Lease) =>
        known.some(({ id }) => id === lease.id);
      for (const build of survey.builds)
        await windowOf(build.bid).fillWithChecks(leases.filter(among(build.leases)));
      // Whose an endless evaluation's newest check is will be known at the next tick.
      const own =
        kind.schedule === 'endless'
          ? leases.filter((lease) => lease.kind === 'batch' || among(survey.ownChecks)(lease))
          : leases;
      await windowOf(survey.bid).fill(own, survey.bid.hostsMembers);
      return undefined;
    });
    if (blocked !== undefined)
      await halt(this.store, this.queue, id, { status: 'failed', error: blocked });

    // If this fails, the leases run out and are issued again.
    if (jobs.length > 0) await this.queue.addJobs(jobs);
    for (const ticket of reusable)
      await this.queue.addReport({ kind: 'reusable', ticket, worker: 'scheduler' });
    for (const job of jobs) onIssue?.(job);
    if (jobs.length > 0 && survey.bid.owner !== ADMINS) await this.withdrawIfStopped(id, jobs);
  }

  /** A member who cancels just as jobs are queued would leave them there, on nobody's account. */
  private async withdrawIfStopped(id: string, jobs: readonly Job[]): Promise<void> {
    if (await this.store.evaluations.isRunning(id)) return;
    await withdrawJobs(this.queue, jobs);
  }

  private nextDeadline(): number {
    return Date.now() + (this.options.leaseMs ?? LEASE_MS);
  }
}
