import { LudusClient } from '@ludus/client';
import { InputError, type ClusterInfo, type LudusApi } from '@ludus/contracts';
import { createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { ServiceProcess, requireTokenIfExposed, type Address } from './service-process.ts';
import { readSettings, type Settings } from '../../../../../libs/ludus/src/settings.ts';
import { VERSION } from '../../version.ts';

const DEFAULT_PORT = 7700;
/** A worker is often started together with its coordinator. */
const COORDINATOR_WAIT_MS = 15_000;
/** Under `serve`, the rest of the grace is its worker's. */
const SHARED_DRAIN_MS = 2000;

interface ServiceFlags extends Address {
  readonly server?: string;
  readonly data?: string;
  readonly jobs?: number;
  readonly grace?: number;
  readonly sandbox?: Settings['sandbox']['choice'];
}

interface Shared {
  readonly running: ServiceProcess;
  readonly settings: Settings;
  readonly flags: ServiceFlags;
  readonly queue: Queue;
}

function requireRedis({ redisUrl }: Settings, what: string): void {
  if (redisUrl === undefined) {
    throw new InputError(
      `${what} needs LUDUS_REDIS_URL, to reach the other services. "ludus serve" runs all three without it`,
    );
  }
}

async function addCoordinator(
  { running, settings, flags, queue }: Shared,
  store: Store,
  exposed: boolean,
  drainMs = settings.graceMs,
): Promise<void> {
  const { startCoordinator } = await import('@ludus/coordinator');
  const { quotas, adminToken, access } = settings;
  const address = { host: flags.host, port: flags.port ?? DEFAULT_PORT };
  running.own(
    await startCoordinator(
      {
        ...running.common('coordinator'),
        ...address,
        store,
        queue,
        quotas,
        urlHosts: settings.sandbox.urls.hosts,
        kinds: running.kinds,
        access: { ...access, adminToken, exposed },
        stuckMs: settings.stuckMs,
        version: VERSION,
      },
      drainMs,
    ),
  );
}

async function addResults({ running, settings, queue }: Shared, store: Store): Promise<void> {
  const { startResults } = await import('@ludus/results');
  const { replayBudgetBytes } = settings;
  running.own(
    await startResults({
      ...running.common('results'),
      store,
      queue,
      kinds: running.kinds,
      replayBudgetBytes,
    }),
  );
}

async function addWorker(
  { running, settings, queue }: Shared,
  exposed: boolean,
  api: Pick<LudusApi, 'readPackage' | 'bots'>,
): Promise<void> {
  const { startWorker } = await import('@ludus/worker');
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
      graceMs: settings.graceMs,
    }),
  );
}

function requireAccess(cluster: ClusterInfo): ClusterInfo {
  if (cluster.authorized) return cluster;
  throw new InputError(
    "a worker needs a worker's or an admin's token in LUDUS_TOKEN, to fetch bots",
  );
}

export function serve(flags: ServiceFlags): Promise<void> {
  const settings = readSettings(flags);
  const exposed = requireTokenIfExposed(flags, settings);
  if (settings.jobs === 0) requireRedis(settings, '--jobs 0');
  return ServiceProcess.run(settings, async (running) => {
    const shared = { running, settings, flags, queue: await running.openQueue() };
    const store = await running.openStore();
    const api = createStoredApi(
      createContext(store, shared.queue, settings.quotas, { kinds: running.kinds }),
    );
    // They stop in reverse, so the worker's last batches are still stored.
    await addResults(shared, store);
    if (settings.jobs > 0) await addWorker(shared, exposed, api);
    await addCoordinator(shared, store, exposed, SHARED_DRAIN_MS);
  });
}

export function coordinator(flags: ServiceFlags): Promise<void> {
  const settings = readSettings(flags);
  const exposed = requireTokenIfExposed(flags, settings);
  requireRedis(settings, 'a coordinator');
  return ServiceProcess.run(settings, async (running) => {
    await addCoordinator(
      { running, settings, flags, queue: await running.openQueue() },
      await running.openStore(),
      exposed,
    );
  });
}

export function results(flags: ServiceFlags): Promise<void> {
  const settings = readSettings(flags);
  requireRedis(settings, 'the results service');
  return ServiceProcess.run(settings, async (running) => {
    await addResults(
      { running, settings, flags, queue: await running.openQueue() },
      await running.openStore(),
    );
    await running.serveProbes(flags);
  });
}

export function worker(flags: ServiceFlags): Promise<void> {
  const settings = readSettings(flags);
  requireRedis(settings, 'a worker');
  if (settings.server === undefined)
    throw new InputError(
      'a worker needs LUDUS_SERVER or --server, to fetch bots from the coordinator',
    );
  const client = new LudusClient(settings.server, settings.token);
  return ServiceProcess.run(settings, async (running) => {
    const queue = await running.openQueue();
    const { exposed } = requireAccess(
      await running.waitFor(() => client.getCluster(), COORDINATOR_WAIT_MS),
    );
    running.probes.need('coordinator', () => client.getCluster().then(requireAccess));
    // It is not ready before it has tried its sandboxes.
    running.probes.need('sandboxes', () => Promise.reject(new Error('they are being tried')));
    // First, so that the probes still answer while the worker drains.
    await running.serveProbes(flags);
    await addWorker({ running, settings, flags, queue }, exposed, client);
    running.probes.need('sandboxes', () => Promise.resolve());
  });
}
