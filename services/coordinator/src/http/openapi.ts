import { MembersBot, Problem } from '@ludus/contracts';
import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, getSchemaPath } from '@nestjs/swagger';
import type * as z from 'zod';
import { inlineSchema, namedSchema } from './openapi-schemas.ts';
import { PROBLEM_TYPE } from './problem.ts';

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
