import type { Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { ticketOf } from './tickets.ts';

/**
 * Stops a running evaluation. What is stored stays, and batches under way are dropped, so that its
 * figures do not move again until it is resumed.
 */
export async function halt(
  store: Store,
  queue: Queue,
  id: string,
  status: 'cancelled' | 'failed' | 'rejected',
  error: string | null = null,
): Promise<void> {
  const halted = await store.withEvaluation(id, async (store, evaluation) => {
    if (evaluation.status !== 'running') return undefined;
    await store.evaluations.update(evaluation.number, {
      status,
      error: error?.replaceAll('\0', '') ?? null,
    });
    return { evaluation, leases: await store.leases.all(evaluation.number) };
  });
  if (!halted) return;
  const { evaluation, leases } = halted;
  try {
    const issued = leases.filter(({ issued }) => issued);
    await Promise.all(
      issued.map((lease) => queue.removeJobs(lease.lane, [ticketOf(evaluation, lease)])),
    );
    await queue.signal({ kind: 'cancelled', evaluation: id });
  } catch {
    // This only saves work: without it the batches are played, and their reports ignored.
  }
}
