// The OpenAPI 3.0 document. Its schemas are the contracts, named as they are exported.

import * as contracts from '@ludus/contracts';
import { MembersBot, Problem } from '@ludus/contracts';
import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, getSchemaPath } from '@nestjs/swagger';
import * as z from 'zod';
import { PROBLEM_TYPE } from './problem.ts';

type Direction = 'input' | 'output';

/** A query's fields become parameters, so the document has no place for its name. */
const QUERY = /Query$|^ListRequest$/;

const NAMES = new Map<unknown, string>(
  Object.entries(contracts)
    .filter(([, value]) => value instanceof z.ZodObject || value instanceof z.ZodUnion)
    .filter(([name]) => !QUERY.test(name))
    .map(([name, schema]) => [schema, name]),
);

/** zod's descriptions, with our names. A field with a default is optional only in an input, so the two are named apart. */
class NamingRegistry extends z.core.$ZodRegistry<z.GlobalMeta> {
  constructor(private readonly direction: Direction) {
    super();
  }

  override get(schema: z.core.$ZodType) {
    const [meta, name] = [z.globalRegistry.get(schema), NAMES.get(schema)];
    if (name === undefined) return meta;
    const isPlain = this.direction === 'output' || name.endsWith('Request');
    return { ...meta, id: isPlain ? name : `${name}Input` };
  }
}

function convert(schema: z.ZodType, io: Direction, metadata = z.globalRegistry) {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io,
    metadata,
    override: ({ jsonSchema }) => {
      // OpenAPI 3.0 lacks the keyword, and marks a file with `format: binary`.
      delete jsonSchema.contentEncoding;
      // In OpenAPI 3.0, `nullable` means nothing without a `type` beside it.
      if (jsonSchema.nullable && !jsonSchema.type) {
        const { allOf, anyOf = allOf ?? [] } = jsonSchema;
        jsonSchema.anyOf = [...anyOf, { type: 'object', nullable: true, enum: [null] }];
        delete jsonSchema.allOf;
        delete jsonSchema.nullable;
      }
      // A later release may add a field to any answer.
      if (io === 'output' && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
    },
  });
}

/** For a body that is not one JSON document. It refers to no other schema. */
export const inlineSchema = (schema: z.ZodType) => convert(schema, 'input') as object;

/** With the named schemas that it refers to. */
function namedSchema(schema: z.ZodType, direction: Direction) {
  // Inside an array, since zod would not refer to the root by its name.
  const { items, definitions } = convert(z.array(schema), direction, new NamingRegistry(direction));
  return { schema: items as object, components: (definitions ?? {}) as Record<string, object> };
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
