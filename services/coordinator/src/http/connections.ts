import { InputError } from '@ludus/contracts';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { Server as Listener, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Each may hold up to 16 KB of headers that have yet to end. */
const MOST_IDLE = 2048;
/** Requests that were sent on one connection without waiting for their answers. */
const MOST_PIPELINED = 16;

const STALLED_MS = 60_000;

const ENDED = new InputError('the connection was closed');
const endings = new WeakMap<IncomingMessage, AbortSignal>();

/** Aborted once the answer has been sent, or its connection has closed. */
export function endOf(request: IncomingMessage): AbortSignal {
  const signal = endings.get(request);
  if (!signal) throw new Error(`the connection of ${request.url ?? ''} is not tracked`);
  return signal;
}

export function onEnd(request: IncomingMessage, listener: () => void): void {
  const signal = endOf(request);
  if (signal.aborted) listener();
  else signal.addEventListener('abort', listener);
}

/** For an answer that holds something until it has been read, so that a client who stops reading lets go of it. */
export function closeIfStalled(request: IncomingMessage, ms = STALLED_MS): void {
  if (!endOf(request).aborted) request.socket.setTimeout(ms);
}

/** Bounds what connections hold before it is known whose they are. */
export function trackConnections(server: Server): void {
  const idle = new Set<Socket>();
  const requests = new WeakMap<Socket, Set<AbortController>>();
  const markIdle = (socket: Socket) => {
    idle.add(socket);
    for (const oldest of idle) {
      if (idle.size <= MOST_IDLE) break;
      idle.delete(oldest);
      oldest.destroy();
    }
  };

  server.on('connection', (socket: Socket) => {
    const open = new Set<AbortController>();
    requests.set(socket, open);
    markIdle(socket);
    // A response that waits behind another on its connection has no `close` event of its own.
    socket.once('close', () => {
      idle.delete(socket);
      for (const ending of open) ending.abort(ENDED);
    });
  });
  server.prependListener('request', (request, response) => {
    const { socket } = request;
    const open = requests.get(socket) ?? new Set();
    const ending = new AbortController();
    endings.set(request, ending.signal);
    idle.delete(socket);
    if (open.add(ending).size > MOST_PIPELINED) socket.destroy();
    response.once('close', () => {
      ending.abort(ENDED);
      open.delete(ending);
      if (open.size === 0 && !socket.destroyed) markIdle(socket);
    });
  });
}

const POLL_MS = 25;

/** A stream may go on for hours, and its reader can resume it at another coordinator. */
const isStreaming = (response: ServerResponse) => response.headersSent && !response.writableEnded;

/** Returns a function that stops listening, and gives the requests under way some time to end. */
export function drainable(server: Server): (graceMs: number) => Promise<void> {
  const open = new Set<ServerResponse>();
  server.on('request', (request, response) => {
    open.add(response);
    onEnd(request, () => open.delete(response));
  });
  return async (graceMs) => {
    // HTTP's own close would also cut the answers that are written but not yet sent.
    Listener.prototype.close.call(server);
    for (const giveUpAt = performance.now() + graceMs; performance.now() < giveUpAt;) {
      if ([...open].every(isStreaming)) return;
      // So that the client's next request finds another coordinator.
      for (const response of open) response.shouldKeepAlive = false;
      await sleep(POLL_MS);
    }
  };
}
