import type { EvaluationSpec, Summary } from '@ludus/contracts';
import type { Store, StoredEvaluation } from '@ludus/store';
import { randomInt } from 'node:crypto';
import { identify, type PlannedPairing } from './identity.ts';
import type { RoundRobin } from './kinds/tournament/round-robin.ts';
import { withSecrets } from './seeds.ts';

/** No vowels, so that no id spells a word. */
const ID_ALPHABET = 'bcdfghjkmnpqrstvwxz23456789';

export type Planned = Pick<StoredEvaluation, 'number' | 'id' | 'spec' | 'owner'>;

/** Everything that is stored when an evaluation starts. */
export interface Plan extends Pick<RoundRobin, 'pairings' | 'matches'> {
  /** The same for all, or by pairing. */
  readonly samplesPerPairing: number | readonly number[];
  readonly spec: EvaluationSpec;
  /** The ranges of entrants that are checked in one job each. By default, all in one. */
  readonly checks?: readonly { readonly first: number; readonly count: number }[];
  /** What its kind adds to the summary of no matches. */
  readonly summary?: Partial<Summary>;
  /** Stores what only this kind has, in the same transaction. */
  storeMore?(store: Store, evaluation: Planned): Promise<void>;
}

export interface Submission {
  readonly cancelAt: number | null;
  readonly idempotencyKey: string | null;
  readonly requestHash: string;
  readonly owner?: string | null;
}

export async function addPairings(
  store: Store,
  evaluation: Planned,
  pairings: readonly PlannedPairing[],
): Promise<void> {
  const seeded = await withSecrets(store, evaluation, pairings);
  await store.pairings.insert(evaluation.number, identify(evaluation.spec, seeded));
}

/** Within a transaction. Returns the new evaluation's id, or nothing if the idempotency key is taken. */
export async function storePlan(
  store: Store,
  plan: Plan,
  submission: Submission,
): Promise<string | undefined> {
  const { spec, samplesPerPairing: samples, checks = [{ first: 0, count: 0 }] } = plan;
  // A bot that was deleted during a tuning is kept for its closing comparison too.
  const isClosing = spec.kind === 'compare' && spec.tuning !== undefined;
  if (!isClosing) await store.bots.hold(spec.conditions.game, spec.entrants);
  const id = Array.from({ length: 8 }, () => ID_ALPHABET[randomInt(ID_ALPHABET.length)]).join('');
  const evaluation = await store.evaluations.add({
    ...submission,
    id,
    spec,
    planned: plan.matches,
    summary: {
      matches: 0,
      copies: 0,
      digest: null,
      standings: [],
      crossTable: [],
      ...plan.summary,
    },
  });
  if (evaluation === undefined) return undefined;
  const pairings = plan.pairings.map((members, pairing) => ({
    pairing,
    members,
    samples: typeof samples === 'number' ? samples : (samples[pairing] ?? 0),
  }));
  const stored = { number: evaluation, id, spec, owner: submission.owner ?? null };
  await addPairings(store, stored, pairings);
  await plan.storeMore?.(store, stored);
  for (const { first, count } of checks)
    await store.leases.add({ evaluation, pairing: null, firstSample: first, samples: count });
  return id;
}
