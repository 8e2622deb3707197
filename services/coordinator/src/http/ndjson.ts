import { InputError, NDJSON_TYPE, enforceQuota, type Quotas } from '@ludus/contracts';
import { UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';

export const LIST_ROUTE = 'list';
const TYPES = [NDJSON_TYPE, 'application/ndjson', 'application/jsonl'];

/** Leaves an NDJSON body unread for the one route that takes it, which takes nothing else. */
export function acceptNdjson(fastify: Pick<FastifyInstance, 'addContentTypeParser' | 'addHook'>) {
  fastify.addContentTypeParser(TYPES, () => Promise.resolve(undefined));
  fastify.addHook('onRequest', ({ method, headers, routeOptions: { url } }, _reply, done) => {
    const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
    const fits = TYPES.includes(type) === url?.endsWith(`/evaluations/${LIST_ROUTE}`);
    // Fastify itself refuses a body that has no type.
    done(
      method === 'POST' && url && type && !fits ? new UnsupportedMediaTypeException() : undefined,
    );
  });
}

export function streamBody({ raw, headers }: FastifyRequest, quotas: Quotas) {
  enforceQuota(quotas, 'listMb', Number(headers['content-length'] ?? 0) / 2 ** 20);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      // The connection must outlive a refusal, to carry it.
      yield* raw.iterator({ destroyOnReturn: false });
    } catch {
      throw new InputError('the upload broke off');
    } finally {
      // Some clients read no answer until they have sent everything.
      raw.resume();
    }
  }
  return chunks();
}
