// A request takes memory from its first byte until its client has read the answer, however long the client takes.

import { quotaError, type Quotas } from '@ludus/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import { accountOf, isTrusted } from '../access/admission.ts';
import { onEnd } from './connections.ts';
import { Ledger, type Holding } from './ledger.ts';
import { sendProblem } from './problem.ts';

/** Its objects, and the start of a body that nobody reads yet. */
const REQUEST_BYTES = 128 * 1024;
/** A part of a package, or a page of matches, and the buffers that it passes through. */
const STREAM_BYTES = 2 ** 20;
/** As objects, as text, and in the socket. */
const CHUNK_COPIES = 3;

const holdings = new WeakMap<FastifyRequest, Holding>();

/** For a request that is counted elsewhere from now on. */
export const stopCounting = (request: FastifyRequest) => holdings.get(request)?.release();

/** Only JSON is read into memory whole. */
function bodyBytes({ headers }: FastifyRequest, quotas: Quotas): number {
  if (!/json/i.test(headers['content-type'] ?? '')) return 0;
  const unknown = headers['transfer-encoding'] === undefined ? 0 : Infinity;
  return Math.min(Number(headers['content-length'] ?? unknown), quotas.requestKb * 1024);
}

export function countOpenRequests(fastify: FastifyInstance, quotas: Quotas): void {
  const total = quotas.openRequestsMb * 2 ** 20;
  const ledger = new Ledger({ total, each: total / 4 });

  fastify.addHook('onRequest', async (request, reply) => {
    if (isTrusted(request)) return undefined;
    const size = REQUEST_BYTES + bodyBytes(request, quotas);
    const holding = ledger.open(accountOf(request), size, () => request.raw.socket.destroy());
    if (!holding) return sendProblem(reply, 429, quotaError(quotas, 'openRequestsMb').message);
    holdings.set(request, holding);
    onEnd(request.raw, holding.release);
    return undefined;
  });

  fastify.addHook('onSend', async (request, reply, payload) => {
    // For HEAD, Fastify would read a stream to its end after the answer has gone.
    if (payload instanceof Readable) onEnd(request.raw, () => payload.destroy());
    const holding = holdings.get(request);
    if (!holding) return payload;
    if (payload instanceof Readable) {
      // The web app's files are small, and a class behind one address loads them together.
      if (!request.routeOptions.url?.startsWith('/api/v')) return payload;
      holding.resize(STREAM_BYTES);
      // A listener would start the flow, were it added before the stream is piped.
      reply.raw.once('pipe', () =>
        payload.on('data', ({ length }: Uint8Array) =>
          holding.resize(STREAM_BYTES + CHUNK_COPIES * length),
        ),
      );
      return payload;
    }
    if (typeof payload !== 'string' || payload.length < REQUEST_BYTES) return payload;
    // Of a string, the socket would keep a copy beside it.
    const bytes = Buffer.from(payload);
    holding.resize(REQUEST_BYTES + bodyBytes(request, quotas) + bytes.length);
    return bytes;
  });
}
