import { SHARED_PREFIX, consumerConnection, jobQueueName } from '@ludus/queue';
import { frameworkLogger } from '@ludus/telemetry';
import { BullModule } from '@nestjs/bullmq';
import { Module, type DynamicModule, type INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { InProcessConsumer } from './in-process.consumer.ts';
import { laneProcessor } from './lane.processor.ts';
import { PlayService } from './play.service.ts';
import { SETUP, type WorkerSetup } from './setup.ts';

@Module({})
class WorkerModule {
  static register(setup: WorkerSetup, player: PlayService): DynamicModule {
    const given = [
      { provide: SETUP, useValue: setup },
      { provide: PlayService, useValue: player },
    ];
    if (setup.redisUrl === undefined)
      return { module: WorkerModule, providers: [...given, InProcessConsumer] };
    const name = jobQueueName(player.lane);
    const connection = consumerConnection(setup.redisUrl);
    return {
      module: WorkerModule,
      imports: [
        BullModule.registerQueue({
          name,
          connection,
          prefix: SHARED_PREFIX,
          skipMetasUpdate: true,
        }),
      ],
      providers: [...given, laneProcessor(name, setup.slots)],
    };
  }
}

export async function startWorker(setup: WorkerSetup): Promise<INestApplicationContext> {
  // Before the module, whose queue is named after what the player can run.
  const player = await PlayService.start(setup);
  return NestFactory.createApplicationContext(WorkerModule.register(setup, player), {
    logger: frameworkLogger(setup.logger),
    abortOnError: false,
  });
}
