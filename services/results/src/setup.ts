import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import type { Probes, ServiceLogger } from '@ludus/telemetry';

export const SETUP = Symbol('results setup');

/** Whoever starts the service owns these, and closes them after it. */
export interface ResultsSetup {
  readonly store: Store;
  readonly queue: Queue;
  /** Without it, no replay is pruned. */
  readonly replayBudgetBytes?: number;
  readonly probes: Probes;
  readonly logger: ServiceLogger;
}
