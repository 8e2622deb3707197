import { messageOf } from '@ludus/contracts';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Registry, collectDefaultMetrics } from 'prom-client';

export const PROBE_PATHS = ['/metrics', '/healthz', '/readyz'];
const CHECK_MS = 3000;

interface ProbeAnswer {
  readonly status: number;
  readonly contentType: string;
  readonly body: string;
}

const json = (status: number, body: object) => ({
  status,
  contentType: 'application/json',
  body: JSON.stringify(body),
});

/** The metrics, health and readiness of one process, whichever services run in it. */
export class Probes {
  readonly registry = new Registry();
  private readonly needs = new Map<string, () => Promise<unknown>>();
  private stopping = false;

  constructor() {
    collectDefaultMetrics({ register: this.registry, prefix: 'ludus_' });
  }

  /** The process is ready while every such check passes. It is healthy regardless: a restart would not help. */
  need(name: string, check: () => Promise<unknown>): void {
    this.needs.set(name, check);
  }

  markStopping(): void {
    this.stopping = true;
  }

  async answer(path: string): Promise<ProbeAnswer> {
    if (path === '/healthz') return json(200, { status: 'ok' });
    if (path === '/readyz') return this.readiness();
    if (path !== '/metrics') return json(404, { routes: PROBE_PATHS });
    return {
      status: 200,
      contentType: this.registry.contentType,
      body: await this.registry.metrics(),
    };
  }

  private async readiness(): Promise<ProbeAnswer> {
    if (this.stopping) return json(503, { status: 'stopping' });
    // Only names, since anyone may ask and the errors hold addresses.
    const silence = sleep(CHECK_MS, false, { ref: false });
    const checks = [...this.needs].map(async ([name, check]) => {
      const passed = await Promise.race([check().then(() => true), silence]).catch(() => false);
      return passed ? [] : [name];
    });
    const lacking = (await Promise.all(checks)).flat();
    return lacking.length > 0
      ? json(503, { status: 'waiting', lacking })
      : json(200, { status: 'ready' });
  }
}

/** For a service that has no other routes. */
export async function serveProbes(
  probes: Probes,
  host: string,
  port: number,
): Promise<{ server: Server; address: AddressInfo }> {
  const server = createServer((request, response) => {
    void probes
      .answer(request.url?.split('?')[0] ?? '')
      .catch((error: unknown) => json(500, { error: messageOf(error) }))
      .then(({ status, contentType, body }) =>
        response.writeHead(status, { 'content-type': contentType }).end(body),
      );
  });
  await once(server.listen(port, host), 'listening');
  return { server, address: server.address() as AddressInfo };
}
