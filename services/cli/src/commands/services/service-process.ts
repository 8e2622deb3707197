import { InputError, ServiceError, messageOf } from '@ludus/contracts';
import { openLudus, type Settings, type Workspace } from '@ludus/ludus';
import type { OpenOptions } from '@ludus/ludus/requests';
import { openQueue, type Queue } from '@ludus/queue';
import { Probes, createLogger, serveProbes, type ServiceLogger } from '@ludus/telemetry';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, onInterrupt } from '../../terminal.ts';

export interface ServiceFlags extends OpenOptions {
  readonly host: string;
  readonly port?: number;
  readonly grace?: number;
}

/** Under the 30 s that Kubernetes waits before it kills a pod. */
const DEFAULT_GRACE_MS = 25_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 1000;
const CLOSING_MS = 4000;
const LISTEN_ERRORS = ['EADDRINUSE', 'EADDRNOTAVAIL', 'EACCES', 'ENOTFOUND', 'EAI_AGAIN'];

/** One process that runs services: it owns what they share, and closes all in reverse order. */
export class ServiceProcess {
  readonly workspace: Workspace;
  readonly settings: Settings;
  readonly graceMs: number;
  readonly probes: Probes;
  private readonly logger: ServiceLogger;
  private readonly owned: { close(): unknown }[] = [];

  constructor(
    readonly flags: ServiceFlags,
    readonly version: string,
  ) {
    this.workspace = this.own(openLudus(flags)).workspace;
    this.settings = this.workspace.settings;
    this.graceMs = flags.grace ?? DEFAULT_GRACE_MS;
    const { access, adminToken, logLevel } = this.settings;
    const tokens = [access.metricsToken, adminToken].filter((token) => token !== undefined);
    this.probes = new Probes(access.reading === 'public' ? 'public' : tokens);
    this.logger = createLogger(logLevel);
  }

  /** Returns once a signal has stopped what `start` started. */
  async run(start: () => Promise<void>): Promise<void> {
    const stopped = new Promise<void>(onInterrupt);
    try {
      await Promise.race([start(), stopped]);
      await stopped;
      this.logger.info({}, 'stopping');
    } catch (error) {
      const { code = '', syscall = '' } = error as NodeJS.ErrnoException;
      if (!LISTEN_ERRORS.includes(code) || !['listen', 'getaddrinfo'].includes(syscall))
        throw error;
      throw new InputError(
        `cannot listen there (${messageOf(error)}); choose another --port or --host`,
      );
    } finally {
      await this.close();
    }
  }

  private async close(): Promise<void> {
    this.probes.markStopping();
    // A client whose server has gone silent waits for ever. Whatever is dropped here is played again.
    const deadline = setTimeout(() => {
      this.logger.error({}, 'Redis or the database does not answer; stopping without it');
      process.exit(EXIT.failed);
    }, this.graceMs + CLOSING_MS);
    for (const part of this.owned.toReversed()) await part.close();
    clearTimeout(deadline);
  }

  own<Part extends { close(): unknown }>(part: Part): Part {
    this.owned.push(part);
    return part;
  }

  /** What each service is started with. */
  common(service: string): { probes: Probes; logger: ServiceLogger } {
    return { probes: this.probes, logger: this.logger.child({ service }) };
  }

  /** Under Compose or Kubernetes everything starts at once, so it tries again for a while. Each new reason is logged once. */
  async waitFor<Value>(reach: () => Promise<Value>, usualMs = 0): Promise<Value> {
    const giveUpAt = performance.now() + (this.settings.waitMs ?? usualMs);
    let told = '';
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        return await reach();
      } catch (error) {
        if (!(error instanceof ServiceError) || performance.now() >= giveUpAt) throw error;
        if (error.message !== told) this.logger.info({ reason: error.message }, 'waiting to start');
        told = error.message;
      }
      await sleep(pauseMs);
    }
  }

  async openQueue(): Promise<Queue> {
    const queue = this.own(
      await this.waitFor(() => openQueue(this.settings.redisUrl, this.logger)),
    );
    this.probes.need('queue', () => queue.workers());
    return queue;
  }

  /** Opens the queue and the store. */
  async connect() {
    const queue = await this.openQueue();
    const store = await this.waitFor(() => this.workspace.openStore('write'));
    this.probes.need('store', () => store.ping());
    this.probes.need('disk', () => store.requireRoom());
    return this.workspace.connect(store, queue);
  }

  async serveProbes(): Promise<void> {
    const { host, port } = this.flags;
    if (port === undefined) return;
    const { server, address } = await serveProbes(this.probes, host, port);
    this.own(server);
    this.logger.info(
      { url: `http://${host.includes(':') ? `[${host}]` : host}:${address.port}` },
      'listening',
    );
  }
}
