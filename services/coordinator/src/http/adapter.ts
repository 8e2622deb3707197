import { InputError, enforceQuota, messageOf, type Quotas } from '@ludus/contracts';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyReply } from 'fastify';
import { addGate } from '../access/gate.ts';
import type { CoordinatorSetup } from '../setup.ts';
import { acceptNdjson } from './ndjson.ts';
import { sendProblem } from './problem.ts';
import { webApp } from './web-app.ts';

/** Room for a bot's name of 100 characters, each percent-encoded. */
const MAX_PATH_STEP = 1000;
const MAX_FIELD_BYTES = 64 * 1024;

/** Level by level, since a recursive walk is what a deep document would break. */
function enforceDepth(document: unknown, quotas: Quotas): void {
  const isNested = (value: unknown): value is Record<string, unknown> =>
    typeof value === 'object' && value !== null;
  for (let level = [document].filter(isNested), depth = 1; level.length > 0; depth++) {
    enforceQuota(quotas, 'requestDepth', depth);
    level = level.flatMap((value) => Object.values(value)).filter(isNested);
  }
}

function parseJson(text: string): unknown {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch (error) {
    throw new InputError(`the body is not JSON: ${messageOf(error)}`);
  }
}

export function createHttpAdapter(setup: CoordinatorSetup): FastifyAdapter {
  const { quotas, access } = setup;
  const adapter = new FastifyAdapter({
    bodyLimit: quotas.requestKb * 1024,
    routerOptions: { maxParamLength: MAX_PATH_STEP },
    forceCloseConnections: true,
    trustProxy: access?.proxies?.length ? [...access.proxies] : false,
    frameworkErrors: (error: FastifyError, _request: unknown, reply: FastifyReply) => {
      sendProblem(reply, error.statusCode ?? 400, error.message);
    },
    // The upload counts files and bytes itself, to name the quota that it exceeds.
    multipart: {
      preservePath: true,
      limits: {
        fileSize: Infinity,
        parts: Infinity,
        fields: quotas.botFiles + 100,
        fieldSize: MAX_FIELD_BYTES,
      },
    },
  });
  const fastify = adapter.getInstance();
  addGate(fastify, setup);
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    (_request: unknown, body: Buffer) =>
      Promise.resolve(new TextDecoder().decode(body)).then((text) => {
        const document = parseJson(text);
        enforceDepth(document, quotas);
        return document;
      }),
  );
  acceptNdjson(fastify);
  fastify.addHook('onSend', async (_request, reply) => {
    reply.header('x-content-type-options', 'nosniff');
  });
  void fastify.register(webApp);
  return adapter;
}
