import type { Lease } from '@ludus/store';

/** What has befallen a lease. Resuming its evaluation clears it. */
export interface History {
  /** What the last look at its job saw, and for how long looks have seen the same. */
  seen: string;
  quietMs: number;
  takeovers: number;
  /** Attempts that died with their worker, got stuck or failed, for whatever cause. */
  losses: number;
  /** The evidence that its one sample is the cause. */
  strikes: number;
  failedOn: string[];
}

/** One loss is everyday. After two, the batch is split and its parts are played alone. */
const SUSPECT_LOSSES = 2;

export function historyOf({ history }: Lease): History {
  if (history !== null) return JSON.parse(history) as History;
  return { seen: '', quietMs: 0, takeovers: 0, losses: 0, strikes: 0, failedOn: [] };
}

export function withHistory(lease: Lease, changes: Partial<History>): Lease {
  return { ...lease, history: JSON.stringify({ ...historyOf(lease), ...changes }) };
}

export const isSuspect = (lease: Lease) => historyOf(lease).losses >= SUSPECT_LOSSES;

/** To be issued again, no sooner than `deadline`. */
export function recalled(lease: Lease, deadline = 0): Lease {
  return withHistory({ ...lease, issued: 0, deadline }, { seen: '', quietMs: 0 });
}
