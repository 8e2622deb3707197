import { RUNNERS, messageOf, type Job, type Logger, type Report } from '@ludus/contracts';
import { PRESENCE_MS, type Queue } from '@ludus/queue';
import { type Arena } from '@ludus/runners';
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { carryOut } from './job-work.ts';
import { Pump } from './pump.ts';

export interface MatchWorkerOptions {
  readonly slots: number;
  readonly logger: Logger;
  readonly onReport?: (report: Report) => void;
}

/** Turns jobs into reports. The matches run in the arena's own processes, off this event loop. */
export class MatchWorker {
  /** With a random part, since containers on one host's network share a name and a process id. */
  readonly name = `${hostname()}-${randomBytes(3).toString('hex')}`;
  private readonly underWay = new Map<AbortController, string>();
  private readonly presence: Pump;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly arena: Arena,
    private readonly queue: Queue,
    private readonly options: MatchWorkerOptions,
  ) {
    const info = { name: this.name, slots: options.slots, runners: [...RUNNERS] };
    this.presence = new Pump('announcing this worker', PRESENCE_MS / 5, options.logger, () =>
      queue.announce(info),
    );
    this.unsubscribe = queue.onSignal((signal) => {
      if (signal.kind === 'cancelled') this.abandon(signal.evaluation);
    });
  }

  get busySlots(): number {
    return this.underWay.size;
  }

  async handle(job: Job): Promise<void> {
    const stop = new AbortController();
    const sender = { ticket: job.ticket, worker: this.name };
    let report: Report;
    this.underWay.set(stop, job.ticket.evaluation);
    try {
      await this.arena.admitIsolates(job.exposed);
      report = {
        ...sender,
        ...(await carryOut(this.arena, job, stop.signal)),
      };
    } catch (error) {
      // With no report, the lease goes out again if it is still wanted.
      if (stop.signal.aborted) return;
      report = { ...sender, kind: 'failed', error: messageOf(error) };
    } finally {
      this.underWay.delete(stop);
    }
    this.options.onReport?.(report);
    await this.queue.addReport(report);
  }

  /** Drops the jobs under way: those of one evaluation, or all. */
  abandon(evaluation?: string): void {
    for (const [stop, id] of this.underWay)
      if (evaluation === undefined || id === evaluation) stop.abort();
  }

  async stop(): Promise<void> {
    this.abandon();
    this.unsubscribe();
    await this.presence.stop();
    // If Redis is away, the entry expires by itself.
    await this.queue.withdraw(this.name).catch(() => undefined);
  }
}
