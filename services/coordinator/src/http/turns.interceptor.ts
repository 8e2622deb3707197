import { API_PREFIX, enforceQuota, type Quotas } from '@ludus/contracts';
import {
  Inject,
  Injectable,
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
} from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { defer, finalize, type Observable } from 'rxjs';
import { accountOf, isTrusted } from '../access/admission.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';
import { parseJson, readBody } from './body.ts';
import { endOf } from './connections.ts';
import { FairQueue, type Turn } from './fair-queue.ts';
import { requestIn } from './route.ts';

export const isListRoute = (url = '') => url.endsWith('/evaluations/list');

/** Each of these inflates a batch's replays, or loads what may be a hundred thousand pairings' records. */
const HEAVY_ROUTES = [
  /\/matches\/:id\/(replay|logs|repeat)$/,
  /\/evaluations\/:id(\/(matches|standings|marks)\.csv)?$/,
  /\/evaluations\/:id\/(standings|attributes)$/,
  /\/bots\/:game\/:bot\/(record|evaluations)$/,
];

/** With a POST. */
const SUBMISSION_ROUTE = /\/evaluations(\/(judge|compare|tune))?$/;

const UPLOAD_ROUTES = ['bots', 'cases', 'books', 'submissions'].map(
  (path) => `/${API_PREFIX}/${path}`,
);

const HEALTH_ROUTES = ['/healthz', '/readyz'];

/** A list takes a few times its length in memory, up to what one slice and the most seatings take. */
const LIST_COPIES = 8;
const MOST_LIST_MB = 48;

const turns = new WeakMap<FastifyRequest, Turn>();

export function streamBody(request: FastifyRequest, quotas: Quotas): AsyncIterable<Uint8Array> {
  enforceQuota(quotas, 'listMb', Number(request.headers['content-length'] ?? 0) / 2 ** 20);
  return readBody(request.raw, turns.get(request));
}

/** Members' and visitors' requests, and admins' submissions, are worked on a few at a time, from the parsing of the body to the answer. */
@Injectable()
export class TurnsInterceptor implements NestInterceptor {
  private readonly usual = new FairQueue({ total: 16, each: 2 });
  private readonly heavy = new FairQueue({ total: 2, each: 1 });
  /** A script that submits a thousand at once would take every connection to the database, also the scheduler's. */
  private readonly adminsSubmissions = new FairQueue({ total: 4, each: 4 });
  private readonly lists = new FairQueue({ total: 2.5 * MOST_LIST_MB, each: MOST_LIST_MB });

  constructor(
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    { httpAdapter }: HttpAdapterHost,
  ) {
    // A route that sends a stream itself returns only when its client has read it all.
    httpAdapter.getInstance<FastifyInstance>().addHook('onSend', async (request) => {
      turns.get(request)?.release();
      return Promise.resolve();
    });
  }

  async intercept(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    const request = requestIn(context);
    const turn = await this.take(request);
    if (turn) turns.set(request, turn);
    // Not when the connection closes: the work goes on, and a client could start any amount of it.
    return defer(() => {
      if (request.body instanceof Uint8Array)
        request.body = parseJson(request.body, this.setup.quotas);
      return next.handle();
    }).pipe(finalize(() => turn?.release()));
  }

  private take(request: FastifyRequest): Promise<Turn> | undefined {
    const { url = '' } = request.routeOptions;
    if (isTrusted(request) && request.method === 'POST' && SUBMISSION_ROUTE.test(url))
      return this.adminsSubmissions.take(accountOf(request), endOf(request.raw));
    if (isTrusted(request) || HEALTH_ROUTES.includes(url)) return undefined;
    // An upload waits in queues of its own, and for its client.
    if (request.method === 'POST' && UPLOAD_ROUTES.includes(url)) return undefined;
    const [account, ended] = [accountOf(request), endOf(request.raw)];
    const isHeavy = HEAVY_ROUTES.some((route) => route.test(url));
    if (!isListRoute(url)) return (isHeavy ? this.heavy : this.usual).take(account, ended);
    const megabytes = Number(request.headers['content-length'] ?? Infinity) / 2 ** 20;
    return this.lists.take(
      account,
      ended,
      Math.min(MOST_LIST_MB, Math.ceil(1 + LIST_COPIES * megabytes)),
    );
  }
}
