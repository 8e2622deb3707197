import type { Server, ServerResponse } from 'node:http';
import { Server as Listener } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onEnd } from './connections.ts';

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
