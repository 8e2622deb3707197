import { NDJSON_TYPE, enforceQuota, type Quotas } from '@ludus/contracts';
import { UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { readBody } from './body.ts';
import { isListRoute, turnOf } from './turns.interceptor.ts';

const TYPES = [NDJSON_TYPE, 'application/ndjson', 'application/jsonl'];

/** Leaves an NDJSON body unread for the one route that takes it, which takes nothing else. */
export function acceptNdjson(fastify: Pick<FastifyInstance, 'addContentTypeParser' | 'addHook'>) {
  fastify.addContentTypeParser(TYPES, () => Promise.resolve(undefined));
  fastify.addHook('onRequest', ({ method, headers, routeOptions: { url } }, _reply, done) => {
    const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
    const fits = TYPES.includes(type) === isListRoute(url);
    // Fastify itself refuses a body that has no type.
    done(
      method === 'POST' && url && type && !fits ? new UnsupportedMediaTypeException() : undefined,
    );
  });
}

export function streamBody(request: FastifyRequest, quotas: Quotas): AsyncIterable<Uint8Array> {
  enforceQuota(quotas, 'listMb', Number(request.headers['content-length'] ?? 0) / 2 ** 20);
  return readBody(request.raw, turnOf(request));
}
