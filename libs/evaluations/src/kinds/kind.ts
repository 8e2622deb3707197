import type { EvaluationListing, EvaluationSpec, Match, Quotas, Summary } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { Scheduled, SchedulingRules } from '@ludus/scheduling';
import type { CheckRange, Deletion, Lease, NewPairing, Store } from '@ludus/store';
import type { BotRegistry } from '../bots/registry.ts';
import type { CaseRegistry } from '../games/cases.ts';
import type { Footprint } from '../members/caps.ts';
import type { Member } from '../members/member.ts';
import type { Scoring } from '../scoring/scoring.ts';
import type { Figures } from '../scoring/standings.ts';
import type { TalliedPairing } from '../scoring/tally.ts';

export type KindName = EvaluationSpec['kind'];
export type SpecOf<Name extends KindName> = Extract<EvaluationSpec, { kind: Name }>;

/** A stored evaluation, with its kind and its way of scoring. */
export interface Opened<Spec extends EvaluationSpec = EvaluationSpec> extends Scheduled {
  readonly spec: Spec;
  readonly kind: Kind;
  readonly scoring: Scoring;
}

/** For what only one kind offers, such as a judging's marks. */
export const isOfKind = <Name extends KindName>(
  evaluation: Opened,
  name: Name,
): evaluation is Opened<SpecOf<Name>> => evaluation.spec.kind === name;

/** What a plan may draw on. */
export interface Planner {
  readonly game: GameFacts;
  readonly store: Store;
  readonly bots: BotRegistry;
  readonly cases: CaseRegistry;
  readonly quotas: Quotas;
  /** None for an admin. */
  readonly member: Member | undefined;
}

export type Planned = Pick<Opened, 'number' | 'id' | 'spec' | 'owner' | 'kind'>;

/** Everything that is stored when an evaluation starts. */
export interface Plan<Spec extends EvaluationSpec = EvaluationSpec> {
  readonly spec: Spec;
  readonly pairings: readonly PlannedPairing[];
  readonly matches: number;
  /** The ranges of entrants that are checked in one job each. By default, all in one. */
  readonly checks?: readonly CheckRange[];
  /** What its kind adds to the summary of no matches. */
  readonly summary?: Partial<Summary>;
  /** Stands for the part of the request that was streamed, when an idempotency key is used again. */
  readonly streamed?: object;
  /** Stores what only this kind has, in the same transaction. */
  storeMore?(store: Store, evaluation: Planned): Promise<void>;
  /** Called once it has been stored or refused. */
  close?(): Promise<void>;
}

export type PlannedPairing = Omit<NewPairing, 'identity' | 'shift'>;

/** A deleted bot's labels in one evaluation. */
export interface Renaming {
  readonly deletion: Deletion;
  /** Each label that changes, and what it becomes. */
  readonly labels: ReadonlyMap<string, string>;
}

/**
 * What to play, and what the results mean. Every member is required, so that a new kind cannot forget one. Most come
 * from `FIXED_SCHEDULE`.
 */
export interface Kind<
  Spec extends EvaluationSpec = EvaluationSpec,
  Request = never,
> extends SchedulingRules<Opened<Spec>> {
  /** Its results are paired across tables, which must therefore have the same seeds. */
  readonly sharesSeeds: boolean;
  /** Others' marks depend on it, so the erasure of a deleted bot waits for it even while it is stopped. */
  readonly givesMarks: boolean;

  plan(request: Request, planner: Planner): Promise<Plan<Spec>>;
  footprintOf(spec: Spec): Footprint;
  /** What, beside the conditions, makes two pairings the same matches. `contents` are those of its bots. */
  reuseKey(
    spec: Spec,
    pairing: PlannedPairing,
    contents: readonly string[],
  ): { text: string; shift: number };

  /** Runs outside any transaction, and writes nothing. */
  summarize(store: Store, evaluation: Opened<Spec>): Promise<Figures>;
  /** The same for some of its matches, such as those that a filter keeps, from their sums in schedule order. */
  rate(
    store: Store,
    evaluation: Opened<Spec>,
    pairings: readonly TalliedPairing[],
  ): Promise<Figures>;
  /** Hears of each refit as it is saved. It began when `played` matches were stored. */
  onSummary(
    store: Store,
    evaluation: Opened<Spec>,
    figures: Figures,
    played: number,
  ): Promise<void>;
  /** What lists of evaluations say of it. */
  describe(evaluation: Opened<Spec>): Pick<EvaluationListing, 'test' | 'ladder' | 'finalOf'>;
  /** Adds to its matches what they have beside their results. With `whole`, also what is too large for a page of them. */
  annotate(
    store: Store,
    evaluation: Opened<Spec>,
    matches: readonly Match[],
    whole: boolean,
  ): Promise<void>;

  /** Takes these entrants' unplayed matches out of the schedule, and returns the leases that are no longer wanted. */
  dropEntrants(
    store: Store,
    evaluation: Opened<Spec>,
    entrants: readonly number[],
  ): Promise<Lease[]>;
  /** The names that it shows, which an anonymous one must differ from. */
  labelsIn(spec: Spec): string[];
  /** Takes a deleted bot's name and words out of what only this kind stores. Its entrants are seen to elsewhere. */
  anonymize(
    store: Store,
    evaluation: Opened<Spec>,
    renaming: Renaming,
  ): Promise<{ spec: Spec; state?: string }>;
  /** Likewise for what it has drawn from deleted bots' matches. Returns what changes in its summary. */
  eraseFigures(store: Store, evaluation: Opened<Spec>): Promise<Partial<Summary>>;
}
