// What is sent to a worker for a lease.

import {
  conditionsOf,
  type Entrant,
  type EvaluationSpec,
  type Job,
  type Ticket,
} from '@ludus/contracts';
import type {
  BatchRange,
  Lease,
  NewPairing,
  Store,
  StoredEvaluation,
  StoredPairing,
} from '@ludus/store';
import type { Scheduled } from './kind.ts';
import { botsOfCheck, botsOfPairing } from './lanes.ts';
import { isSuspect } from './recovery/history.ts';

export function ticketOf({ id }: Pick<StoredEvaluation, 'id'>, lease: Lease): Ticket {
  return { kind: 'lease', evaluation: id, lease: lease.id, attempt: lease.attempt };
}

/** The number or the secret from which its samples' seeds follow. */
export function seedOfPairing(
  spec: EvaluationSpec,
  { setup }: Pick<NewPairing, 'setup'>,
): number | string {
  const seed = setup?.seed ?? spec.seed;
  if (seed === null) throw new Error('a keyed pairing lacks its secret');
  return seed;
}

/** What a job has, whatever it asks for. */
export type Envelope = Pick<Job, 'ticket' | 'lane' | 'exposed' | 'slots' | 'limitMs'>;

const botsOfJob = (bots: readonly Entrant[]) =>
  bots.map(({ name, hash, parameters, pace, seats }) => ({
    name,
    hash,
    ...(parameters && { parameters }),
    ...(pace && { pace }),
    ...(seats && { seats }),
  }));

/** With `only`, it plays that rotation alone. */
export function loadBatchJob(
  store: Store,
  evaluation: Scheduled,
  pairing: StoredPairing,
  { firstSample, samples, only }: Omit<BatchRange, 'pairing'> & { only?: number },
  envelope: Envelope,
): Promise<Job> {
  const { kind, spec } = evaluation;
  const [rotation, another] = only === undefined ? kind.rotationsOf(spec, pairing.members) : [only];
  const pairingMatches = kind.matchesPerPairing(spec);
  return kind.completeBatch(
    store,
    evaluation,
    { pairing: pairing.pairing, firstSample, samples },
    {
      ...envelope,
      kind: 'batch',
      conditions: conditionsOf(spec, pairing.pairing),
      bots: botsOfJob(botsOfPairing(evaluation, pairing)),
      seed: seedOfPairing(spec, pairing),
      firstSample,
      samples,
      ...(another === undefined ? { rotation } : pairingMatches < Infinity && { pairingMatches }),
    },
  );
}

/** A suspect's job is played alone. If it is down to one sample, a stored one goes first as a control. */
export async function loadJob(
  store: Store,
  evaluation: Scheduled,
  lease: Lease,
  envelope: Envelope,
  known?: StoredPairing,
): Promise<Job> {
  const alone = isSuspect(lease) && ({ alone: true } as const);
  const { kind, spec } = evaluation;
  if (lease.kind === 'check') {
    const [conditions, bots] = [conditionsOf(spec, 0), botsOfJob(botsOfCheck(evaluation, lease))];
    return kind.completeCheck(spec, lease, {
      ...envelope,
      ...alone,
      kind: 'check',
      conditions,
      bots,
      separately: false,
    });
  }
  const pairing = known ?? (await store.pairings.get(lease));
  const job = { ...(await loadBatchJob(store, evaluation, pairing, lease, envelope)), ...alone };
  if (!alone || lease.samples > 1) return job;
  const firstSample = await store.results.edgeOf(pairing, 'first', 0, pairing.samples);
  if (firstSample === undefined) return job;
  if (job.kind === 'batch') return { ...job, control: { firstSample } };
  const control = await loadBatchJob(
    store,
    evaluation,
    pairing,
    { firstSample, samples: 1 },
    envelope,
  );
  return job.kind === 'listed' && control.kind === 'listed'
    ? { ...job, control: { runs: control.runs } }
    : job;
}
