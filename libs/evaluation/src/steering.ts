import type { EvaluationSpec, Summary } from '@ludus/contracts';
import type { Store, StoredEvaluation } from '@ludus/store';

export type Steered<Kind extends EvaluationSpec['kind']> = StoredEvaluation & {
  readonly spec: Extract<EvaluationSpec, { kind: Kind }>;
};

/** What a kind of evaluation does whose schedule depends on its results. It keeps its own `state`. */
export interface Steering<Kind extends EvaluationSpec['kind'] = EvaluationSpec['kind']> {
  /** `advance` tallies the samples, instead of the recorder as they arrive. */
  readonly talliesInOrder?: true;
  /**
   * Runs in the transaction that stored a batch and deleted its lease. It may add pairings, and must
   * then raise `planned`: an evaluation finishes when it has played that many. `over` ends it at once.
   */
  advance(store: Store, evaluation: Steered<Kind>): Promise<'over' | undefined>;
  /** Runs outside any transaction. `standard` rates the pairings as a tournament's. */
  summarize(
    store: Store,
    evaluation: Steered<Kind>,
    standard: () => Promise<Omit<Summary, 'digest'>>,
  ): Promise<Omit<Summary, 'digest'>>;
  /** The digest leaves out this sample and later ones. */
  endSample?(evaluation: Steered<Kind>): number;
}
