// A bot in source that is an HTTP server. Its cell's supervisor carries the bytes of each request
// and response, so this process opens no connection to it.

import type { Conditions } from '@ludus/contracts';
import { excerpt, type Answer } from '@ludus/match';
import {
  mainOf,
  makesFlaskApp,
  shallowest,
  textOf,
  type BotPackage,
  type Launch,
} from '@ludus/programs';
import { Duplex } from 'node:stream';
import type { Heard } from '../sandbox/answer-reader.ts';
import { JSON_HEADERS, faultOfError, nodeHttp, readResponse } from '../url/http-exchange.ts';
import { causeIn, statedMemoryFault } from './faults.ts';
import SERVE_FLASK from './serve-flask.py?raw';

/** Room for a response's headers and the sizes of its chunks, beyond the limit on its body. */
export const FRAMING_BYTES = 64 * 1024;

/** A Flask app need not start a server itself. A bot's own "run" is left alone. */
export function launchServer(bot: BotPackage, usual: Launch): Launch {
  const { language, run } = bot.manifest;
  if (language !== 'python' || run !== undefined || mainOf(bot) === '') return usual;
  const [app] = shallowest(
    bot.files.filter((file) => file.path.endsWith('.py') && makesFlaskApp(textOf(file))),
  );
  if (!app) return usual;
  return { ...usual, command: ['python3', '-c', SERVE_FLASK, `./${mainOf(bot)}`, `./${app.path}`] };
}

export function requestTo(path: string, body: string): string {
  const headers = {
    Host: 'localhost',
    Connection: 'close',
    ...JSON_HEADERS,
    'Content-Length': Buffer.byteLength(body),
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [`POST ${path} HTTP/1.1`, ...lines, '', body].join('\r\n');
}

/** Node's own client reads the bytes, as it would those of a bot behind a URL. */
export async function readRelayed(heard: Heard, conditions: Conditions): Promise<Answer> {
  const { output, cpuMs, log } = heard;
  const recording = new Duplex({
    read: () => undefined,
    write: (_chunk, _encoding, done) => done(),
  });
  recording.push(output);
  recording.push(null);
  const { reply, fault } = await readResponse(
    nodeHttp()
      .request({ method: 'POST', createConnection: () => recording })
      .end(),
    conditions,
  ).catch((error: unknown) => ({ reply: '', fault: faultOfError(error) }));
  if (fault?.kind !== 'crash') return { reply, cpuMs, log, fault };
  // A framework turns an exception into a status, and leaves the reason in the log.
  const explained = statedMemoryFault(heard, conditions) ?? {
    ...fault,
    message: excerpt(fault.message + causeIn(log)),
  };
  return { reply, cpuMs, log, fault: explained };
}
