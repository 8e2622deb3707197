import type { Queue } from '@ludus/queue';
import type { Lease, Store } from '@ludus/store';
import { ticketOf } from './jobs.ts';

export interface Halt {
  readonly status: 'cancelled' | 'failed' | 'rejected';
  readonly error?: string;
  /** The entrant that the error is about. */
  readonly culprit?: number;
}

/** Has the scheduler look at SQL now. The hint may be lost, since its next tick finds every change. */
export const wakeScheduler = (queue: Queue) => queue.tellOfChange().catch(() => undefined);

/** Takes an evaluation's jobs out of the queue, and has workers drop those under way. */
export async function withdraw(queue: Queue, id: string, leases: readonly Lease[]): Promise<void> {
  try {
    const issued = leases.filter(({ issued }) => issued);
    await Promise.all(
      issued.map((lease) => queue.removeJobs(lease.lane, [ticketOf({ id }, lease)])),
    );
    await queue.signal({ kind: 'cancelled', evaluation: id });
  } catch {
    // This only saves work: without it the batches are played, and their reports ignored.
  }
}

/**
 * Stops a running evaluation. What is stored stays, and batches under way are dropped, so that its
 * figures do not move again until it is resumed.
 */
export async function halt(
  store: Store,
  queue: Queue,
  id: string,
  { status, error, culprit }: Halt = { status: 'cancelled' },
): Promise<void> {
  const leases = await store.withEvaluation(id, async (store, evaluation) => {
    if (evaluation.status !== 'running') return undefined;
    await store.evaluations.update(evaluation.number, {
      status,
      error: error?.replaceAll('\0', '') ?? null,
      culprit: culprit ?? null,
    });
    return store.leases.all(evaluation.number);
  });
  if (leases) await withdraw(queue, id, leases);
}
