// What a response means, alike for a bot behind a URL and one that a supervisor relays to.

import { decodeText, messageOf, withoutCredentials, type Conditions } from '@ludus/contracts';
import {
  SESSION_HEADER,
  SILENCE,
  excerpt,
  type Answer,
  type Exchange,
  type Fault,
} from '@ludus/match';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { joinAnswers, longReplyFault } from '../match-record.ts';

export const JSON_HEADERS = {
  'Content-Type': 'application/json',
  Accept: 'application/json',
  'User-Agent': 'ludus',
};

const SESSION = /^[!-~]{1,200}$/;

const HANG_UPS = ['ECONNRESET', 'EPIPE'];
const NO_TLS = 'the TLS handshake failed; is it an http:// service?';
const CAUSES: Readonly<Partial<Record<string, string>>> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'its name is not known',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  EADDRNOTAVAIL: 'there is no free local address or port',
  EMFILE: 'too many files are open',
  ETIMEDOUT: 'the connection timed out',
  EPROTO: NO_TLS,
  ERR_SSL_WRONG_VERSION_NUMBER: NO_TLS,
  ERR_SSL_PACKET_LENGTH_TOO_LONG: NO_TLS,
};

export interface Received {
  /** The body, also with a fault. */
  readonly reply: string;
  readonly fault: Fault | undefined;
}

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';
export const isHangUp = (error: unknown) => HANG_UPS.includes(codeOf(error));
export const describeError = (error: unknown) => CAUSES[codeOf(error)] ?? messageOf(error).trim();

const crash = (message: string): Fault => ({ kind: 'crash', message: excerpt(message) });

export function sessionIn({ headers }: IncomingMessage): string | undefined {
  const session = headers[SESSION_HEADER];
  return typeof session === 'string' && SESSION.test(session) ? session : undefined;
}

export function faultOfError(error: unknown): Fault {
  if (isHangUp(error)) return crash('closed the connection without answering');
  return crash(
    codeOf(error).startsWith('HPE_')
      ? `answered with something that is not HTTP (${messageOf(error)})`
      : `cannot be reached: ${describeError(error)}`,
  );
}

function faultOfStatus({ statusCode = 0, headers: { location } }: IncomingMessage) {
  if (statusCode >= 200 && statusCode < 300) return undefined;
  const answered = `answered ${statusCode} ${nodeHttp().STATUS_CODES[statusCode] ?? ''}`.trim();
  if (location === undefined || statusCode >= 400) return crash(answered);
  // It may repeat the query, which may hold a key.
  const target = URL.canParse(location)
    ? withoutCredentials(location)
    : location.replace(/^\/\/[^/]*@|[?#].*/g, '');
  return crash(`${answered}, a redirect to ${target}, which is not followed`);
}

async function readBody(response: IncomingMessage, conditions: Conditions): Promise<Received> {
  const refused = faultOfStatus(response);
  const chunks = [];
  let room = conditions.limits.replyKb * 1024;
  try {
    for await (const chunk of response as AsyncIterable<Buffer>) {
      // Leaving the loop closes the connection.
      if ((room -= chunk.length) < 0)
        return { reply: '', fault: refused ?? longReplyFault(conditions) };
      chunks.push(chunk);
    }
  } catch {
    return { reply: '', fault: refused ?? crash('broke off in the middle of its answer') };
  }
  const reply = decodeText(Buffer.concat(chunks));
  // Not by its Content-Type: Flask calls any string that a view returns HTML.
  const html: Fault | undefined = /^\s*<(!doctype|!--|\?xml|[a-z]\w*[\s>])/i.test(reply)
    ? { kind: 'illegal', message: 'answered with HTML, not JSON' }
    : undefined;
  return { reply, fault: refused ?? html };
}

/** Rejects with the request's error if no response begins. */
export function readResponse(request: ClientRequest, conditions: Conditions): Promise<Received> {
  return new Promise<IncomingMessage>((resolve, reject) => {
    request.on('error', reject).on('response', resolve);
    // Node ends a request that is answered with a change of protocol in this way alone.
    request.on('close', () => reject(Object.assign(new Error('closed'), { code: HANG_UPS[0] })));
  }).then((response) => readBody(response, conditions));
}

/** Each message is a request of its own. The last one's answer counts, or else the first fault. */
export async function askInTurn(
  exchanges: readonly Exchange[],
  post: (exchange: Exchange) => Promise<Answer>,
): Promise<Answer> {
  let answer = SILENCE;
  for (const exchange of exchanges) {
    answer = joinAnswers(answer, await post(exchange));
    if (answer.fault) break;
  }
  return answer;
}

/** An `import` of it would also load `fetch`, and take a tenth of a short run. */
export const nodeHttp = () => process.getBuiltinModule('node:http');
