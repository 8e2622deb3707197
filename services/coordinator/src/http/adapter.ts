import type {} from '@fastify/multipart';
import { NDJSON_TYPE } from '@ludus/contracts';
import type { Callers } from '@ludus/ludus/access';
import { metricsIn, type Probes } from '@ludus/telemetry';
import { UnsupportedMediaTypeException } from '@nestjs/common';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { admitRequests } from '../access/admission.ts';
import type { CoordinatorSetup } from '../setup.ts';
import { trackConnections } from './connections.ts';
import { countOpenRequests } from './open-requests.ts';
import { sendProblem } from './problem.ts';
import { isListRoute } from './turns.interceptor.ts';
import { webApp } from './web-app.ts';

/** Room for a bot's name of 100 characters, each percent-encoded. */
const MAX_PATH_STEP = 1000;

const NDJSON_TYPES = [NDJSON_TYPE, 'application/ndjson', 'application/jsonl'];

/** Leaves an NDJSON body unread for the one route that takes it, which takes nothing else. */
function acceptNdjson(fastify: FastifyInstance): void {
  fastify.addContentTypeParser(NDJSON_TYPES, () => Promise.resolve(undefined));
  fastify.addHook('onRequest', ({ method, headers, routeOptions: { url } }, _reply, done) => {
    const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
    const fits = NDJSON_TYPES.includes(type) === isListRoute(url);
    // Fastify itself refuses a body that has no type.
    done(
      method === 'POST' && url && type && !fits ? new UnsupportedMediaTypeException() : undefined,
    );
  });
}

function timeRequests(fastify: FastifyInstance, { registry }: Probes): void {
  const { histogram } = metricsIn(registry);
  const seconds = histogram('ludus_http_request_seconds', 'Time taken to answer a request', {
    labelNames: ['method', 'route', 'status'],
  });
  fastify.addHook('onResponse', async ({ method, routeOptions }, reply) => {
    const labels = { method, route: routeOptions.url ?? 'unknown', status: reply.statusCode };
    seconds.observe(labels, reply.elapsedTime / 1000);
  });
}

export function createHttpAdapter(setup: CoordinatorSetup, callers: Callers): FastifyAdapter {
  const { quotas, access } = setup;
  const adapter = new FastifyAdapter({
    bodyLimit: quotas.requestKb * 1024,
    routerOptions: { maxParamLength: MAX_PATH_STEP },
    forceCloseConnections: true,
    trustProxy: access.proxies?.length ? [...access.proxies] : false,
    frameworkErrors: (error: FastifyError, _request: unknown, reply: FastifyReply) => {
      sendProblem(reply, error.statusCode ?? 400, error.message);
    },
    multipart: {},
  });
  const fastify = adapter.getInstance();
  trackConnections(fastify.server);
  admitRequests(fastify, callers, setup);
  countOpenRequests(fastify, quotas);
  timeRequests(fastify, setup.probes);
  fastify.removeAllContentTypeParsers();
  // It is parsed in the request's turn, since it may take twenty times the memory afterwards.
  fastify.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    (_request: unknown, body: Buffer) => Promise.resolve(body),
  );
  acceptNdjson(fastify);
  fastify.addHook('onSend', async (_request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
  });
  void fastify.register(webApp);
  return adapter;
}
