import {
  InputError,
  MembersBotError,
  REFUSAL_STATUS,
  ServiceError,
  messageOf,
  quotaError,
  type MembersBot,
  type Problem,
} from '@ludus/contracts';
import { isDiskFull } from '@ludus/store';
import {
  Catch,
  HttpException,
  Inject,
  type ArgumentsHost,
  type ExceptionFilter,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { STATUS_CODES } from 'node:http';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

export const PROBLEM_TYPE = 'application/problem+json';
const RETRY_SECONDS = 2;

export function sendProblem(
  reply: FastifyReply,
  status: number,
  detail: string,
  more?: { membersBot: MembersBot },
): FastifyReply {
  const problem: Problem = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    detail,
  };
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  if (status === 429 && !reply.hasHeader('retry-after')) reply.header('retry-after', RETRY_SECONDS);
  return reply
    .status(status)
    .type(PROBLEM_TYPE)
    .send(JSON.stringify({ ...problem, ...more }));
}

function statusOf(error: unknown): number {
  if (error instanceof InputError) return REFUSAL_STATUS[error.code];
  if (isDiskFull(error)) return 507;
  if (error instanceof ServiceError) return 503;
  if (error instanceof HttpException) return error.getStatus();
  return (error as { statusCode?: number } | undefined)?.statusCode ?? 500;
}

/** What the client is told of an error. It logs those that the operator must hear of. */
export async function diagnose(
  { quotas, logger, store }: CoordinatorSetup,
  err: unknown,
  url: string,
) {
  let status = statusOf(err);
  let detail = messageOf(err);
  if (status === 413 && !(err instanceof InputError))
    detail = quotaError(quotas, 'requestKb').message;
  if (status === 415)
    detail =
      'a bot or game is sent as multipart/form-data, a list of matches as application/x-ndjson, and all else as application/json';
  if (status === 507) {
    logger.error({ err, url }, 'a disk is full');
    if (!(err instanceof ServiceError))
      detail = "the database's disk is full; try again when the server's admin has made room";
  }
  if (status === 500) {
    logger.error({ err, url }, 'a request failed');
    detail = 'the request failed inside the server, whose log says why';
    await store.ping().catch(() => {
      [status, detail] = [503, 'the database cannot be reached'];
    });
  }
  return { status, detail };
}

/** Every error leaves as RFC 9457 problem details. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(@Inject(SETUP) private readonly setup: CoordinatorSetup) {}

  async catch(err: unknown, host: ArgumentsHost): Promise<void> {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { status, detail } = await diagnose(this.setup, err, reply.request.url);
    const more = err instanceof MembersBotError ? { membersBot: err.membersBot } : undefined;
    sendProblem(reply, status, detail, more);
  }
}
