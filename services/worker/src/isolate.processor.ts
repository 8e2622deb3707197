import { Job } from '@ludus/contracts';
import { JOB_CONSUMER_OPTIONS, jobQueueName } from '@ludus/queue';
import { InjectQueue, OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import { Inject, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Job as BullJob, Queue as BullQueue } from 'bullmq';
import { PlayService } from './play.service.ts';
import { SETUP, type WorkerSetup } from './setup.ts';

export const ISOLATE_QUEUE = jobQueueName('isolate');

/** Takes isolate jobs from Redis. */
@Processor(ISOLATE_QUEUE, { ...JOB_CONSUMER_OPTIONS, autorun: false })
export class IsolateProcessor
  extends WorkerHost
  implements OnApplicationBootstrap, OnModuleDestroy
{
  constructor(
    @Inject(SETUP) private readonly setup: WorkerSetup,
    @InjectQueue(ISOLATE_QUEUE) bullQueue: BullQueue,
    private readonly player: PlayService,
  ) {
    super();
    bullQueue.on('error', (error) => {
      this.onError(error);
    });
  }

  onApplicationBootstrap(): void {
    // The decorator's options are fixed before the number of slots is known.
    this.worker.concurrency = this.setup.slots;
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
