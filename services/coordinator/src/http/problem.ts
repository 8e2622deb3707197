import type { MembersBot, Problem } from '@ludus/contracts';
import type { FastifyReply } from 'fastify';
import { STATUS_CODES } from 'node:http';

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
