import type { Job } from '@ludus/contracts';
import type { Lease, StoredEvaluation, StoredPairing } from '@ludus/store';
import { ticketOf } from './tickets.ts';

/** A batch of the pairing, or without one the check of all the bots. */
export function jobOf(
  evaluation: StoredEvaluation,
  lease: Lease,
  pairing: StoredPairing | undefined,
  { lane, exposed }: { lane: string; exposed: boolean },
): Job {
  const { conditions, entrants, seed } = evaluation.spec;
  const playing = pairing
    ? pairing.members.flatMap((entrant) => entrants[entrant] ?? [])
    : entrants;
  const base = {
    ticket: ticketOf(evaluation, lease),
    runner: lane,
    conditions,
    bots: playing.map(({ name, hash }) => ({ name, hash })),
    exposed,
  };
  if (!pairing) return { ...base, kind: 'check' };
  return { ...base, kind: 'batch', seed, firstSample: lease.firstSample, samples: lease.samples };
}
