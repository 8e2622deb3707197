import type { Backend, AccessRules } from '@ludus/ludus/access';
import type { Probes, ServiceLogger } from '@ludus/telemetry';

export const SETUP = Symbol('coordinator setup');

/** Whoever starts the service owns these, and closes them after it. */
export interface CoordinatorSetup extends Backend {
  readonly access: AccessRules & {
    /** The addresses and ranges whose X-Forwarded-For is believed. */
    readonly proxies?: readonly string[];
  };
  readonly host: string;
  readonly port: number;
  /** How long a job may go without a move, on top of what its move limit allows. */
  readonly stuckMs?: number | undefined;
  readonly version: string;
  readonly probes: Probes;
  readonly logger: ServiceLogger;
}
