import { API_PREFIX, InputError, describeIssues, explainIssue } from '@ludus/contracts';
import { PROBE_PATHS, frameworkLogger } from '@ludus/telemetry';
import { StandardSchemaValidationPipe, type INestApplication } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Server } from 'node:http';
import { setFlagsFromString } from 'node:v8';
import * as z from 'zod';
import { CoordinatorModule } from './coordinator.module.ts';
import { createHttpAdapter } from './http/adapter.ts';
import { drainable } from './http/draining.ts';
import { publishOpenApi } from './http/openapi.ts';
import type { CoordinatorSetup } from './setup.ts';

/** Left to itself, V8 lets garbage pile up to three times what is in use before it collects. */
const HEAP_GROWTH_PERCENT = 50;

/** On closing, it gives the requests under way `drainMs` to end. */
export async function startCoordinator(
  setup: CoordinatorSetup,
  drainMs: number,
): Promise<{ close(): Promise<void> }> {
  setFlagsFromString(`--heap-growing-percent=${HEAP_GROWTH_PERCENT}`);
  const app = await NestFactory.create<INestApplication<Server>>(
    CoordinatorModule.register(setup),
    createHttpAdapter(setup),
    {
      logger: frameworkLogger(setup.logger),
      abortOnError: false,
      bodyParser: false,
    },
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
  try {
    await app.listen(setup.port, setup.host);
  } catch (error) {
    await app.close();
    throw error;
  }
  setup.logger.info({ url: await app.getUrl() }, 'listening');
  return { close: () => drain(drainMs).then(() => app.close()) };
}
