import type { Quotas } from '@ludus/contracts';
import type { AllowedHosts } from '@ludus/programs';
import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import type { Probes, ServiceLogger } from '@ludus/telemetry';

export const SETUP = Symbol('coordinator setup');
export const API = Symbol('LudusApi');

export interface AccessSettings {
  /** A worker's token that needs no row in the store. */
  readonly workerToken?: string | undefined;
  /** Of standings and replays; `public` by default. */
  readonly reading?: 'public' | 'token' | undefined;
  /** The addresses and ranges whose X-Forwarded-For is believed. */
  readonly proxies?: readonly string[];
}

/** Whoever starts the service owns these, and closes them after it. */
export interface CoordinatorSetup {
  readonly store: Store;
  readonly queue: Queue;
  readonly quotas: Quotas;
  /** Of bots behind URLs; none by default. */
  readonly urlHosts?: AllowedHosts;
  readonly host: string;
  readonly port: number;
  /** `host` reaches beyond loopback. */
  readonly exposed: boolean;
  readonly adminToken: string | undefined;
  readonly access?: AccessSettings;
  /** How long a job may go without a move, on top of what its move limit allows. */
  readonly stuckMs?: number | undefined;
  readonly version: string;
  readonly probes: Probes;
  readonly logger: ServiceLogger;
}
