import { InputError, isLoopback, type ClusterInfo, type LudusApi } from '@ludus/contracts';
import type { Context } from '@ludus/evaluations';
import type { Queue } from '@ludus/queue';
import { ServiceProcess, type ServiceFlags } from './service-process.ts';

const DEFAULT_PORT = 7700;
/** A worker is often started together with its coordinator. */
const COORDINATOR_WAIT_MS = 15_000;
/** Under `serve`, the rest of the grace is its worker's. */
const SHARED_DRAIN_MS = 2000;

/** Says whether a server at this address can be reached from other machines, which takes a token. */
function requireTokenIfExposed({ flags: { host }, settings }: ServiceProcess): boolean {
  const { adminToken, access } = settings;
  if (access.reading === 'token' && adminToken === undefined)
    throw new InputError('LUDUS_READING=token needs LUDUS_ADMIN_TOKEN, or everyone is an admin');
  if (!isLoopback(host) && adminToken === undefined) {
    throw new InputError(
      `without LUDUS_ADMIN_TOKEN a server listens on loopback only, and not on "${host}"`,
    );
  }
  return !isLoopback(host);
}

function requireRedis({ settings }: ServiceProcess, what: string): void {
  if (settings.redisUrl === undefined) {
    throw new InputError(
      `${what} needs LUDUS_REDIS_URL, to reach the other services. "ludus serve" runs all three without it`,
    );
  }
}

async function addCoordinator(
  running: ServiceProcess,
  { store, queue, quotas, kinds }: Context,
  exposed: boolean,
  drainMs = running.graceMs,
): Promise<void> {
  const { startCoordinator } = await import('@ludus/coordinator');
  const { host, port = DEFAULT_PORT } = running.flags;
  const { access, adminToken, sandbox, stuckMs } = running.settings;
  const setup = {
    ...running.common('coordinator'),
    ...{ store, queue, quotas, kinds, host, port, stuckMs },
    urlHosts: sandbox.urls.hosts,
    access: { ...access, adminToken, exposed },
    version: running.version,
  };
  running.own(await startCoordinator(setup, drainMs));
}

async function addResults(
  running: ServiceProcess,
  { store, queue, kinds }: Context,
): Promise<void> {
  const { startResults } = await import('@ludus/results');
  const { replayBudgetBytes } = running.settings;
  running.own(
    await startResults({ ...running.common('results'), store, queue, kinds, replayBudgetBytes }),
  );
}

async function addWorker(
  running: ServiceProcess,
  queue: Queue,
  exposed: boolean,
  api: Pick<LudusApi, 'readPackage' | 'bots'>,
): Promise<void> {
  const { startWorker } = await import('@ludus/worker');
  const { settings, graceMs } = running;
  const { redisUrl, jobs: slots, sandbox } = settings;
  running.own(
    await startWorker({
      ...running.common('worker'),
      queue,
      redisUrl,
      slots,
      sandbox: { ...sandbox, strict: true },
      // Tokens are for strangers, whom a proxy can bring to loopback too.
      exposed: exposed || (settings.adminToken ?? settings.token) !== undefined,
      readPackage: (hash) => api.readPackage(hash),
      findErased: (hashes) => api.bots.erasedAmong(hashes),
      graceMs,
    }),
  );
}

function requireAccess(cluster: ClusterInfo): ClusterInfo {
  if (cluster.authorized) return cluster;
  throw new InputError(
    "a worker needs a worker's or an admin's token in LUDUS_TOKEN, to fetch bots",
  );
}

const SERVICES = {
  async serve(running: ServiceProcess) {
    const { jobs } = running.settings;
    const exposed = requireTokenIfExposed(running);
    if (jobs === 0) requireRedis(running, '--jobs 0');
    const { api, local } = await running.connect();
    // They stop in reverse, so the worker's last batches are still stored.
    await addResults(running, local);
    if (jobs > 0) await addWorker(running, local.queue, exposed, api);
    await addCoordinator(running, local, exposed, SHARED_DRAIN_MS);
  },

  async coordinator(running: ServiceProcess) {
    const exposed = requireTokenIfExposed(running);
    requireRedis(running, 'a coordinator');
    await addCoordinator(running, (await running.connect()).local, exposed);
  },

  async results(running: ServiceProcess) {
    requireRedis(running, 'the results service');
    await addResults(running, (await running.connect()).local);
    await running.serveProbes();
  },

  async worker(running: ServiceProcess) {
    requireRedis(running, 'a worker');
    const client = running.workspace.server;
    if (!client)
      throw new InputError(
        'a worker needs LUDUS_SERVER or --server, to fetch bots from the coordinator',
      );
    const queue = await running.openQueue();
    const { exposed } = requireAccess(
      await running.waitFor(() => client.getCluster(), COORDINATOR_WAIT_MS),
    );
    running.probes.need('coordinator', () => client.getCluster().then(requireAccess));
    // It is not ready before it has tried its sandboxes.
    running.probes.need('sandboxes', () => Promise.reject(new Error('they are being tried')));
    // First, so that the probes still answer while the worker drains.
    await running.serveProbes();
    await addWorker(running, queue, exposed, client);
    running.probes.need('sandboxes', () => Promise.resolve());
  },
};

export type ServiceName = keyof typeof SERVICES;

export function runService(name: ServiceName, flags: ServiceFlags, version: string): Promise<void> {
  const running = new ServiceProcess(flags, version);
  return running.run(() => SERVICES[name](running));
}
