// What a controller declares a route with.

import { Text } from '@ludus/contracts';
import type { Audience, CallerApi } from '@ludus/ludus/access';
import {
  Body as AnyBody,
  Query as AnyQuery,
  HttpCode,
  Injectable,
  Param,
  RequestMapping,
  RequestMethod,
  SetMetadata,
  StreamableFile,
  applyDecorators,
  createParamDecorator,
  type CanActivate,
  type ExecutionContext,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import {
  ApiBearerAuth,
  ApiBody,
  ApiConsumes,
  ApiExtension,
  ApiOperation,
  ApiResponse,
  ApiSecurity,
} from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import type * as z from 'zod';
import { apiOf } from '../access/admission.ts';
import { inlineSchema } from './openapi.ts';

type Method = 'GET' | 'POST' | 'DELETE';

const AUDIENCE = Symbol('audience');

/** Who may call the route besides admins. One that does not say is theirs alone, so none is open by mistake. */
export function Allow(...audience: Audience[]) {
  const isTokenOptional = audience.includes('reader') || audience.includes('visitor');
  return applyDecorators(
    SetMetadata(AUDIENCE, audience),
    ApiExtension('x-roles', [...new Set(['admin', ...audience])]),
    ApiBearerAuth(),
    // An empty requirement is OpenAPI's way to say that none will do too.
    ...(isTokenOptional ? [ApiSecurity({})] : []),
  );
}

export function Route(route: `${Method} ${string}`, ...audience: [Audience, ...Audience[]]) {
  const [method, path] = route.split(' ') as [Method, string];
  return applyDecorators(
    RequestMapping({ method: RequestMethod[method], path }),
    Allow(...audience),
  );
}

/** What a route does and what it answers: JSON of a schema, another media type, or nothing. */
export function Answers(summary: string, body?: z.ZodType | string, status = body ? 200 : 204) {
  const content =
    typeof body === 'string'
      ? { content: { [body]: { schema: { type: 'string' } } } }
      : body && { standardSchema: body };
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, ...content }),
  );
}

export const TakesForm = (form: z.ZodType) =>
  applyDecorators(ApiConsumes('multipart/form-data'), ApiBody({ schema: inlineSchema(form) }));

export const requestIn = (context: ExecutionContext) =>
  context.switchToHttp().getRequest<FastifyRequest>();

/** That of whoever sent the request. */
export const Api = createParamDecorator((_data, context) => apiOf(requestIn(context)));
export type Api = CallerApi;

export const Body = (schema: z.ZodType) => AnyBody({ schema });
export const Query = (schema: z.ZodType) => AnyQuery({ schema });
export const Id = () => Param('id', { schema: Text });
export const Name = () => Param('name', { schema: Text });
export const Game = () => Param('game', { schema: Text });
export const Bot = () => Param('bot', { schema: Text });

export const streamed = (
  chunks: AsyncIterable<Uint8Array | string>,
  type: string,
  length?: number,
) => new StreamableFile(Readable.from(chunks, { objectMode: false }), { type, length });

export const CSV_TYPE = 'text/csv; charset=utf-8';

export const asCsv = (text: string) => new StreamableFile(Buffer.from(text), { type: CSV_TYPE });

/** The library would refuse too, but only after the request had taken a turn and its body had been parsed. */
@Injectable()
export class AudienceGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const audience = this.reflector.get<Audience[] | undefined>(AUDIENCE, context.getHandler());
    apiOf(requestIn(context)).require(audience ?? []);
    return true;
  }
}
