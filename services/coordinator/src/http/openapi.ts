import { MembersBot, Problem } from '@ludus/contracts';
import { applyDecorators, type INestApplication } from '@nestjs/common';
import {
  ApiOperation,
  ApiResponse,
  DocumentBuilder,
  SwaggerModule,
  getSchemaPath,
} from '@nestjs/swagger';
import type * as z from 'zod';
import { inlineSchema, namedSchema } from './openapi-schemas.ts';
import { PROBLEM_TYPE } from './problem.ts';

/** What a route does and what it answers: JSON of a schema, another media type, or nothing. */
export function Answers(summary: string, body?: z.ZodType | string, status = 200) {
  const content =
    typeof body === 'string'
      ? { content: { [body]: { schema: { type: 'string' } } } }
      : body && { standardSchema: body };
  return applyDecorators(
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, ...content }),
  );
}

export function publishOpenApi(app: INestApplication, version: string): void {
  const base = new DocumentBuilder()
    .setTitle('Ludus')
    .setDescription('Plays game bots against each other and says which is stronger.')
    .setVersion(version)
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: undefined })
    .addGlobalResponse({
      status: 'default',
      description: 'A problem',
      content: { [PROBLEM_TYPE]: { schema: { $ref: getSchemaPath('Problem') } } },
    })
    .build();
  const schemas = { Problem: inlineSchema(Problem.extend({ membersBot: MembersBot.optional() })) };
  base.components = { ...base.components, schemas };
  // The bundler may number a class, and clients that are generated from this must not depend on that.
  const operationIdFactory = (controller: string, method: string) =>
    `${controller.replace(/^_*|Controller\d*$/g, '')}_${method}`;
  const createDocument = () =>
    SwaggerModule.createDocument(app, base, {
      operationIdFactory,
      autoTagControllers: false,
      standardSchemaConverter: (schema, { schemaType }) =>
        namedSchema(schema as z.ZodType, schemaType),
    });
  SwaggerModule.setup('api/docs', app, createDocument, {
    jsonDocumentUrl: 'api/openapi.json',
    raw: ['json'],
    customSiteTitle: 'Ludus API',
  });
}
