import {
  InputError,
  ServiceError,
  isLoopback,
  messageOf,
  type ClusterInfo,
  type LudusApi,
} from '@ludus/contracts';
import type { Context } from '@ludus/evaluations';
import { Ludus } from '@ludus/ludus';
import type { OpenOptions } from '@ludus/ludus/requests';
import { openQueue, type Queue } from '@ludus/queue';
import { Probes, createLogger, serveProbes, type ServiceLogger } from '@ludus/telemetry';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, onInterrupt, urlOf } from '../../terminal.ts';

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
const DEFAULT_PORT = 7700;
/** A worker is often started together with its coordinator. */
const COORDINATOR_WAIT_MS = 15_000;
/** Under `serve`, the rest of the grace is its worker's. */
const SHARED_DRAIN_MS = 2000;

export type ServiceName = 'serve' | 'coordinator' | 'worker' | 'results';

function requireAccess(cluster: ClusterInfo): ClusterInfo {
  if (cluster.authorized) return cluster;
  throw new InputError(
    "a worker needs a worker's or an admin's token in LUDUS_TOKEN, to fetch bots",
  );
}

/** One process that runs services: it opens what they share, and stops them on a signal. */
export class ServiceProcess extends Ludus {
  private readonly graceMs: number;
  private readonly probes: Probes;
  private readonly log = createLogger(this.settings.logLevel);

  constructor(
    private readonly flags: ServiceFlags,
    private readonly version: string,
  ) {
    super(flags);
    this.graceMs = flags.grace ?? DEFAULT_GRACE_MS;
    const { access, adminToken } = this.settings;
    const tokens = [access.metricsToken, adminToken].filter((token) => token !== undefined);
    this.probes = new Probes(access.reading === 'public' ? 'public' : tokens);
  }

