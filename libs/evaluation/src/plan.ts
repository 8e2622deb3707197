import type { EvaluationSpec } from '@ludus/contracts';
import type { Store } from '@ludus/store';
import type { RoundRobin } from './round-robin.ts';

/** Everything that is stored when an evaluation starts. */
export interface Plan extends Pick<RoundRobin, 'pairings' | 'matches'> {
  /** The same for all, or by pairing. */
  readonly samplesPerPairing: number | readonly number[];
  readonly spec: EvaluationSpec;
  /** The ranges of entrants that are checked in one job each. A count of 0 stands for all. */
  readonly checks: readonly { readonly first: number; readonly count: number }[];
  /** By submission, why it could not be uploaded. */
  readonly unread: ReadonlyMap<number, string>;
  /** For a list, whose lines are too many to hold. */
  storeLines?(store: Store, evaluation: number): Promise<void>;
}
