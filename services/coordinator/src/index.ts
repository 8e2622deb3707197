import { API_PREFIX, InputError, describeIssues } from '@ludus/contracts';
import { PROBE_PATHS, frameworkLogger } from '@ludus/telemetry';
import { StandardSchemaValidationPipe, type INestApplication } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { CoordinatorModule } from './coordinator.module.ts';
import { createHttpAdapter } from './http/adapter.ts';
import { publishOpenApi } from './http/openapi.ts';
import type { CoordinatorSetup } from './setup.ts';

export async function startCoordinator(setup: CoordinatorSetup): Promise<INestApplication> {
  const app = await NestFactory.create(
    CoordinatorModule.register(setup),
    createHttpAdapter(setup),
    {
      logger: frameworkLogger(setup.logger),
      abortOnError: false,
      bodyParser: false,
    },
  );
  app.setGlobalPrefix(API_PREFIX, { exclude: PROBE_PATHS });
  app.useGlobalPipes(
    new StandardSchemaValidationPipe({
      exceptionFactory: (issues) => new InputError(describeIssues(issues)),
    }),
  );
  publishOpenApi(app, setup.version);
  try {
    await app.listen(setup.port, setup.host);
  } catch (error) {
    await app.close();
    throw error;
  }
  setup.logger.info({ url: await app.getUrl() }, 'listening');
  return app;
}
