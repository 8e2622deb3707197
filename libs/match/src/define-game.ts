// What `import … from 'ludus'` gives. Its types are published from this file and those that it imports.

import type { GameAttributes } from './attributes.ts';
import type { Fault } from './fault.ts';
import type { Announcement, AnyAction, Game, Outcome, Random, Seat, Turn } from './game.ts';
import type { OptionSpec, OptionValues } from './options.ts';

export type { Attributes, GameAttributes } from './attributes.ts';
export type { Fault } from './fault.ts';
export type { Announcement, AnyAction, Game, Json, Outcome, Random, Seat, Turn } from './game.ts';
export type { OptionSpec } from './options.ts';

type Specs = Readonly<Record<string, OptionSpec>>;

type ValueOf<Spec> = Spec extends { kind: 'integer'; default: infer Default }
  ? number | Extract<Default, null>
  : Spec extends { choices: readonly (infer Choice)[] }
    ? Choice
    : Spec extends { kind: 'boolean' }
      ? boolean
      : OptionValues[string];

interface CaseOption {
  /** In a game for one that is played on a folder of cases: the text of this match's file. */
  readonly case?: string;
}

// A function that returns nothing has the type `void`, which `undefined` does not admit.
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type
type Announcements = readonly Announcement[] | void;

export interface GameLimits {
  /** In one match. */
  readonly turns: number;
  /** CPU time for one call of one of the game's functions. */
  readonly callMs: number;
}

/** A `Game` with everything optional that has a sound default. */
export interface GameDefinition<
  State = unknown,
  Action extends AnyAction = AnyAction,
  Options extends Specs = Specs,
> {
  readonly name: string;
  readonly summary?: string;
  readonly rulesVersion?: number;
  /** Two by default. A game for one has `{ min: 1, max: 1 }`. */
  readonly seats?: Game['seats'];
  /** In a game for one, which way a score is better; by default the highest. */
  readonly best?: Game['best'];
  readonly options?: Options;
  readonly defaults?: Partial<Game['defaults']>;
  readonly limits?: Partial<GameLimits>;
  /** By name, opponents that come with the game beside `builtin:random`. Each is one file, given from the module's folder. */
  readonly builtinBots?: Readonly<
    Record<string, { readonly file: string; readonly summary?: string }>
  >;

  setup(
    seats: number,
    options: { readonly [Name in keyof Options]: ValueOf<Options[Name]> } & CaseOption,
    random: Random,
  ): State;
  toAct(state: State): readonly Seat[];
  /** With `whyIllegal`, it need not list them all. */
  legalActions(state: State, seat: Seat): readonly Action[];
  /** Changes the state in place. `turn` has an action for each seat that acted, and null for the rest. */
  apply(state: State, turn: Turn<Action>, random: Random): Announcements;
  /** Nothing while the match goes on. */
  outcome(state: State): Outcome | undefined;

  /** By default a seat sees the whole state. */
  view?(state: State, seat: Seat): unknown;
  /** The action is any JSON that a bot sent. By default it must be among `legalActions`. */
  whyIllegal?(state: State, seat: Seat, action: AnyAction): string | undefined;
  /** By default the match ends, and the seat has lost. In a game for one, any fault is a failure. */
  applyFault?(state: State, seat: Seat, fault: Fault, random: Random): Announcements;
  excuses?(state: State, seat: Seat, fault: Fault): boolean;
  substitute?(state: State, seat: Seat, random: Random): Action;
  redeal?(state: State, seat: Seat, random: Random): void;
  /** Facts about a match that is over, and about each seat in it, by which results can be filtered and grouped. */
  attributes?(state: State): GameAttributes;
  /** Lines for a terminal; by default the state as JSON. */
  drawText?(state: State): readonly string[];
  /**
   * The viewer's picture, as the text of an SVG file. `previous` is the state before this turn, and the start has none.
   * It may use the viewer's colours, such as `var(--seat-0)`.
   */
  drawSvg?(state: State, previous: State | undefined): string;
  describeAction?(action: Action): string;
}

const REQUIRED_FUNCTIONS = ['setup', 'toAct', 'legalActions', 'apply', 'outcome'] as const;
const OPTIONAL_FUNCTIONS = [
  'view',
  'whyIllegal',
  'applyFault',
  'excuses',
  'substitute',
  'redeal',
  'drawText',
  'drawSvg',
  'describeAction',
  'attributes',
] as const;
const SETTINGS = [
  'name',
  'summary',
  'rulesVersion',
  'seats',
  'best',
  'options',
  'defaults',
  'limits',
  'builtinBots',
];

export type GameFunction = (typeof REQUIRED_FUNCTIONS | typeof OPTIONAL_FUNCTIONS)[number];
export const GAME_FUNCTIONS: readonly GameFunction[] = [
  ...REQUIRED_FUNCTIONS,
  ...OPTIONAL_FUNCTIONS,
];

function problemWith(definition: unknown): string | undefined {
  if (typeof definition !== 'object' || definition === null) return 'a game must be an object';
  const fields = definition as Record<string, unknown>;
  const known = [...SETTINGS, ...GAME_FUNCTIONS];
  // A misspelt `view` would silently show every seat everything.
  const unknown = Object.keys(fields).find((key) => !known.includes(key));
  if (unknown !== undefined) return `a game has no "${unknown}" (it may have: ${known.join(', ')})`;
  const missing = REQUIRED_FUNCTIONS.filter((name) => fields[name] === undefined);
  if (missing.length > 0) return `the game lacks ${missing.join(', ')}`;
  const odd = GAME_FUNCTIONS.find(
    (name) => fields[name] !== undefined && typeof fields[name] !== 'function',
  );
  return odd && `the game's ${odd} must be a function`;
}

/** Checks a game's fields and infers its types. Ludus fills in the defaults when it loads the game. */
export function defineGame<State, Action extends AnyAction, const Options extends Specs>(
  definition: GameDefinition<State, Action, Options>,
): GameDefinition<State, Action, Options> {
  const problem = problemWith(definition);
  if (problem !== undefined) throw new TypeError(problem);
  return definition;
}

/** The outcome in which a higher score ranks better, and equal scores draw. */
export function rankByScore(scores: readonly number[]): Outcome {
  return scores.map((score) => ({
    rank: 1 + scores.filter((other) => other > score).length,
    score,
  }));
}
