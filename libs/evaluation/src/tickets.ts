import type { Ticket } from '@ludus/contracts';
import type { Lease, StoredEvaluation } from '@ludus/store';

export function ticketOf(evaluation: Pick<StoredEvaluation, 'id'>, lease: Lease): Ticket {
  return { evaluation: evaluation.id, lease: lease.id, attempt: lease.attempt };
}
