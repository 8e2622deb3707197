import type { Job, Runner, Ticket } from '@ludus/contracts';
import type { Lease, StoredEvaluation, StoredPairing } from '@ludus/store';

export function ticketOf(evaluation: StoredEvaluation, lease: Lease): Ticket {
  return { evaluation: evaluation.id, lease: lease.id, attempt: lease.attempt };
}

/** The queue that an evaluation's jobs go to. */
export function runnerOf({ spec }: StoredEvaluation): Runner {
  return spec.entrants[0]?.runner ?? 'isolate';
}

/** A batch of the pairing, or without one the check of all the bots. */
export function jobOf(
  evaluation: StoredEvaluation,
  lease: Lease,
  pairing: StoredPairing | undefined,
  exposed: boolean,
): Job {
  const { conditions, entrants, seed } = evaluation.spec;
  const playing = pairing
    ? pairing.members.flatMap((entrant) => entrants[entrant] ?? [])
    : entrants;
  const base = {
    ticket: ticketOf(evaluation, lease),
    runner: runnerOf(evaluation),
    conditions,
    bots: playing.map(({ name, hash }) => ({ name, hash })),
    exposed,
  };
  if (!pairing) return { ...base, kind: 'check' };
  return { ...base, kind: 'batch', seed, firstSample: lease.firstSample, samples: lease.samples };
}
