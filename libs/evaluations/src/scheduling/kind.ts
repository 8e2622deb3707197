import type { BotCheck, EvaluationSpec, Need, Summary } from '@ludus/contracts';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';

export type Steered<Kind extends EvaluationSpec['kind']> = StoredEvaluation & {
  readonly spec: Extract<EvaluationSpec, { kind: Kind }>;
};

/** The slots that an evaluation may fill just now. */
export interface Capacity {
  /** Free or not. */
  readonly slots: number;
  canRun(bots: readonly Need[]): boolean;
  hasSlotFor(bots: readonly Need[]): boolean;
  send(lease: Lease, pairing: StoredPairing): Promise<void>;
}

/**
 * For a kind with no schedule and no last match. Its bots are checked beside the batches, no job can
 * stop it, and it has no digest. Each of these runs in a transaction on the evaluation.
 */
export interface OpenEnded<Kind extends EvaluationSpec['kind']> {
  /** Adds batches, and raises `planned`. It marks the evaluation as finished when it wants no more. */
  supply(
    store: Store,
    evaluation: Steered<Kind>,
    leases: readonly Lease[],
    room: Capacity,
  ): Promise<void>;
  /** Hears of each refit, which began when `played` matches were stored. */
  keep(
    store: Store,
    evaluation: Steered<Kind>,
    summary: Omit<Summary, 'digest'>,
    played: number,
  ): Promise<void>;
  checked(
    store: Store,
    evaluation: Steered<Kind>,
    lease: Lease,
    checks: readonly BotCheck[],
  ): Promise<void>;
  /** The job cannot be done, and its lease is deleted. */
  giveUp(store: Store, evaluation: Steered<Kind>, lease: Lease, error: string): Promise<void>;
}

/** What a kind of evaluation does whose schedule depends on its results. It keeps its own `state`. */
export interface Steering<Kind extends EvaluationSpec['kind'] = EvaluationSpec['kind']> {
  /** `advance` tallies the samples, instead of the recorder as they arrive. */
  readonly talliesInOrder?: true;
  /**
   * Runs in the transaction that stored a batch and deleted its lease. It may add pairings, and must
   * then raise `planned`: an evaluation finishes when it has played that many. `over` ends it at once.
   */
  advance(
    store: Store,
    evaluation: Steered<Kind>,
    stored: { lease: Lease; matches: number },
  ): Promise<'over' | undefined>;
  /** Runs outside any transaction. `standard` rates the pairings as a tournament's. */
  summarize(
    store: Store,
    evaluation: Steered<Kind>,
    standard: () => Promise<Omit<Summary, 'digest'>>,
  ): Promise<Omit<Summary, 'digest'>>;
  /** The digest leaves out this sample and later ones. */
  endSample?(evaluation: Steered<Kind>): number;
  readonly openEnded?: OpenEnded<Kind>;
}
