import { SHARED_PREFIX, consumerConnection } from '@ludus/queue';
import { frameworkLogger } from '@ludus/telemetry';
import { BullModule } from '@nestjs/bullmq';
import { Module, type DynamicModule, type INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { InProcessConsumer } from './in-process.consumer.ts';
import { ISOLATE_QUEUE, IsolateProcessor } from './isolate.processor.ts';
import { PlayService } from './play.service.ts';
import { SETUP, type WorkerSetup } from './setup.ts';
import { WorkerMetrics } from './worker.metrics.ts';

@Module({ providers: [PlayService, WorkerMetrics] })
class WorkerModule {
  static register(setup: WorkerSetup): DynamicModule {
    const given = { provide: SETUP, useValue: setup };
    if (setup.redisUrl === undefined)
      return { module: WorkerModule, providers: [given, InProcessConsumer] };
    const connection = consumerConnection(setup.redisUrl);
    return {
      module: WorkerModule,
      imports: [
        BullModule.registerQueue({
          name: ISOLATE_QUEUE,
          connection,
          prefix: SHARED_PREFIX,
          skipMetasUpdate: true,
        }),
      ],
      providers: [given, IsolateProcessor],
    };
  }
}

export function startWorker(setup: WorkerSetup): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(WorkerModule.register(setup), {
    logger: frameworkLogger(setup.logger),
    abortOnError: false,
  });
}
