import { messageOf } from '@ludus/contracts';
import type { OfferedBot } from '@ludus/ludus';
import { SESSION_HEADER } from '@ludus/match';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import { STATUS_CODES } from 'node:http';
import pLimit from 'p-limit';
import { lastLogLines } from '../../terminal.ts';

export const MAX_WAITING = 32;
const RECEIVE_MS = 10_000;

const bodyProblems = (
  maxKb: number,
): Partial<Record<string, [status: number, detail: string]>> => ({
  FST_ERR_CTP_BODY_TOO_LARGE: [413, `the body is longer than ${maxKb} KB`],
  FST_ERR_CTP_INVALID_MEDIA_TYPE: [400, 'send the header Content-Type: application/json'],
});

export interface ServerParts extends OfferedBot {
  /** Requests that are worked on at a time. */
  readonly jobs: number;
  /** For whoever runs the server: the web game shows no error. */
  readonly report: (message: string) => void;
}

export function createServer(parts: ServerParts): FastifyInstance {
  const { serving, consult, maxBodyKb, sessions, jobs, report } = parts;
  const problems = bodyProblems(maxBodyKb);
  const allowed = sessions ? 'DELETE, OPTIONS, POST' : 'OPTIONS, POST';
  const limit = pLimit(jobs);
  const server = Fastify({
    bodyLimit: maxBodyKb * 1024,
    requestTimeout: RECEIVE_MS,
    forceCloseConnections: true,
  });
  server.removeContentTypeParser('text/plain');

  function refuse(reply: FastifyReply, status: number, detail: string): FastifyReply {
    if (!reply.raw.destroyed) report(`${status}: ${detail}`);
    const problem = { title: STATUS_CODES[status], status, detail };
    return reply.code(status).type('application/problem+json').send(problem);
  }

  server.setErrorHandler<FastifyError>((error, _request, reply) =>
    refuse(reply, ...(problems[error.code] ?? [error.statusCode ?? 500, messageOf(error)])),
  );

  // The original has no other route, and its users tell that it is up from these answers.
  server.options('/', (_request, reply) => reply.header('allow', allowed).send());
  server.setNotFoundHandler(({ url }, reply) =>
    refuse(
      reply.header('allow', allowed),
      url.split('?')[0] === '/' ? 405 : 404,
      'POST a position to /',
    ),
  );

  if (sessions) {
    server.addHook('onClose', (_server, done) => {
      sessions.close();
      done();
    });
    server.delete('/', ({ headers }, reply) => {
      sessions.end(String(headers[SESSION_HEADER]));
      return reply.code(204).send();
    });
  }

  server.post('/', async ({ body }, reply) => {
    const request = serving.parseRequest(body);
    if ('problem' in request) return refuse(reply, 400, request.problem);
    if (limit.activeCount + limit.pendingCount >= jobs + MAX_WAITING)
      return refuse(reply.header('retry-after', 1), 503, `${MAX_WAITING} requests are waiting`);

    const advice = await limit(() =>
      reply.raw.destroyed ? { problem: 'the client has gone' } : consult(request.position),
    );
    if ('problem' in advice) return refuse(reply, 422, advice.problem);
    if ('fault' in advice) {
      const { fault, log } = advice;
      refuse(reply, fault.kind === 'timeout' ? 504 : 502, `${fault.kind}: ${fault.message}`);
      for (const line of lastLogLines(log)) report(line);
      return reply;
    }
    if ('reply' in advice)
      return reply
        .header(SESSION_HEADER, advice.session)
        .type('application/json')
        .send(advice.reply);
    if (advice.substitutedFor !== undefined) report(`substituted: ${advice.substitutedFor}`);
    return reply.type('application/json').send(`${JSON.stringify(advice.action)}\n`);
  });
  return server;
}
