import { frameworkLogger } from '@ludus/telemetry';
import { Module, type INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { LadderMetrics } from './ladder.metrics.ts';
import { ResultsMetrics } from './results.metrics.ts';
import { ResultsService } from './results.service.ts';
import { SETUP, type ResultsSetup } from './setup.ts';

@Module({ providers: [LadderMetrics, ResultsMetrics, ResultsService] })
class ResultsModule {}

export function startResults(setup: ResultsSetup): Promise<INestApplicationContext> {
  return NestFactory.createApplicationContext(
    { module: ResultsModule, providers: [{ provide: SETUP, useValue: setup }] },
    { logger: frameworkLogger(setup.logger), abortOnError: false },
  );
}
