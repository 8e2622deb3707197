import {
  JOB_FORMAT,
  OWN_GAMES,
  describeJobFormats,
  nameOfRules,
  type Abilities,
  type Capability,
  type Job,
  type Logger,
  type Report,
  type Ticket,
} from '@ludus/contracts';
import { BUNDLED_GAMES } from '@ludus/games';
import { dialectsOf } from '@ludus/match';
import { PRESENCE_MS, PeriodicTask, jobId, laneOf, type Queue } from '@ludus/queue';
import { Starved, type Arena } from '@ludus/runners';
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { Attempts, type Work } from './attempts.ts';
import { carryOut } from './play.ts';

const STARVED_IN_A_ROW = 6;

/** What a worker of this build announces, beside its name and its slots. */
export function abilitiesOf(runners: readonly Capability[]): Abilities {
  const bundled = BUNDLED_GAMES.flatMap(({ rules: { name, rulesVersion, options } }) =>
    [null, ...dialectsOf(options).slice(1)].map((dialect) =>
      nameOfRules({ game: name, rulesVersion, options: { dialect } }),
    ),
  );
  return { runners: [...runners], games: [...bundled, OWN_GAMES], jobFormat: JOB_FORMAT };
}

export interface MatchWorkerOptions {
  readonly slots: number;
  /** What it announces that it can run; only isolates by default. */
  readonly capabilities?: readonly Capability[];
  readonly logger: Logger;
  readonly heartbeatMs?: number;
  readonly onReport?: (report: Report) => void;
  /** Its results have been voided, and no more will be stored. It should be given no more jobs. */
  readonly onDismissed?: () => void;
}

/** Turns jobs into reports. The matches run in the arena's own processes, off this event loop. */
export class MatchWorker {
  /** With a random part, since containers on one host's network share a name and a process id. */
  readonly name = `${hostname()}-${randomBytes(3).toString('hex')}`;
  /** The only lane to take its jobs from. */
  readonly lane: string;
  private readonly attempts: Attempts;
  private readonly presence: PeriodicTask;
  private readonly progress: PeriodicTask;
  private readonly unsubscribe: () => void;
  /** The latest first, since matches were last played to their end. */
  private starved: Starved[] = [];

  constructor(
    arena: Arena,
    private readonly queue: Queue,
    options: MatchWorkerOptions,
  ) {
    const abilities = abilitiesOf(options.capabilities ?? ['isolate']);
    const info = { name: this.name, slots: options.slots, ...abilities };
    this.lane = laneOf(info);
    const work: Work = async (job, signal, onMove, takeCores) => {
      await arena.admitIsolates(job.exposed);
      try {
        const body = await carryOut(
          arena,
          job,
          signal,
          job.slots ?? options.slots,
          onMove,
          takeCores,
        );
        if (body.kind === 'played') this.starved = [];
        return body;
      } catch (error) {
        if (error instanceof Starved)
          this.starved = [error, ...this.starved].slice(0, STARVED_IN_A_ROW);
        throw error;
      }
    };
    this.attempts = new Attempts(queue, this.name, options.slots, work, options.onReport);
    const every = (name: string, task: () => Promise<void>) =>
      new PeriodicTask(name, options.heartbeatMs ?? PRESENCE_MS / 5, options.logger, task);
    let before = new Set<Ticket>();
    this.presence = every('announcing this worker', () => {
      const { tickets } = this.attempts;
      // A quick job is over before anyone could ask for it to be dropped.
      const lasting = tickets.filter((ticket) => before.has(ticket));
      before = new Set(tickets);
      return queue.announce({ ...info, busy: tickets.length }, lasting);
    });
    this.progress = every('telling of progress', () => this.attempts.claims.flush());
    let wantedFormat = JOB_FORMAT;
    this.unsubscribe = queue.onSignal((signal) => {
      if (signal.kind === 'job-format' && ![JOB_FORMAT, wantedFormat].includes(signal.wanted)) {
        wantedFormat = signal.wanted;
        const why = describeJobFormats(JOB_FORMAT, wantedFormat);
        options.logger.error(
          { worker: this.name },
          `this worker is sent no jobs, as it has ${why}`,
        );
      }
      if (signal.kind === 'cancelled') this.abandon(signal.evaluation);
      if (signal.kind === 'withdrawn') this.drop(signal.tickets);
      if (signal.kind === 'taken-over') this.attempts.giveUp(signal.ticket);
      if (signal.kind === 'dismissed' && signal.worker === this.name) options.onDismissed?.();
    });
  }

  get busySlots(): number {
    return this.attempts.tickets.length;
  }

  /** Set while the machine has long been too busy for all that was to be played. */
  get starvation(): Error | undefined {
    return this.starved.length === STARVED_IN_A_ROW ? this.starved[0] : undefined;
  }

  handle(job: Job): Promise<void> {
    return this.attempts.make(job);
  }

  /** Drops the jobs under way: those of one evaluation, or all. */
  abandon(evaluation?: string): void {
    this.attempts.abandon(
      (ticket) =>
        evaluation === undefined || (ticket.kind === 'lease' && ticket.evaluation === evaluation),
    );
  }

  async stop(): Promise<void> {
    this.abandon();
    this.unsubscribe();
    await Promise.all([this.leave(), this.progress.stop()]);
  }

  /** No more jobs are sent its way. Those under way carry on. */
  async leave(): Promise<void> {
    this.attempts.hurry();
    await this.presence.stop();
    // If Redis is away, the entry expires by itself.
    await this.queue.withdraw(this.name).catch(() => undefined);
  }

  private drop(tickets: readonly Ticket[]): void {
    const ids = new Set(tickets.map(jobId));
    this.attempts.abandon((ticket) => ids.has(jobId(ticket)));
  }
}
