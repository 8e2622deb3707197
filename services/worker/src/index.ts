import { Job } from '@ludus/contracts';
import {
  JOB_CONSUMER_OPTIONS,
  SHARED_PREFIX,
  consumerConnection,
  jobQueueName,
} from '@ludus/queue';
import { frameworkLogger } from '@ludus/telemetry';
import { BullModule, InjectQueue, OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import {
  Module,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Job as BullJob, Queue as BullQueue } from 'bullmq';
import { PlayService, type WorkerSetup } from './play.service.ts';

/** Takes a lane's jobs from Redis. Made here, since a decorator needs the name that start-up finds. */
function laneProcessor(queueName: string, player: PlayService, setup: WorkerSetup): Type {
  const { queue, slots, logger } = setup;

  @Processor(queueName, { ...JOB_CONSUMER_OPTIONS, concurrency: slots, autorun: false })
  class LaneProcessor extends WorkerHost implements OnApplicationBootstrap, OnModuleDestroy {
    constructor(@InjectQueue(queueName) bullQueue: BullQueue) {
      super();
      bullQueue.on('error', (error) => this.onError(error));
    }

    onApplicationBootstrap(): void {
      player.onDismissal(() => this.worker.close());
      this.worker.run().catch((err: unknown) => {
        logger.error({ err }, 'this worker has stopped taking jobs; restart it');
      });
    }

    process(job: BullJob): Promise<void> {
      return player.worker.handle(Job.parse(job.data));
    }

    /** Repeats at every attempt to reconnect. The failed announcement reports an outage once. */
    @OnWorkerEvent('error')
    onError(err: Error): void {
      logger.debug({ err }, 'BullMQ reported an error');
    }

    @OnWorkerEvent('failed')
    onFailed(job: BullJob | undefined, err: Error): void {
      logger.warn({ err, job: job?.id }, 'a job was lost, and the coordinator will issue it again');
    }

    async onModuleDestroy(): Promise<void> {
      // A graceful close needs Redis, and would wait for it for ever.
      const redisAway = await queue.workers().then(
        () => false,
        () => true,
      );
      await player.drain(() => this.worker.close(redisAway));
    }
  }
  return LaneProcessor;
}

@Module({})
class WorkerModule {}

export async function startWorker(setup: WorkerSetup): Promise<{ close(): Promise<void> }> {
  const { queue, redisUrl, slots, logger } = setup;
  // Before the module, whose queue is named after what the player can run.
  const player = await PlayService.start(setup);
  const { lane } = player.worker;
  if (redisUrl === undefined) {
    const consumer = queue.consumeJobs(lane, slots, (job) => player.worker.handle(job));
    player.onDismissal(() => consumer.close());
    return { close: () => player.drain(() => consumer.close()) };
  }
  const name = jobQueueName(lane);
  const connection = consumerConnection(redisUrl);
  const imports = [
    BullModule.registerQueue({ name, connection, prefix: SHARED_PREFIX, skipMetasUpdate: true }),
  ];
  return NestFactory.createApplicationContext(
    { module: WorkerModule, imports, providers: [laneProcessor(name, player, setup)] },
    { logger: frameworkLogger(logger), abortOnError: false },
  );
}
