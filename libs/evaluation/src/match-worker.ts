import {
  OWN_GAMES,
  messageOf,
  nameOfRules,
  type Capability,
  type Job,
  type Logger,
  type Report,
} from '@ludus/contracts';
import { GAMES } from '@ludus/games';
import { PRESENCE_MS, laneOfWorker, type Queue } from '@ludus/queue';
import { type Arena } from '@ludus/runners';
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { carryOut } from './job-work.ts';
import { Pump } from './pump.ts';

/** The rules that this build has. */
export const OUR_GAMES: readonly string[] = [
  ...GAMES.map(({ rules: { name, rulesVersion } }) => nameOfRules({ game: name, rulesVersion })),
  OWN_GAMES,
];

export interface MatchWorkerOptions {
  readonly slots: number;
  /** What it announces that it can run; only isolates by default. */
  readonly capabilities?: readonly Capability[];
  readonly logger: Logger;
  readonly onReport?: (report: Report) => void;
}

/** Turns jobs into reports. The matches run in the arena's own processes, off this event loop. */
export class MatchWorker {
  /** With a random part, since containers on one host's network share a name and a process id. */
  readonly name = `${hostname()}-${randomBytes(3).toString('hex')}`;
  /** The only lane to take its jobs from. */
  readonly lane: string;
  private readonly underWay = new Map<AbortController, string>();
  private readonly presence: Pump;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly arena: Arena,
    private readonly queue: Queue,
    private readonly options: MatchWorkerOptions,
  ) {
    const runners = [...(options.capabilities ?? ['isolate'])];
    const info = { name: this.name, slots: options.slots, runners, games: [...OUR_GAMES] };
    this.lane = laneOfWorker(info);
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
        ...(await carryOut(this.arena, job, stop.signal, this.options.slots)),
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
    await this.leave();
  }

  /** No more jobs are sent its way. Those under way carry on. */
  async leave(): Promise<void> {
    await this.presence.stop();
    // If Redis is away, the entry expires by itself.
    await this.queue.withdraw(this.name).catch(() => undefined);
  }
}
