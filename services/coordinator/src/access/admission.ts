// Every request passes here before it is routed or its body is read: pages, API docs and probes too.

import rateLimit, { normalizeIP } from '@fastify/rate-limit';
import { API_PREFIX, RATE_WINDOW_MS, isLoopback, quotaError } from '@ludus/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { sendProblem } from '../http/problem.ts';
import type { CoordinatorSetup } from '../setup.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Callers } from '../../../../libs/ludus/src/access/callers.ts';

const OTHER_SITES =
  'without LUDUS_ADMIN_TOKEN, this server answers only at a loopback address, and not to other sites or through a proxy';

const known = new WeakMap<FastifyRequest, Caller>();

export function callerOf(request: FastifyRequest): Caller {
  const caller = known.get(request);
  if (!caller) throw new Error(`${request.url} did not pass the gate`);
  return caller;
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
  ['admin', 'worker'].includes(callerOf(request).role);

/** Whose share a request counts towards. A class shares an address, so a member is counted by name. */
export function accountOf(request: FastifyRequest): string {
  const { role, name = '' } = callerOf(request);
  if (role !== 'visitor') return `${role} ${name}`;
  // A connection that has closed has no address.
  return request.socket.remoteAddress === undefined ? role : normalizeIP(request.ip);
}

const rateQuotaOf = (request: FastifyRequest) =>
  callerOf(request).role === 'member' ? 'memberRequests' : 'visitorRequests';

/** A proxy on this machine would make an admin of everyone who reaches it. */
const isProxied = ({ headers }: FastifyRequest) =>
  (headers.forwarded ?? headers['x-forwarded-for']) !== undefined;

export function addGate(fastify: FastifyInstance, setup: CoordinatorSetup): void {
  const callers = new Callers(setup);
  let count: ReturnType<FastifyInstance['createRateLimit']> | undefined;
  void fastify.register(rateLimit, { global: false }).after(() => {
    count = fastify.createRateLimit({
      timeWindow: RATE_WINDOW_MS,
      max: (request) => setup.quotas[rateQuotaOf(request)],
      keyGenerator: accountOf,
      allowList: (request) =>
        isTrusted(request) || !request.routeOptions.url?.startsWith(`/${API_PREFIX}/`),
    });
  });

  fastify.addHook('onRequest', async (request, reply) => {
    if (setup.adminToken === undefined && (isFromOtherSite(request) || isProxied(request)))
      return sendProblem(reply, 403, OTHER_SITES);
    known.set(request, await callers.identify(request.headers.authorization));
    const rate = await count?.(request);
    if (!rate || rate.isAllowed || !rate.isExceeded) return undefined;
    reply.header('retry-after', Math.max(1, rate.ttlInSeconds));
    return sendProblem(reply, 429, quotaError(setup.quotas, rateQuotaOf(request)).message);
  });
}
