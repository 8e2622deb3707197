import type { Job } from '@ludus/contracts';
import { isSuspect } from '@ludus/scheduling';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { withListedMatches } from '../../kinds/list/batches.ts';

/** A suspect's job is played alone. If it is down to one sample, a stored one goes first as a control. */
export async function withTrial(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  pairing: StoredPairing | undefined,
  job: Job,
): Promise<Job> {
  if (!isSuspect(lease)) return job;
  const alone = { ...job, alone: true } as const;
  if (!pairing || lease.samples > 1) return alone;
  const firstSample = await store.results.edgeOf(pairing, 'first', 0, pairing.samples);
  if (firstSample === undefined) return alone;
  if (alone.kind === 'batch') return { ...alone, control: { firstSample } };
  const control = await withListedMatches(store, evaluation, { ...lease, firstSample }, job);
  return alone.kind === 'listed' && control.kind === 'listed'
    ? { ...alone, control: { runs: control.runs } }
    : alone;
}
