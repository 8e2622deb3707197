import type { Queue } from '@ludus/queue';
import type { FindErased, SandboxSettings } from '@ludus/runners';
import type { Probes, ServiceLogger } from '@ludus/telemetry';

export const SETUP = Symbol('worker setup');

/** Whoever starts the service owns these, and closes them after it. */
export interface WorkerSetup {
  readonly queue: Queue;
  /** Without it, the queue is this process's own. */
  readonly redisUrl: string | undefined;
  readonly readPackage: (hash: string) => Promise<Uint8Array>;
  readonly findErased: FindErased;
  readonly slots: number;
  readonly sandbox?: SandboxSettings;
  /** Its bots may be strangers': they arrive through a server that has tokens. */
  readonly exposed?: boolean;
  /** How long batches under way may take to finish, once the worker is told to stop. */
  readonly graceMs: number;
  readonly probes: Probes;
  readonly logger: ServiceLogger;
}