  /** Returns once a signal has stopped it. */
  async run(name: ServiceName): Promise<void> {
    const stopped = new Promise<void>(onInterrupt);
    try {
      await Promise.race([this[name](), stopped]);
      await stopped;
      this.log.info({}, 'stopping');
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

  override async close(): Promise<void> {
    this.probes.markStopping();
    // A client whose server has gone silent waits for ever. Whatever is dropped here is played again.
    const deadline = setTimeout(() => {
      this.log.error({}, 'Redis or the database does not answer; stopping without it');
      process.exit(EXIT.failed);
    }, this.graceMs + CLOSING_MS);
    await super.close();
    clearTimeout(deadline);
  }

  private async serve(): Promise<void> {
    const { jobs } = this.settings;
    const exposed = this.requireTokenIfExposed();
    if (jobs === 0) this.requireRedis('--jobs 0');
    const { api, local } = await this.openShared();
    await this.requireTokenIfShared(local);
    // They stop in reverse, so the worker's last batches are still stored.
    await this.addResults(local);
    if (jobs > 0) await this.addWorker(local.queue, exposed, api);
    await this.addCoordinator(local, exposed, SHARED_DRAIN_MS);
  }

  private async coordinator(): Promise<void> {
    const exposed = this.requireTokenIfExposed();
    this.requireRedis('a coordinator');
    const { local } = await this.openShared();
    await this.requireTokenIfShared(local);
    await this.addCoordinator(local, exposed, this.graceMs);
  }

  private async results(): Promise<void> {
    this.requireRedis('the results service');
    await this.addResults((await this.openShared()).local);
    await this.serveProbes();
  }

  private async worker(): Promise<void> {
    this.requireRedis('a worker');
    const client = this.server;
    if (!client)
      throw new InputError(
        'a worker needs LUDUS_SERVER or --server, to fetch bots from the coordinator',
      );
    const queue = await this.openQueue();
    const cluster = await this.waitFor(() => client.getCluster(), COORDINATOR_WAIT_MS);
    const { exposed } = requireAccess(cluster);
    this.probes.need('coordinator', () => client.getCluster().then(requireAccess));
    // It is not ready before it has tried its sandboxes.
    this.probes.need('sandboxes', () => Promise.reject(new Error('they are being tried')));
    // First, so that the probes still answer while the worker drains.
    await this.serveProbes();
    await this.addWorker(queue, exposed, client);
    this.probes.need('sandboxes', () => Promise.resolve());
  }

  private async addCoordinator(shared: Context, exposed: boolean, drainMs: number): Promise<void> {
    const { startCoordinator } = await import('@ludus/coordinator');
    const { store, queue, quotas, kinds } = shared;
    const { host, port = DEFAULT_PORT } = this.flags;
    const { access, adminToken, sandbox, stuckMs } = this.settings;
    const setup = {
      ...this.common('coordinator'),
      ...{ store, queue, quotas, kinds, host, port, stuckMs },
      urlHosts: sandbox.urls.hosts,
      access: { ...access, adminToken, exposed },
      version: this.version,
    };
    this.own(await startCoordinator(setup, drainMs));
  }

  private async addResults({ store, queue, kinds }: Context): Promise<void> {
    const { startResults } = await import('@ludus/results');
    const { replayBudgetBytes } = this.settings;
    const setup = { ...this.common('results'), store, queue, kinds, replayBudgetBytes };
    this.own(await startResults(setup));
  }

  private async addWorker(queue: Queue, exposed: boolean, api: LudusApi): Promise<void> {
    const { startWorker } = await import('@ludus/worker');
    const { redisUrl, jobs: slots, sandbox, adminToken, token } = this.settings;
    const worker = await startWorker({
      ...this.common('worker'),
      ...{ queue, redisUrl, slots, graceMs: this.graceMs },
      sandbox: { ...sandbox, strict: true },
      // Tokens are for strangers, whom a proxy can bring to loopback too.
      exposed: exposed || (adminToken ?? token) !== undefined,
      readPackage: (hash, range) => api.readPackage(hash, range),
      findErased: (hashes) => api.bots.erasedAmong(hashes),
    });
    this.own(worker);
  }

  /** Says whether a server at this address can be reached from other machines, which takes a token. */
  private requireTokenIfExposed(): boolean {
    const { host } = this.flags;
    const { adminToken, access } = this.settings;
    if (access.reading === 'token' && adminToken === undefined)
      throw new InputError('LUDUS_READING=token needs LUDUS_ADMIN_TOKEN, or everyone is an admin');
    if (!isLoopback(host) && adminToken === undefined) {
      throw new InputError(
        `without LUDUS_ADMIN_TOKEN a server listens on loopback only, and not on "${host}"`,
      );
    }
    return !isLoopback(host);
  }

  /** One forgotten setting would otherwise show members' bots to every user of the machine. */
  private async requireTokenIfShared({ store }: Context): Promise<void> {
    if (this.settings.adminToken === undefined && (await store.accounts.hasMembers())) {
      throw new InputError(
        "this store holds tokens or members' bots, so its server needs LUDUS_ADMIN_TOKEN, or everyone is an admin. A new value will do",
      );
    }
  }

  private requireRedis(what: string): void {
    if (this.settings.redisUrl === undefined) {
      throw new InputError(
        `${what} needs LUDUS_REDIS_URL, to reach the other services. "ludus serve" runs all three without it`,
      );
    }
  }

  /** What each service is started with. */
  private common(service: string): { probes: Probes; logger: ServiceLogger } {
    return { probes: this.probes, logger: this.log.child({ service }) };
  }

  /** Under Compose or Kubernetes everything starts at once, so it tries again for a while. Each new reason is logged once. */
  private async waitFor<Value>(reach: () => Promise<Value>, usualMs = 0): Promise<Value> {
    const giveUpAt = performance.now() + (this.settings.waitMs ?? usualMs);
    let told = '';
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        return await reach();
      } catch (error) {
        if (!(error instanceof ServiceError) || performance.now() >= giveUpAt) throw error;
        if (error.message !== told) this.log.info({ reason: error.message }, 'waiting to start');
        told = error.message;
      }
      await sleep(pauseMs);
    }
  }

  private async openQueue(): Promise<Queue> {
    const queue = this.own(await this.waitFor(() => openQueue(this.settings.redisUrl, this.log)));
    this.probes.need('queue', () => queue.workers());
    return queue;
  }

  private async openShared() {
    const queue = await this.openQueue();
    const store = await this.waitFor(() => this.openStore('write'));
    this.probes.need('store', () => store.ping());
    this.probes.need('disk', () => store.requireRoom());
    return this.connect(store, queue);
  }

  private async serveProbes(): Promise<void> {
    const { host, port } = this.flags;
    if (port === undefined) return;
    const { server, address } = await serveProbes(this.probes, host, port);
    this.own(server);
    this.log.info({ url: urlOf(host, address.port) }, 'listening');
  }
}
