import { ServiceError, messageOf, type Job } from '@ludus/contracts';
import { MatchWorker } from '@ludus/evaluation';
import { Arena } from '@ludus/runners';
import { Inject, Injectable } from '@nestjs/common';
import { SETUP, type WorkerSetup } from './setup.ts';
import { WorkerMetrics } from './worker.metrics.ts';

/** Plays the jobs that either consumer takes. */
@Injectable()
export class PlayService {
  private readonly arena: Arena;
  private readonly worker: MatchWorker;

  constructor(
    @Inject(SETUP) private readonly setup: WorkerSetup,
    private readonly metrics: WorkerMetrics,
  ) {
    const { queue, slots, logger, readPackage } = setup;
    this.arena = new Arena({
      // Even a refusal is this worker's failure, and no fault of the bot or of whoever submitted it.
      readPackage: (hash) =>
        readPackage(hash).catch((error: unknown) => {
          throw new ServiceError(`a worker cannot fetch a bot: ${messageOf(error)}`);
        }),
      onDoubt: (reason) => {
        metrics.repeats.inc();
        logger.debug({ reason }, 'playing a match again in a fresh host');
      },
    });
    this.worker = new MatchWorker(this.arena, queue, {
      slots,
      logger,
      onReport: (report) => {
        metrics.countReport(report);
        if (report.kind === 'failed')
          logger.error(
            { ...report.ticket, error: report.error },
            'a job failed, and goes back to the coordinator',
          );
      },
    });
    logger.info({ worker: this.worker.name, slots }, 'taking jobs');
  }

  async play(job: Job): Promise<void> {
    this.metrics.busySlots.inc();
    try {
      await this.worker.handle(job);
    } finally {
      this.metrics.busySlots.dec();
    }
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
    await stopTaking();
    clearTimeout(grace);
    await this.worker.stop();
    await this.arena.close();
  }
}
