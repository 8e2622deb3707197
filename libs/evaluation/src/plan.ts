import type { EvaluationSpec } from '@ludus/contracts';
import type { RoundRobin } from './round-robin.ts';

/** Everything that is stored when an evaluation starts. */
export interface Plan extends Pick<RoundRobin, 'pairings' | 'samplesPerPairing' | 'matches'> {
  readonly spec: EvaluationSpec;
  /** The ranges of entrants that are checked in one job each. A count of 0 stands for all. */
  readonly checks: readonly { readonly first: number; readonly count: number }[];
  /** By submission, why it could not be uploaded. */
  readonly unread: ReadonlyMap<number, string>;
}
