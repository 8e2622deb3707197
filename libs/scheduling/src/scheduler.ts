import type { Job, Logger, Quotas } from '@ludus/contracts';
import { PeriodicTask, type Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { ClusterWatch, clusterOf } from './cluster.ts';
import { halt } from './halt.ts';
import { Issuer } from './issuer.ts';
import type { KindRegistry } from './kind.ts';
import { Healer, type Healing } from './recovery/healer.ts';
import { RepeatJobs } from './repeat-jobs.ts';
import { allot, shareOf, type Allotment } from './sharing/allotment.ts';
import { ADMINS, type Bid } from './sharing/bids.ts';
import { recallsIn } from './sharing/giving-way.ts';
import { Meter } from './sharing/meter.ts';
import { carryOutRecalls, dropStrays } from './sharing/recalls.ts';
import { Surveys, type Survey } from './sharing/survey.ts';
import { WaitingReasons } from './sharing/waiting.ts';

const TICK_MS = 250;
const LEASE_MS = 3000;
const STUCK_MS = 30_000;
/** A tick goes over every evaluation and lease in memory. So with many it rests, and finds more changes the next time. */
const REST_MS_PER_ITEM = 0.25;
/** With few it goes on at once, as a timer would only delay a quick run. */
const FEW_ITEMS = 20;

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

/**
 * Keeps a bounded window of each running evaluation's batches in the queue, and refills it from what
 * SQL lacks. What it remembers only spares it queries, so several may run at once, and any may be killed.
 */
export class Scheduler {
  private warnedOf = new Set<string>();
  private readonly watch: ClusterWatch;
  private readonly surveys: Surveys;
  private readonly issuer: Issuer;
  private readonly healer: Healer;
  private readonly meter: Meter;
  private readonly reasons: WaitingReasons;
  private readonly repeats: RepeatJobs;
  private readonly task: PeriodicTask;
  private readonly subscriptions: (() => void)[];

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    kinds: KindRegistry,
    private readonly options: SchedulerOptions,
  ) {
    const { logger, exposed, leaseMs = LEASE_MS, stuckMs = STUCK_MS } = options;
    this.watch = new ClusterWatch(queue, logger);
    this.surveys = new Surveys(store, kinds);
    this.meter = new Meter(store, options.quotas);
    this.issuer = new Issuer(store, queue, { ...options, leaseMs });
    this.healer = new Healer(store, queue, this.meter, { ...options, leaseMs, stuckMs });
    this.reasons = new WaitingReasons(store);
    this.repeats = new RepeatJobs(store, queue, kinds, exposed, () => Date.now() + leaseMs);
    this.task = new PeriodicTask('scheduling', TICK_MS, logger, () =>
      this.tick().catch((error: unknown) => {
        // The database that answers next may be a replica or a backup, in which revisions mean something else.
        this.surveys.forget();
        this.issuer.keepOnly([]);
        throw error;
      }),
    );
    const wake = () => this.task.wake();
    this.subscriptions = [queue.onChange(wake), queue.onSignal(wake)];
  }

  stop(): Promise<void> {
    for (const end of this.subscriptions) end();
    return this.task.stop();
  }

  /** Returns the time to rest. */
  private async tick(): Promise<number> {
    const { queue, meter } = this;
    const drivesAll = this.options.drives === undefined;
    const held = drivesAll ? await this.watch.lookAtWorkers() : [];
    const revisions = (await this.store.evaluations.revisions()).filter(
      ({ id }) => this.options.drives?.(id) ?? true,
    );
    const repeats = drivesAll ? await this.repeats.loadBids() : [];
    const cluster = revisions.length + repeats.length > 0 ? await this.watch.read() : clusterOf([]);
    const surveys = await this.stopLate(await this.surveys.refresh(revisions, cluster));
    this.reportWaiting(surveys);

    const bids = [...surveys, ...surveys.flatMap(({ builds }) => builds), ...repeats].map(
      ({ bid }) => bid,
    );
    await dropStrays(queue, held, bids);
    const members = [...new Set(bids.map(({ owner }) => owner))].filter((one) => one !== ADMINS);
    const metered = drivesAll && (bids.length > 1 || members.length > 0);
    const stepping = metered && (await meter.refresh(members));
    const now = Date.now();
    const allotments = cluster.lanes.map((lane) =>
      allot(lane, bids, meter.leads, meter.spent, now),
    );
    if (stepping) await meter.step(allotments, now);
    if (drivesAll) await this.reasons.update(surveys, allotments, meter.spent);
    await this.giveWay(allotments, bids, now);

    const sharesOf = (bid: Bid) => allotments.map((allotment) => shareOf(allotment, bid));
    for (const repeat of repeats) await this.repeats.fill(repeat, sharesOf(repeat.bid));
    await this.healer.heal(surveys, cluster);
    this.issuer.keepOnly(surveys);
    for (const survey of surveys)
      if ((await this.issuer.fill(survey, sharesOf)) === 'more') this.task.wake();

    const items = surveys.reduce((sum, { leases }) => sum + 1 + leases.length, 0);
    return Math.max(0, items - FEW_ITEMS) * REST_MS_PER_ITEM;
  }

  /** Stops those whose time is up, and returns the rest. */
  private async stopLate(surveys: readonly Survey[]): Promise<Survey[]> {
    const now = Date.now();
    const isLate = ({ evaluation }: Survey) => now >= (evaluation.cancelAt ?? Infinity);
    for (const { evaluation } of surveys.filter(isLate))
      await halt(this.store, this.queue, evaluation.id);
    return surveys.filter((survey) => !isLate(survey));
  }

  private giveWay(allotments: readonly Allotment[], bids: readonly Bid[], now: number) {
    const overdrawn = bids.filter(({ owner }) => this.meter.overdrawn.has(owner));
    return carryOutRecalls(this.store, this.queue, [
      ...allotments.flatMap((allotment) => recallsIn(allotment, now, this.options.turnMs)),
      ...overdrawn.flatMap(({ jobs }) => jobs.map((job) => ({ job }))),
    ]);
  }

  private reportWaiting(surveys: readonly Survey[]): void {
    const warnedOf = new Set<string>();
    for (const { evaluation, stranded, unmet } of surveys) {
      const warned = this.warnedOf.has(evaluation.id);
      if (warned || stranded) warnedOf.add(evaluation.id);
      if (warned || !stranded) continue;
      this.options.logger.warn(
        { evaluation: evaluation.id, reason: unmet },
        'an evaluation waits for a worker that can run its bots',
      );
    }
    this.warnedOf = warnedOf;
    this.options.onWaiting?.(surveys.filter(({ stranded }) => stranded).length);
  }
}
