import type { GameAttributes } from './attributes.ts';
import type { Fault } from './fault.ts';
import type { OptionSpecs, OptionValues } from './options.ts';

export type Json =
  null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** Uniform on [0, 1). */
export type Random = () => number;

/** A side in a match, counted from 0. */
export type Seat = number;

/** Anything JSON can hold but `null`, which marks a seat that did not act. */
export type AnyAction = NonNullable<Json>;

/** One turn's actions, indexed by seat. */
export type Turn<Action = AnyAction> = readonly (Action | null)[];

export interface Announcement<Event = unknown> {
  readonly to: 'all' | readonly Seat[];
  readonly event: Event;
}

/** By seat. Rank 1 is best, and equal ranks are a draw between those seats. */
export type Outcome = readonly {
  readonly rank: number;
  readonly score: number;
  /** In a game with `winnings`, the rounds over which the score was won. */
  readonly rounds?: number;
}[];

/** For a game played in duplicate: its scores are net winnings, and sum over a seed's seatings. */
export interface Winnings<Options> {
  /** Such as "chips" and "hand". */
  readonly unit: string;
  readonly round: string;
  /** The customary measure, and how many of it one `unit` is worth. */
  standard(options: Options): { readonly unit: string; readonly perUnit: number };
}

/** Which way a score is better, in a game for one. */
export const BEST_SCORES = ['highest', 'lowest'] as const;
export type BestScore = (typeof BEST_SCORES)[number];

/** The option that holds the text of a match's case, where a folder of cases takes the place of seeds. */
export const CASE_OPTION = 'case';

/** The option that holds a match's entry of a book, such as `startpos moves e2e4`. */
export const OPENING_OPTION = 'opening';

export const openingIn = (options: OptionValues) => options[OPENING_OPTION]?.toString();

/** What an engine thought of its position when it moved, from its own side. */
export type Assessment = { readonly depth?: number } & (
  | { readonly centipawns: number }
  /** In so many moves; 0 or less if it is the one to be mated. */
  | { readonly mate: number }
);

export const ILLEGAL_POLICIES = ['forfeit', 'substitute'] as const;
export type IllegalPolicy = (typeof ILLEGAL_POLICIES)[number];

/**
 * The rules, with no I/O and no randomness but what is handed in. `apply` and `applyFault` change
 * the state in place; nothing else may. State, views and events must survive JSON.
 */
export interface Game<
  State = unknown,
  Action extends AnyAction = AnyAction,
  Options extends OptionValues = OptionValues,
  View = unknown,
  Event = unknown,
> {
  readonly name: string;
  readonly summary: string;
  /** Raise it whenever the same seed and actions could give another match. */
  readonly rulesVersion: number;
  readonly seats: { readonly min: number; readonly max: number };
  readonly options: OptionSpecs<Options>;
  readonly defaults: {
    readonly moveMs: number;
    readonly memoryMb: number;
    readonly onIllegal: IllegalPolicy;
  };

  readonly winnings?: Winnings<Options>;
  /** In a game for one; by default the highest. */
  readonly best?: BestScore | undefined;

  setup(seats: number, options: Options, random: Random): State;
  /** Several seats may act at once. Never one that timed out, crashed or ran out of memory. */
  toAct(state: State): readonly Seat[];
  /** With announcements, the only exit for hidden information. */
  view(state: State, seat: Seat): View;
  /** In a game with secrets: deals again, in place, all that this seat cannot see. Its view must not change. */
  redeal?(state: State, seat: Seat, random: Random): void;
  whyIllegal(state: State, seat: Seat, action: Action): string | undefined;
  legalActions?(state: State, seat: Seat): readonly Action[];
  /** What replaces an illegal action under `substitute`; by default a random legal one. */
  substitute?(state: State, seat: Seat, random: Random): Action;
  /** An engine's move may come with its `assessment`, by which the rules can adjudicate. */
  apply(
    state: State,
    turn: Turn<Action>,
    random: Random,
    assessment?: Assessment,
  ): readonly Announcement<Event>[];
  /** Forfeit, fold or sit out. Called for each seat that failed in a turn, before `apply`. */
  applyFault(
    state: State,
    seat: Seat,
    fault: Fault,
    random: Random,
  ): readonly Announcement<Event>[];
  /** Whether failing now is how this seat's game ordinarily ends. It is then applied, but not counted. */
  excuses?(state: State, seat: Seat, fault: Fault): boolean;
  /** Whether this illegal action is how bots say that they find no move. It costs what a fault does, and is counted apart. */
  givesUp?(state: State, seat: Seat, action: Action): boolean;
  outcome(state: State): Outcome | undefined;
  /** Asked once, when the match is over. Results can be filtered and grouped by them, and anyone may read them. */
  attributes?(state: State): GameAttributes;
}
