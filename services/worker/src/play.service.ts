import { ServiceError, messageOf, type Capability } from '@ludus/contracts';
import { BuildSweeper, MatchWorker } from '@ludus/jobs';
import type { Queue } from '@ludus/queue';
import { Arena, type ReadPackage, type FindErased, type SandboxSettings } from '@ludus/runners';
import { measuring, type Probes, type ServiceLogger } from '@ludus/telemetry';
import { countPlay, type WorkerMetrics } from './worker.metrics.ts';

/** Whoever starts the service owns these, and closes them after it. */
export interface WorkerSetup {
  readonly queue: Queue;
  /** Without it, the queue is this process's own. */
  readonly redisUrl: string | undefined;
  readonly readPackage: ReadPackage;
  readonly findErased: FindErased;
  readonly slots: number;
  readonly sandbox?: SandboxSettings;
  /** Its bots may be strangers': they arrive through a server that has tokens. */
  readonly exposed?: boolean;
  /** How long batches under way may take to finish, once the worker is told to stop. */
  readonly graceMs: number;
  readonly probes: Probes;
  readonly logger: ServiceLogger;
}

function openArena({ readPackage, sandbox, logger }: WorkerSetup, metrics: WorkerMetrics): Arena {
  return new Arena({
    ...(sandbox && { sandbox }),
    // Even a refusal is this worker's failure, and no fault of the bot or of whoever submitted it.
    readPackage: (hash, range) =>
      readPackage(hash, range).catch((error: unknown) => {
        throw new ServiceError(`a worker cannot fetch a bot: ${messageOf(error)}`);
      }),
    onNotice: (message) => {
      logger.info({}, message);
    },
    onBuild: (language, ms) => metrics.buildSeconds.observe({ language }, ms / 1000),
    onPlayed: (...batch) => metrics.timeMatches(...batch),
    onDoubt: (reason) => {
      metrics.repeats.inc();
      logger.debug({ reason }, 'playing a match again in a fresh host');
    },
  });
}

/** Plays the jobs that either consumer takes. */
export class PlayService {
  readonly worker: MatchWorker;
  private readonly sweeper: BuildSweeper;
  private stopTaking: (() => Promise<void>) | undefined;

  private constructor(
    private readonly setup: WorkerSetup,
    metrics: WorkerMetrics,
    private readonly arena: Arena,
    capabilities: readonly Capability[],
  ) {
    const { queue, slots, probes, logger } = setup;
    this.sweeper = new BuildSweeper(arena, queue, setup.findErased, { logger });
    this.worker = new MatchWorker(arena, queue, {
      slots,
      logger,
      capabilities,
      onDismissed: () => void this.dismiss(),
      onReport: (report) => {
        metrics.countReport(report);
        if (report.kind === 'failed')
          logger.error(
            { ...report.ticket, error: report.error },
            'a job failed, and goes back to the coordinator',
          );
      },
    });
    const measure = measuring(probes.registry, () => Promise.resolve(this.worker.busySlots));
    measure('ludus_worker_slots', 'Matches that this worker can play at a time', () => slots);
    measure(
      'ludus_worker_slots_busy',
      'Slots that have a job which is not yet reported on',
      (busy) => busy,
    );
    logger.info(
      { worker: this.worker.name, slots, runs: capabilities, lane: this.worker.lane },
      'taking jobs',
    );
  }

  /** Finds out what this machine can run, and refuses to start where isolates or the chosen sandbox cannot. */
  static async start(setup: WorkerSetup): Promise<PlayService> {
    const metrics = countPlay(setup.probes.registry);
    const arena = openArena(setup, metrics);
    try {
      const risk = await arena.admitIsolates(setup.exposed ?? false);
      if (risk) setup.logger.warn({}, risk);
      const capabilities = await arena.capabilities();
      for (const { name, works, detail } of await arena.sandboxes.report())
        if (!works) setup.logger.info({ sandbox: name, reason: detail }, 'a sandbox is left out');
      return new PlayService(setup, metrics, arena, capabilities);
    } catch (error) {
      await arena.close();
      throw error;
    }
  }

  /** The consumer says how to make it take no more jobs. */
  onDismissal(stopTaking: () => Promise<void>): void {
    this.stopTaking = stopTaking;
  }

  /** The process stays, since one that is restarted by itself would carry on under a new name. */
  private async dismiss(): Promise<void> {
    const { stopTaking } = this;
    if (!stopTaking) return;
    this.stopTaking = undefined;
    this.setup.logger.error(
      { worker: this.worker.name },
      "this worker's results were voided, and it takes no more jobs; mend it, then restart it",
    );
    const stopping = Promise.allSettled([stopTaking(), this.worker.leave()]);
    this.worker.abandon();
    await stopping;
  }

  /** `stopTaking` resolves when the jobs under way have ended. Those that outlast the grace go to another worker. */
  async drain(stopTaking: () => Promise<void>): Promise<void> {
    const { graceMs, logger } = this.setup;
    logger.info({ jobs: this.worker.busySlots }, 'finishing the jobs under way');
    const grace = setTimeout(() => {
      logger.warn(
        { jobs: this.worker.busySlots },
        'out of time: leaving the jobs under way to other workers',
      );
      this.worker.abandon();
    }, graceMs);
    await Promise.all([stopTaking(), this.worker.leave()]);
    clearTimeout(grace);
    await Promise.all([this.worker.stop(), this.sweeper.stop()]);
    await this.arena.close();
  }
}
