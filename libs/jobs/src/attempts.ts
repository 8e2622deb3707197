import {
  coresOf,
  failureCodeOf,
  messageOf,
  type Claim,
  type Job,
  type Report,
  type Ticket,
} from '@ludus/contracts';
import { jobId, type Queue } from '@ludus/queue';
import { slotsThatFit, type TakeCores } from '@ludus/runners';
import { setTimeout as sleep } from 'node:timers/promises';
import { Claims } from './claims.ts';
import { Semaphore, type Entry } from './semaphore.ts';

const BACKOFF_MS = { first: 250, most: 5000 };
const TAKEN_OVER = new Error('the job was taken over');

type Body<Each = Report> = Each extends Report ? Omit<Each, 'ticket' | 'worker'> : never;
export type Work = (
  job: Job,
  signal: AbortSignal,
  onMove: () => void,
  takeCores: TakeCores,
) => Promise<Body>;

/** What is stuck may not heed its signal either. */
function orAbort<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/**
 * A slot for each core of a bot. Where the wall clock counts, as under a `command` referee or for a bot that `watches`
 * it, each is a whole core's share of the worker's slots.
 */
export function slotsFor(job: Job, slots: number, cores: number, watches = false): number {
  if (job.alone) return Infinity;
  if (job.kind === 'check' && !job.trial) return job.slots ?? 1;
  const byClock = watches || job.conditions.referee?.protocol === 'command';
  const each = byClock ? Math.ceil(slots / cores) : 1;
  return Math.max(job.slots ?? 1, each * coresOf(job.conditions, job.bots));
}

/** One worker's attempts at jobs, from the taking of each to its report. */
export class Attempts {
  readonly claims: Claims;
  private readonly underWay = new Map<AbortController, Ticket>();
  private readonly semaphore: Semaphore;
  private readonly leaving = new AbortController();
  private readonly cores = slotsThatFit('1');
  private failuresInARow = 0;

  constructor(
    private readonly queue: Queue,
    private readonly worker: string,
    private readonly slots: number,
    private readonly work: Work,
    private readonly onReport?: (report: Report) => void,
  ) {
    this.claims = new Claims(queue, worker);
    this.semaphore = new Semaphore(slots);
  }

  get tickets(): Ticket[] {
    return [...this.underWay.values()];
  }

  async make(job: Job): Promise<void> {
    const stop = new AbortController();
    const entry = this.semaphore.enter(slotsFor(job, this.slots, this.cores));
    let body: Body | undefined;
    let isReported = false;
    this.underWay.set(stop, job.ticket);
    try {
      body = await this.play(job, entry, stop.signal).finally(() => this.underWay.delete(stop));
      // With no report, the lease goes out again if it is still wanted.
      const report = body && { ticket: job.ticket, worker: this.worker, ...body };
      if (report) {
        this.onReport?.(report);
        await this.queue.addReport(report);
        isReported = true;
      }
    } finally {
      entry.leave();
      const released = this.claims.release(job.ticket);
      // A claim that outlasts its job is taken for a death, unless there is a report.
      if (!isReported) await released;
    }
    if (body?.kind === 'failed' || stop.signal.reason === TAKEN_OVER) await this.backOff();
    else if (body) this.failuresInARow = 0;
  }

  abandon(which: (ticket: Ticket) => boolean): void {
    for (const [stop, ticket] of this.underWay) if (which(ticket)) stop.abort();
  }

  /** Frees the slot of an attempt that the scheduler has given up on. */
  giveUp(lost: Ticket): void {
    for (const [stop, ticket] of this.underWay)
      if (jobId(ticket) === jobId(lost)) stop.abort(TAKEN_OVER);
  }

  /** Ends every backoff, now and later. */
  hurry(): void {
    this.leaving.abort();
  }

  private async play(job: Job, entry: Entry, signal: AbortSignal) {
    const { claims } = this;
    const control = controlOf(job);
    let stage: Claim['stage'] = 'waiting';
    const waitFor = (turn: Promise<unknown>) =>
      claims.begin(job, 'waiting').then(() => orAbort(turn, signal));
    // Only the bots' files show whether they watch the clock.
    const takeCores = async () => {
      const turn = entry.widen(slotsFor(job, this.slots, this.cores, true));
      if (turn) await waitFor(turn).then(() => claims.begin(job, stage));
    };
    const run = async (next: Claim['stage'], what: Job) => {
      await claims.begin(job, (stage = next));
      signal.throwIfAborted();
      return orAbort(
        this.work(what, signal, () => claims.advance(job.ticket), takeCores),
        signal,
      );
    };
    try {
      if (entry.turn) await waitFor(entry.turn);
      if (!control) return await run('play', job);
      await run('control', control);
      this.failuresInARow = 0;
      return await run('proven', job);
    } catch (error) {
      return signal.aborted
        ? undefined
        : ({ kind: 'failed', error: messageOf(error), code: failureCodeOf(error), stage } as const);
    }
  }

  /** A broken worker fails quickly, and would take most of the jobs from the sound ones. */
  private async backOff(): Promise<void> {
    const backoffMs = Math.min(BACKOFF_MS.first * 2 ** this.failuresInARow++, BACKOFF_MS.most);
    const workers = await this.queue.workers().catch(() => []);
    if (workers.some(({ name }) => name !== this.worker))
      await sleep(backoffMs, undefined, { signal: this.leaving.signal }).catch(() => undefined);
  }
}

/** The job that plays the control, if there is one. Each kind has a line of its own so that the types agree. */
function controlOf(job: Job): Job | undefined {
  if (job.kind === 'batch') return job.control && { ...job, ...job.control };
  return job.kind === 'listed' ? job.control && { ...job, ...job.control } : undefined;
}
