import { Job } from '@ludus/contracts';
import {
  JOB_CONSUMER_OPTIONS,
  SHARED_PREFIX,
  consumerConnection,
  jobQueueName,
  type Consumer,
} from '@ludus/queue';
import { frameworkLogger } from '@ludus/telemetry';
import { BullModule, InjectQueue, OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import {
  Module,
  type DynamicModule,
  type INestApplicationContext,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Job as BullJob, Queue as BullQueue } from 'bullmq';
import { PlayService, type WorkerSetup } from './play.service.ts';

/** Takes the jobs of `ludus serve` when there is no Redis. */
class InProcessConsumer implements OnModuleDestroy {
  private readonly consumer: Consumer;

  constructor(private readonly player: PlayService) {
    const { queue, slots } = player.setup;
    this.consumer = queue.consumeJobs(player.lane, slots, (job) => player.play(job));
    player.onDismissal(() => this.consumer.close());
  }

  onModuleDestroy(): Promise<void> {
    return this.player.drain(() => this.consumer.close());
  }
}

/** Takes a lane's jobs from Redis. Made here, since a decorator needs the name that start-up finds. */
function laneProcessor(queueName: string, player: PlayService): Type {
  const { queue, slots, logger } = player.setup;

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
      return player.play(Job.parse(job.data));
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
class WorkerModule {
  static register(player: PlayService): DynamicModule {
    const { redisUrl } = player.setup;
    if (redisUrl === undefined) {
      const useFactory = () => new InProcessConsumer(player);
      return { module: WorkerModule, providers: [{ provide: InProcessConsumer, useFactory }] };
    }
    const name = jobQueueName(player.lane);
    const options = { name, prefix: SHARED_PREFIX, skipMetasUpdate: true };
    return {
      module: WorkerModule,
      imports: [BullModule.registerQueue({ ...options, connection: consumerConnection(redisUrl) })],
      providers: [laneProcessor(name, player)],
    };
  }
}

export async function startWorker(setup: WorkerSetup): Promise<INestApplicationContext> {
  // Before the module, whose queue is named after what the player can run.
  const player = await PlayService.start(setup);
  return NestFactory.createApplicationContext(WorkerModule.register(player), {
    logger: frameworkLogger(setup.logger),
    abortOnError: false,
  });
}
