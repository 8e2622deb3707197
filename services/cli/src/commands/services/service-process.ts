import { InputError, isLoopback, messageOf } from '@ludus/contracts';
import { Kinds, openStore } from '@ludus/evaluations';
import { openQueue, type Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { Probes, createLogger, serveProbes, type ServiceLogger } from '@ludus/telemetry';
import { EXIT } from '../../exit-status.ts';
import { onInterrupt } from '../../interrupt.ts';
import { patiently } from '../../patience.ts';
import type { Settings } from '../../../../../libs/ludus/src/settings.ts';

export interface Address {
  readonly host: string;
  readonly port?: number;
}

const CLOSING_MS = 4000;
const LISTEN_ERRORS = ['EADDRINUSE', 'EADDRNOTAVAIL', 'EACCES', 'ENOTFOUND', 'EAI_AGAIN'];

/** Says whether a server at this address can be reached from other machines, which takes a token. */
export function requireTokenIfExposed(
  { host }: Address,
  { adminToken, access }: Settings,
): boolean {
  if (access.reading === 'token' && adminToken === undefined)
    throw new InputError('LUDUS_READING=token needs LUDUS_ADMIN_TOKEN, or everyone is an admin');
  if (!isLoopback(host) && adminToken === undefined) {
    throw new InputError(
      `without LUDUS_ADMIN_TOKEN a server listens on loopback only, and not on "${host}"`,
    );
  }
  return !isLoopback(host);
}

/** One process that runs services: it owns what they share, and closes all in reverse order. */
export class ServiceProcess {
  readonly kinds = new Kinds();
  readonly probes: Probes;
  readonly logger: ServiceLogger;
  private readonly owned: { close(): unknown }[] = [];

  private constructor(private readonly settings: Settings) {
    const { access, adminToken } = settings;
    const tokens = [access.metricsToken, adminToken].filter((token) => token !== undefined);
    this.probes = new Probes(access.reading === 'public' ? 'public' : tokens);
    this.logger = createLogger(settings.logLevel);
  }

  /** Returns once a signal has stopped what `start` started. */
  static async run(
    settings: Settings,
    start: (process: ServiceProcess) => Promise<void>,
  ): Promise<void> {
    const running = new ServiceProcess(settings);
    const stopped = new Promise<void>(onInterrupt);
    try {
      await Promise.race([start(running), stopped]);
      await stopped;
      running.logger.info({}, 'stopping');
    } catch (error) {
      const { code = '', syscall = '' } = error as NodeJS.ErrnoException;
      if (!LISTEN_ERRORS.includes(code) || !['listen', 'getaddrinfo'].includes(syscall))
        throw error;
      throw new InputError(
        `cannot listen there (${messageOf(error)}); choose another --port or --host`,
      );
    } finally {
      await running.close();
    }
  }

  private async close(): Promise<void> {
    this.probes.markStopping();
    // A client whose server has gone silent waits for ever. Whatever is dropped here is played again.
    const deadline = setTimeout(() => {
      this.logger.error({}, 'Redis or the database does not answer; stopping without it');
      process.exit(EXIT.failed);
    }, this.settings.graceMs + CLOSING_MS);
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

  /** Under Compose or Kubernetes everything starts at once. */
  waitFor<Value>(reach: () => Promise<Value>, usualMs = 0): Promise<Value> {
    return patiently(this.settings.waitMs ?? usualMs, this.logger, reach);
  }

  async openQueue(): Promise<Queue> {
    const queue = this.own(
      await this.waitFor(() => openQueue(this.settings.redisUrl, this.logger)),
    );
    this.probes.need('queue', () => queue.workers());
    return queue;
  }

  async openStore(): Promise<Store> {
    const store = this.own(await this.waitFor(() => openStore(this.settings)));
    this.probes.need('store', () => store.ping());
    this.probes.need('disk', () => store.requireRoom());
    return store;
  }

  async serveProbes({ host, port }: Address): Promise<void> {
    if (port === undefined) return;
    const { server, address } = await serveProbes(this.probes, host, port);
    this.own(server);
    this.logger.info(
      { url: `http://${host.includes(':') ? `[${host}]` : host}:${address.port}` },
      'listening',
    );
  }
}
