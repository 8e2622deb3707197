import type { Claim, Job, Logger, Report, Signal, Ticket, WorkerInfo } from '@ludus/contracts';
import {
  REPORTS_AT_ONCE,
  jobId,
  type Consumer,
  type Depths,
  type Queue,
  type Trace,
} from './queue.ts';
import { InProcessThroughput } from './throughput.ts';

interface Taker<Item> {
  readonly handle: (item: Item) => Promise<void>;
  readonly concurrency: number;
  readonly working: Set<Promise<void>>;
}

/** First in, first out. */
class Lane<Item extends { ticket: Ticket }> {
  readonly waiting = new Map<string, Item>();
  readonly active = new Set<string>();
  private readonly takers = new Set<Taker<Item>>();

  constructor(private readonly logger: Logger) {}

  holds(id: string): boolean {
    return this.waiting.has(id) || this.active.has(id);
  }

  add(item: Item): void {
    const id = jobId(item.ticket);
    if (!this.holds(id)) this.waiting.set(id, item);
    this.handOut();
  }

  consume(concurrency: number, handle: Taker<Item>['handle']): Consumer {
    const taker: Taker<Item> = { handle, concurrency, working: new Set() };
    this.takers.add(taker);
    this.handOut();
    return {
      close: async () => {
        this.takers.delete(taker);
        await Promise.all(taker.working);
      },
    };
  }

  private handOut(): void {
    for (const [id, item] of this.waiting) {
      const taker = [...this.takers].find((each) => each.working.size < each.concurrency);
      if (!taker) return;
      // They take turns, as on Redis, or a broken one would get the same job every time.
      this.takers.delete(taker);
      this.takers.add(taker);
      this.waiting.delete(id);
      this.active.add(id);
      const work = Promise.resolve(item)
        .then(taker.handle)
        .catch((err: unknown) => {
          this.logger.error({ err, job: id }, 'a job failed');
        })
        .finally(() => {
          this.active.delete(id);
          taker.working.delete(work);
          this.handOut();
        });
      taker.working.add(work);
    }
  }
}

export class InProcessQueue implements Queue {
  readonly throughput = new InProcessThroughput();
  private readonly jobLanes = new Map<string, Lane<Job>>();
  private readonly reports: Lane<Report>;
  private readonly listeners = new Set<(signal: Signal) => void>();
  private readonly changeListeners = new Set<() => void>();
  private readonly present = new Map<string, WorkerInfo>();
  private readonly held = new Map<string, readonly Ticket[]>();
  private readonly claims = new Map<string, Claim>();

  constructor(private readonly logger: Logger) {
    this.reports = new Lane(logger);
  }

  addJobs(jobs: readonly Job[]): Promise<void> {
    for (const job of jobs) this.lane(job.lane).add(job);
    return Promise.resolve();
  }

  removeJobs(name: string, tickets: readonly Ticket[]): Promise<void> {
    for (const ticket of tickets) this.lane(name).waiting.delete(jobId(ticket));
    return Promise.resolve();
  }

  trace(name: string, tickets: readonly Ticket[]): Promise<Trace[]> {
    const { waiting, active } = this.lane(name);
    const traceOf = (id: string): Trace => {
      const ofJob = waiting.has(id) ? 'waiting' : active.has(id) ? 'active' : 'gone';
      return { state: this.reports.holds(id) ? 'reported' : ofJob, claim: this.claims.get(id) };
    };
    return Promise.resolve(tickets.map(jobId).map(traceOf));
  }

  claim(ticket: Ticket, claim: Claim | undefined): Promise<void> {
    if (claim) this.claims.set(jobId(ticket), { ...claim });
    else this.claims.delete(jobId(ticket));
    return Promise.resolve();
  }

  consumeJobs(name: string, concurrency: number, handle: (job: Job) => Promise<void>): Consumer {
    return this.lane(name).consume(concurrency, handle);
  }

  addReport(report: Report): Promise<void> {
    this.reports.add(report);
    return Promise.resolve();
  }

  consumeReports(handle: (report: Report) => Promise<void>): Consumer {
    return this.reports.consume(REPORTS_AT_ONCE, handle);
  }

  signal(signal: Signal): Promise<void> {
    for (const listener of this.listeners) listener(signal);
    return Promise.resolve();
  }

  onSignal(listener: (signal: Signal) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  tellOfChange(): Promise<void> {
    for (const listener of this.changeListeners) listener();
    return Promise.resolve();
  }

  onChange(listener: () => void): () => void {
    this.changeListeners.add(listener);
    return () => this.changeListeners.delete(listener);
  }

  announce(worker: WorkerInfo, held: readonly Ticket[] = []): Promise<void> {
    this.held.set(worker.name, held);
    this.present.set(worker.name, worker);
    return Promise.resolve();
  }

  withdraw(workerName: string): Promise<void> {
    this.present.delete(workerName);
    this.held.delete(workerName);
    return Promise.resolve();
  }

  workers(): Promise<WorkerInfo[]> {
    return Promise.resolve([...this.present.values()]);
  }

  heldJobs(): Promise<Ticket[]> {
    return Promise.resolve([...this.held.values()].flat());
  }

  depths(): Promise<Depths> {
    const lanes = [...this.jobLanes.values()];
    return Promise.resolve({
      waitingJobs: lanes.reduce((sum, lane) => sum + lane.waiting.size, 0),
      activeJobs: lanes.reduce((sum, lane) => sum + lane.active.size, 0),
      reports: this.reports.waiting.size + this.reports.active.size,
    });
  }

  close(): Promise<void> {
    this.listeners.clear();
    return Promise.resolve();
  }

  private lane(name: string): Lane<Job> {
    const lane = this.jobLanes.get(name) ?? new Lane<Job>(this.logger);
    this.jobLanes.set(name, lane);
    return lane;
  }
}
