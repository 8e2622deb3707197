// Every request passes here before it is routed or its body is read: pages, API docs and probes too.

import rateLimit, { normalizeIP } from '@fastify/rate-limit';
import { API_PREFIX, RATE_WINDOW_MS, isLoopback, quotaError } from '@ludus/contracts';
import { Callers, type CallerApi } from '@ludus/ludus/access';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { sendProblem } from '../http/problem.ts';
import type { CoordinatorSetup } from '../setup.ts';

const OTHER_SITES =
  'without LUDUS_ADMIN_TOKEN, this server answers only at a loopback address, and not to other sites or through a proxy';

const known = new WeakMap<FastifyRequest, CallerApi>();

export function apiOf(request: FastifyRequest): CallerApi {
  const api = known.get(request);
  if (!api) throw new Error(`${request.url} has not been admitted`);
  return api;
}

/** A page on any site can make a browser send requests to loopback, but cannot choose these headers. */
function isFromOtherSite({ headers }: FastifyRequest): boolean {
  const own = URL.parse(`http://${headers.host ?? ''}`);
  if (!own || !isLoopback(own.hostname)) return true;
  if (headers.origin !== undefined) return URL.parse(headers.origin)?.host !== own.host;
  // An image, a script or a frame is fetched with no Origin. A link may still be followed.
  const site = headers['sec-fetch-site'];
  return (
    (site === 'cross-site' || site === 'same-site') && headers['sec-fetch-dest'] !== 'document'
  );
}

/** Admins and workers are the operator's own, and no share of the server binds them. */
export const isTrusted = (request: FastifyRequest) =>
  ['admin', 'worker'].includes(apiOf(request).identity.role);

/** Whose share a request counts towards. A class shares an address, so a member is counted by name. */
export function accountOf(request: FastifyRequest): string {
  const { role, name = '' } = apiOf(request).identity;
  if (role !== 'visitor') return `${role} ${name}`;
  // A connection that has closed has no address.
  return request.socket.remoteAddress === undefined ? role : normalizeIP(request.ip);
}

const rateQuotaOf = (request: FastifyRequest) =>
  apiOf(request).identity.role === 'member' ? 'memberRequests' : 'visitorRequests';

/** A proxy on this machine would make an admin of everyone who reaches it. */
const isProxied = ({ headers }: FastifyRequest) =>
  (headers.forwarded ?? headers['x-forwarded-for']) !== undefined;

export function admitRequests(
  fastify: FastifyInstance,
  callers: Callers,
  { quotas, access }: CoordinatorSetup,
): void {
  let count: ReturnType<FastifyInstance['createRateLimit']> | undefined;
  void fastify.register(rateLimit, { global: false }).after(() => {
    count = fastify.createRateLimit({
      timeWindow: RATE_WINDOW_MS,
      max: (request) => quotas[rateQuotaOf(request)],
      keyGenerator: accountOf,
      allowList: (request) =>
        isTrusted(request) || !request.routeOptions.url?.startsWith(`/${API_PREFIX}/`),
    });
  });

  fastify.addHook('onRequest', async (request, reply) => {
    if (access.adminToken === undefined && (isFromOtherSite(request) || isProxied(request)))
      return sendProblem(reply, 403, OTHER_SITES);
    known.set(request, await callers.identify(request.headers.authorization));
    const rate = await count?.(request);
    if (!rate || rate.isAllowed || !rate.isExceeded) return undefined;
    reply.header('retry-after', Math.max(1, rate.ttlInSeconds));
    return sendProblem(reply, 429, quotaError(quotas, rateQuotaOf(request)).message);
  });
}
