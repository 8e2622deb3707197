// What to make of a lease whose deadline has passed, given what the queue says of its job. No I/O.

import { longestMoveMs, type EvaluationSpec, type WorkerInfo } from '@ludus/contracts';
import type { Trace } from '@ludus/queue';
import type { Lease } from '@ludus/store';
import { limitMsOf } from '../batch-size.ts';
import type { JobFailure } from './failures.ts';
import { historyOf, isSuspect, lookedAt, withHistory } from './history.ts';

/** A move's limit is in CPU time, and a busy machine takes longer. */
const WALL_PER_CPU = 3;
/** Before its first move, a worker may have to fetch an image and build. */
const BUILD_MS = 300_000;
const MAX_DOUBLINGS = 3;
const ABSENT = 'absent';

export interface Circumstances {
  readonly spec: EvaluationSpec;
  readonly workers: readonly WorkerInfo[];
  /** Other lanes have the evaluation's rules. */
  readonly otherLanes: boolean;
  /** Between two looks. Quiet is counted in looks, so that an outage is held against no job. */
  readonly leaseMs: number;
  readonly stuckMs: number;
}

export interface Finding {
  /** `lost`: the queue no longer has the job. `withdrawn`: it has waited too long for a worker. */
  readonly kind: 'alive' | 'lost' | 'withdrawn' | 'stuck' | 'died';
  readonly lease: Lease;
  /** What to hold against the lease. Nothing is known of a job whose claim was lost. */
  readonly failure?: JobFailure;
}

/** How long a job may go without a move. It doubles, so that even a slow worker that shows none gets through. */
export function patienceMs(
  lease: Lease,
  { claim }: Trace,
  { spec, stuckMs }: Pick<Circumstances, 'spec' | 'stuckMs'>,
): number {
  const { firstMoveMs = 0 } = spec.conditions.limits;
  const moveMs = longestMoveMs(spec.conditions, spec.entrants);
  const building =
    (lease.kind === 'check' || claim?.steps === 0) &&
    spec.entrants.some(({ language }) => language);
  const { takeovers, extraMs } = historyOf(lease);
  const doublings = Math.min(takeovers, claim ? MAX_DOUBLINGS : Infinity);
  return (
    (stuckMs + WALL_PER_CPU * Math.max(moveMs, firstMoveMs)) * 2 ** doublings +
    (building ? BUILD_MS : 0) +
    (extraMs > 0 ? limitMsOf(extraMs) : 0)
  );
}

function reviewGone(lease: Lease, { claim }: Trace): Finding {
  if (!claim || claim.stage === 'waiting') return { kind: 'lost', lease };
  // After Redis has been away, a live worker needs a moment to announce itself.
  if (isSuspect(lease) && historyOf(lease).seen !== ABSENT)
    return { kind: 'alive', lease: withHistory(lease, { seen: ABSENT }) };
  return { kind: 'died', lease, failure: { ...claim, died: true, error: 'its worker died' } };
}

export function review(lease: Lease, trace: Trace, circumstances: Circumstances): Finding {
  const { state, claim } = trace;
  const { workers, otherLanes, leaseMs } = circumstances;
  if (state === 'reported') return { kind: 'alive', lease: lookedAt(lease, trace) };
  // A worker may lose a job's lock and live. Only a suspect's loss can count, so the rest need not wait.
  const survives = isSuspect(lease) && workers.some(({ name }) => name === claim?.worker);
  if (state === 'gone' && !survives) return reviewGone(lease, trace);

  const history = historyOf(lease);
  const seen = claim ? `${claim.stage} ${claim.steps}` : state;
  const quietMs = seen === history.seen ? history.quietMs + leaseMs : 0;
  const patience = patienceMs(lease, trace, circumstances);
  if (quietMs < patience || (state === 'waiting' && !otherLanes))
    return { kind: 'alive', lease: withHistory(lookedAt(lease, trace), { seen, quietMs }) };
  // All of its lane's workers may be stuck.
  if (state === 'waiting' || claim?.stage === 'waiting') return { kind: 'withdrawn', lease };

  const error = `it made no move for ${Math.ceil(patience / 1000)} s`;
  return {
    kind: 'stuck',
    lease: withHistory(lease, { takeovers: history.takeovers + 1 }),
    ...(claim && { failure: { ...claim, died: false, error } }),
  };
}
