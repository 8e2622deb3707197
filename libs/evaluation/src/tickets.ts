import type { Runner, Ticket } from '@ludus/contracts';
import type { Lease, StoredEvaluation } from '@ludus/store';

export function ticketOf(evaluation: StoredEvaluation, lease: Lease): Ticket {
  return { evaluation: evaluation.id, lease: lease.id, attempt: lease.attempt };
}

/** The queue that an evaluation's jobs go to. */
export function runnerOf({ spec }: StoredEvaluation): Runner {
  return spec.entrants[0]?.runner ?? 'isolate';
}
