import { createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { AllowedHosts } from '@ludus/programs';
import { Module, type DynamicModule } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AccessController } from './access/access.controller.ts';
import { AccessGuard } from './http/route.ts';
import { BotFilesController } from './bots/bot-files.controller.ts';
import { BotRecordsController } from './bots/bot-records.controller.ts';
import { BotsController } from './bots/bots.controller.ts';
import { ErasedPackagesController } from './bots/erased-packages.controller.ts';
import { UploadsService } from './bots/uploads.service.ts';
import { ClusterController } from './cluster/cluster.controller.ts';
import { CoordinatorMetrics } from './cluster/coordinator.metrics.ts';
import { HealingMetrics } from './cluster/healing.metrics.ts';
import { ProbesController } from './cluster/probes.controller.ts';
import { SchedulerService } from './cluster/scheduler.service.ts';
import { WorkersController } from './cluster/workers.controller.ts';
import { EvaluationsController } from './evaluations/evaluations.controller.ts';
import { EventStreams } from './evaluations/event-stream.ts';
import { GamesController } from './games/games.controller.ts';
import { ProblemFilter } from './http/problem.filter.ts';
import { TurnsInterceptor } from './http/turns.interceptor.ts';
import { LaddersController } from './ladders/ladders.controller.ts';
import { MatchesController } from './matches/matches.controller.ts';
import { RepeatsController } from './matches/repeats.controller.ts';
import { API, SETUP, type CoordinatorSetup } from './setup.ts';

@Module({
  controllers: [
    AccessController,
    GamesController,
    BotsController,
    BotFilesController,
    BotRecordsController,
    ErasedPackagesController,
    EvaluationsController,
    LaddersController,
    MatchesController,
    RepeatsController,
    ClusterController,
    WorkersController,
    ProbesController,
  ],
  providers: [
    CoordinatorMetrics,
    HealingMetrics,
    SchedulerService,
    UploadsService,
    EventStreams,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_INTERCEPTOR, useClass: TurnsInterceptor },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
})
export class CoordinatorModule {
  static register(setup: CoordinatorSetup): DynamicModule {
    return {
      module: CoordinatorModule,
      providers: [
        { provide: SETUP, useValue: setup },
        {
          provide: API,
          useValue: createStoredApi(
            createContext(setup.store, setup.queue, setup.quotas, {
              urlHosts: setup.urlHosts ?? AllowedHosts.NONE,
            }),
          ),
        },
      ],
    };
  }
}
