import { messageOf } from '@ludus/contracts';
import { hash, timingSafeEqual } from 'node:crypto';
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

/** Who may read the metrics that name ladders and bots: anyone, or whoever has one of these tokens. */
type Readers = 'public' | readonly string[];

const digestOf = (token: string) => hash('sha256', token, 'buffer');

function isAmong(readers: Readers, authorization = ''): boolean {
  if (readers === 'public') return true;
  const given = /^Bearer +(.+)$/i.exec(authorization)?.[1];
  return (
    given !== undefined &&
    readers.some((token) => timingSafeEqual(digestOf(given), digestOf(token)))
  );
}

/** The metrics, health and readiness of one process, whichever services run in it. */
export class Probes {
  /** For anyone. No label here may hold a name that a user chose. */
  readonly registry = new Registry();
  /** For its readers alone. */
  readonly standings = new Registry();
  private readonly needs = new Map<string, () => Promise<unknown>>();
  private stopping = false;

  constructor(private readonly readers: Readers) {
    collectDefaultMetrics({ register: this.registry, prefix: 'ludus_' });
  }

  /** The process is ready while every such check passes. It is healthy regardless: a restart would not help. */
  need(name: string, check: () => Promise<unknown>): void {
    this.needs.set(name, check);
  }

  markStopping(): void {
    this.stopping = true;
  }

  async answer(path: string, authorization: string | undefined): Promise<ProbeAnswer> {
    if (path === '/healthz') return json(200, { status: 'ok' });
    if (path === '/readyz') return this.readiness();
    if (path !== '/metrics') return json(404, { routes: PROBE_PATHS });
    const { registry, standings, readers } = this;
    const shown = isAmong(readers, authorization)
      ? Registry.merge([registry, standings])
      : registry;
    return { status: 200, contentType: registry.contentType, body: await shown.metrics() };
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
      .answer(request.url?.split('?')[0] ?? '', request.headers.authorization)
      .catch((error: unknown) => json(500, { error: messageOf(error) }))
      .then(({ status, contentType, body }) =>
        response.writeHead(status, { 'content-type': contentType }).end(body),
      );
  });
  await once(server.listen(port, host), 'listening');
  return { server, address: server.address() as AddressInfo };
}
