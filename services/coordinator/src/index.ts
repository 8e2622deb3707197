import { API_PREFIX, InputError, describeIssues, explainIssue } from '@ludus/contracts';
import { Callers } from '@ludus/ludus/access';
import { PROBE_PATHS, frameworkLogger } from '@ludus/telemetry';
import { Module, StandardSchemaValidationPipe, type INestApplication } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_INTERCEPTOR, NestFactory } from '@nestjs/core';
import type { Server } from 'node:http';
import { setFlagsFromString } from 'node:v8';
import * as z from 'zod';
import { AccessController } from './access/access.controller.ts';
import { BotFilesController } from './bots/bot-files.controller.ts';
import {
  BotRecordsController,
  BotsController,
  ErasedPackagesController,
} from './bots/bots.controller.ts';
import { UploadsService } from './bots/uploads.service.ts';
import {
  ClusterController,
  ProbesController,
  WorkersController,
} from './cluster/cluster.controller.ts';
import { CasesController } from './cases/cases.controller.ts';
import { startScheduler } from './cluster/scheduler.ts';
import { ClassUploadsService } from './evaluations/class-uploads.service.ts';
import { EvaluationsController } from './evaluations/evaluations.controller.ts';
import { EventStreams } from './evaluations/event-stream.ts';
import { JudgingsController } from './evaluations/judgings.controller.ts';
import { GamesController } from './games/games.controller.ts';
import { createHttpAdapter } from './http/adapter.ts';
import { drainable } from './http/connections.ts';
import { publishOpenApi } from './http/openapi.ts';
import { ProblemFilter } from './http/problem.ts';
import { AudienceGuard } from './http/route.ts';
import { TurnsInterceptor } from './http/turns.interceptor.ts';
import { LaddersController } from './ladders/ladders.controller.ts';
import { MatchesController, RepeatsController } from './matches/matches.controller.ts';
import { SETUP, type CoordinatorSetup } from './setup.ts';

/** Left to itself, V8 lets garbage pile up to three times what is in use before it collects. */
const HEAP_GROWTH_PERCENT = 50;

/** A controller's name is part of its routes' `operationId`s, which generated clients use. */
@Module({
  controllers: [
    AccessController,
    GamesController,
    CasesController,
    BotsController,
    BotFilesController,
    BotRecordsController,
    ErasedPackagesController,
    EvaluationsController,
    JudgingsController,
    LaddersController,
    MatchesController,
    RepeatsController,
    ClusterController,
    WorkersController,
    ProbesController,
  ],
  providers: [
    UploadsService,
    ClassUploadsService,
    EventStreams,
    { provide: APP_GUARD, useClass: AudienceGuard },
    { provide: APP_INTERCEPTOR, useClass: TurnsInterceptor },
    { provide: APP_FILTER, useClass: ProblemFilter },
  ],
})
class CoordinatorModule {}

/** On closing, it gives the requests under way `drainMs` to end. */
export async function startCoordinator(
  setup: CoordinatorSetup,
  drainMs: number,
): Promise<{ close(): Promise<void> }> {
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
  const callers = new Callers(setup, setup.access);
  const providers = [
    { provide: SETUP, useValue: setup },
    { provide: Callers, useValue: callers },
  ];
  const app = await NestFactory.create<INestApplication<Server>>(
    { module: CoordinatorModule, providers },
    createHttpAdapter(setup, callers),
    { logger: frameworkLogger(setup.logger), abortOnError: false, bodyParser: false },
  );
  app.setGlobalPrefix(API_PREFIX, { exclude: PROBE_PATHS });
  // The pipe cannot hand zod any options.
  z.config({ customError: explainIssue });
  app.useGlobalPipes(
    new StandardSchemaValidationPipe({
      exceptionFactory: (issues) => new InputError(describeIssues(issues)),
    }),
  );
  publishOpenApi(app, setup.version);
  const drain = drainable(app.getHttpServer());
  const scheduler = startScheduler(setup);
  const stop = () => scheduler.stop().then(() => app.close());
  try {
    await app.listen(setup.port, setup.host);
  } catch (error) {
    await stop();
    throw error;
  }
  setup.logger.info({ url: await app.getUrl() }, 'listening');
  return { close: () => drain(drainMs).then(stop) };
}
