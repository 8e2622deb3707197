import type { Job, Ticket } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Lease, Store } from '@ludus/store';
import { limitMsOf } from './batch-size.ts';
import { halt } from './halt.ts';
import { JobWindow } from './job-window.ts';
import { loadJob, ticketOf } from './jobs.ts';
import { fitFor, type Share } from './lanes.ts';
import { historyOf } from './recovery/history.ts';
import { whyBlocked } from './recovery/set-aside.ts';
import { ADMINS, type Bid } from './sharing/bids.ts';
import { withdrawJobs } from './sharing/recalls.ts';
import type { Survey } from './sharing/survey.ts';

interface IssuerOptions {
  readonly exposed: boolean;
  readonly leaseMs: number;
  readonly onIssue?: (job: Job) => void;
}

/** What an evaluation's window was last filled under. Until some of this changes, it would take nothing more. */
interface Filling {
  readonly revision: number;
  readonly shares: string;
  /** When a job that waits out a failure may go again. */
  readonly until: number;
}

/** What one transaction has leased, to be queued after it. */
interface Issue {
  readonly jobs: Job[];
  readonly reusable: Ticket[];
  readonly isCutShort: boolean;
  readonly isEmpty: boolean;
}

/** Fills evaluations' shares of the slots with jobs. */
export class Issuer {
  private fillings = new Map<string, Filling>();

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly options: IssuerOptions,
  ) {}

  keepOnly(surveys: readonly Survey[]): void {
    if (this.fillings.size <= surveys.length) return;
    const running = new Set(surveys.map(({ evaluation }) => evaluation.id));
    this.fillings = new Map([...this.fillings].filter(([id]) => running.has(id)));
  }

  /** Takes the evaluation's lock only if something may come of it. Says if there is room for `more`. */
  async fill(survey: Survey, sharesOf: (bid: Bid) => Share[]): Promise<'more' | undefined> {
    const { evaluation, bid, builds, wantsMore } = survey;
    const { id, kind, spec, revision } = evaluation;
    const shares = new Map(
      [bid, ...builds.map((build) => build.bid)].map((each) => [each, sharesOf(each)]),
    );
    const all = [...shares.values()].flat();
    const mayIssue = wantsMore && all.some(({ slots }) => slots > 0);
    // An endless evaluation finds in a refill that it has finished.
    if (!mayIssue && kind.schedule !== 'endless' && whyBlocked(evaluation) === undefined)
      return undefined;

    const startedAt = Date.now();
    const key = all.map(({ name, slots, alone }) => `${name} ${slots} ${alone}`).join();
    const last = this.fillings.get(id);
    // Which of members' bots count as slow changes as time passes, so an unchanged revision says nothing of that.
    const canSkip = !(bid.hostsMembers && kind.passesSlowBots);
    if (canSkip && last?.revision === revision && last.shares === key && startedAt < last.until)
      return undefined;

    const outcome = await this.store.withEvaluation(id, async (store, row) => {
      const locked = { ...evaluation, ...row };
      const blocked = whyBlocked(locked);
      if (locked.status !== 'running' || blocked !== undefined) return { blocked };
      const isSurveyed = locked.revision === revision + 1;
      const leases = isSurveyed ? survey.leases : await store.leases.all(locked.number);
      const fitting = (each: Bid) => fitFor(shares.get(each) ?? [], spec);
      const issue = await this.lease(store, { ...survey, evaluation: locked }, leases, fitting);
      if (issue.isEmpty) await store.evaluations.keepRevision(locked);
      return { issue, isSurveyed };
    });
    if (outcome?.blocked !== undefined)
      await halt(this.store, this.queue, id, { status: 'failed', error: outcome.blocked });
    if (!outcome?.issue) return undefined;

    if (outcome.isSurveyed && !outcome.issue.isCutShort) {
      const resting = survey.leases.filter(
        ({ issued, deadline }) => !issued && deadline > startedAt,
      );
      const until = resting.reduce((first, { deadline }) => Math.min(first, deadline), Infinity);
      this.fillings.set(id, {
        revision: revision + Number(!outcome.issue.isEmpty),
        shares: key,
        until,
      });
    }
    await this.enqueue(id, outcome.issue);
    return outcome.issue.isCutShort ? 'more' : undefined;
  }

  /** Within a transaction on the evaluation. */
  private async lease(
    store: Store,
    { evaluation, bid, builds, ownChecks }: Survey,
    leases: readonly Lease[],
    sharesOf: (bid: Bid) => Share[],
  ): Promise<Issue> {
    const { exposed, leaseMs } = this.options;
    const windows = new Map<Bid, JobWindow>();
    const open = (each: Bid) => {
      const window = new JobWindow(store, evaluation, sharesOf(each));
      windows.set(each, window);
      return window;
    };
    const among = (known: readonly Lease[]) => (lease: Lease) =>
      known.some(({ id }) => id === lease.id);
    for (const build of builds)
      await open(build.bid).fillWithChecks(leases.filter(among(build.leases)));
    // Whose an endless evaluation's newest check is will be known at the next tick.
    const own =
      evaluation.kind.schedule === 'endless'
        ? leases.filter((lease) => lease.kind === 'batch' || among(ownChecks)(lease))
        : leases;
    await open(bid).fill(own, bid.hostsMembers);

    const [jobs, reusable, changed]: [Job[], Ticket[], Lease[]] = [[], [], []];
    const issuedAt = Date.now();
    for (const [{ owner }, { orders, leftovers }] of windows) {
      changed.push(...leftovers);
      for (const { lease, share, pairing, reuse } of orders) {
        const [lane, { extraMs }] = [share.name, historyOf(lease)];
        const deadline = issuedAt + leaseMs + extraMs;
        const issued = {
          ...lease,
          lane,
          attempt: lease.attempt + 1,
          issued: 1,
          issuedAt,
          deadline,
        };
        changed.push(issued);
        const envelope = {
          ticket: ticketOf(evaluation, issued),
          lane,
          exposed,
          ...(owner !== ADMINS && { slots: Math.min(evaluation.width, share.widest) }),
          ...(extraMs > 0 && { limitMs: limitMsOf(extraMs) }),
        };
        if (reuse) reusable.push(envelope.ticket);
        else jobs.push(await loadJob(store, evaluation, issued, envelope, pairing));
      }
    }
    await store.leases.save(changed);
    const isCutShort = [...windows.values()].some((each) => each.isCutShort);
    return { jobs, reusable, isCutShort, isEmpty: changed.length === 0 };
  }

  /** If this fails, the leases run out and are issued again. */
  private async enqueue(id: string, { jobs, reusable }: Issue): Promise<void> {
    const { store, queue } = this;
    if (jobs.length > 0) await queue.addJobs(jobs);
    for (const ticket of reusable)
      await queue.addReport({ kind: 'reusable', ticket, worker: 'scheduler' });
    for (const job of jobs) this.options.onIssue?.(job);
    // Whoever cancels just as jobs are queued would leave them there, on nobody's account.
    if (jobs.length > 0 && !(await store.evaluations.isRunning(id)))
      await withdrawJobs(queue, jobs);
  }
}
