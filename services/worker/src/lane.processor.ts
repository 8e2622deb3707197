import { Job } from '@ludus/contracts';
import { JOB_CONSUMER_OPTIONS } from '@ludus/queue';
import { InjectQueue, OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import {
  Inject,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
  type Type,
} from '@nestjs/common';
import type { Job as BullJob, Queue as BullQueue } from 'bullmq';
import { PlayService } from './play.service.ts';
import { SETUP, type WorkerSetup } from './setup.ts';

/** Takes a lane's jobs from Redis. Made here, since a decorator needs the name that start-up finds. */
export function laneProcessor(queueName: string, concurrency: number): Type {
  @Processor(queueName, { ...JOB_CONSUMER_OPTIONS, concurrency, autorun: false })
  class LaneProcessor extends WorkerHost implements OnApplicationBootstrap, OnModuleDestroy {
    constructor(
      @Inject(SETUP) private readonly setup: WorkerSetup,
      @InjectQueue(queueName) bullQueue: BullQueue,
      private readonly player: PlayService,
    ) {
      super();
      bullQueue.on('error', (error) => {
        this.onError(error);
      });
    }

    onApplicationBootstrap(): void {
      this.player.onDismissal(() => this.worker.close());
      this.worker.run().catch((err: unknown) => {
        this.setup.logger.error({ err }, 'this worker has stopped taking jobs; restart it');
      });
    }

    process(job: BullJob): Promise<void> {
      return this.player.play(Job.parse(job.data));
    }

    /** Repeats at every attempt to reconnect. The failed announcement reports an outage once. */
    @OnWorkerEvent('error')
    onError(err: Error): void {
      this.setup.logger.debug({ err }, 'BullMQ reported an error');
    }

    @OnWorkerEvent('failed')
    onFailed(job: BullJob | undefined, err: Error): void {
      this.setup.logger.warn(
        { err, job: job?.id },
        'a job was lost, and the coordinator will issue it again',
      );
    }

    async onModuleDestroy(): Promise<void> {
      // A graceful close needs Redis, and would wait for it for ever.
      const redisAway = await this.setup.queue.workers().then(
        () => false,
        () => true,
      );
      await this.player.drain(() => this.worker.close(redisAway));
    }
  }
  return LaneProcessor;
}
