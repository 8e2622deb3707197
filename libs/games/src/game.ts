import type { Conditions, GameOutline } from '@ludus/contracts';
import type { AnyAction, Game, OptionValues, Protocol, Replay } from '@ludus/match';
import type { BookFormat } from './book.ts';
import type { Serving } from './serving.ts';

export interface BuiltinBot {
  readonly name: string;
  readonly summary: string;
  /** An ordinary bot, run in an isolate, so that it needs no other sandbox. */
  readonly file: string;
  readonly source: string;
  /** The other files that it is packed with, by their paths. */
  readonly imports?: Readonly<Record<string, string>>;
}

/** A turn, with the positions around it. Turn 0 is the set-up, and has no `previous`. */
export interface PlayedTurn<State, Action> {
  readonly previous: State | undefined;
  readonly faults: Replay['faults'];
  readonly actions: readonly (Action | null)[];
  readonly state: State;
}

/** Of a game whose match has many deals, counted from 1. */
export interface Rounds<State, Action> {
  numberOf(state: State): number;
  /** How a round ended, in a turn that went on to deal a later one. It changes no position that it is given. */
  endOf(round: number, turn: PlayedTurn<State, Action>): State;
}

type Settings =
  'best' | 'name' | 'summary' | 'rulesVersion' | 'seats' | 'options' | 'defaults' | 'winnings';

/** What anyone may know of a game. It is enough to take bots for it, and to schedule and score its matches. */
export interface GameFacts {
  readonly rules: Pick<Game, Settings> &
    Pick<GameOutline, 'secrets' | 'cases' | 'referee'> &
    Pick<Conditions, 'book' | 'refereeBot'>;
  /** Only a user's own game has one: that of its package. */
  readonly hash?: string;
  /** The first is the game's original one. */
  readonly protocols: readonly [Protocol, ...Protocol[]];
  readonly builtinBots: readonly BuiltinBot[];
  readonly bookFormat?: BookFormat;
  /** Its rules are in an engine, which each evaluation names. */
  readonly needsReferee?: true;
  /** In a game with dialects, the one that this code is written for, if it shows that. */
  detectDialect?(code: { readonly text: string; readonly compiled: boolean }): string | undefined;
}

/** A game with its code. That of a user's game runs only where it is confined or trusted. */
export interface PlayableGame<
  State = unknown,
  Action extends AnyAction = AnyAction,
> extends GameFacts {
  readonly rules: Game<State, Action>;
  /** Lines for a terminal, in which seats are called A, B and so on. */
  drawText(state: State): string[];
  /** Only a user's game draws its picture as text. A bundled one has a component in `PICTURES`. */
  drawSvg?(state: State, previous: State | undefined): string;
  describeAction(action: Action, options?: OptionValues): string;
  readonly serving?: Serving;
  readonly rounds?: Rounds<State, Action>;
}

export const isForOne = ({ rules }: Pick<GameFacts, 'rules'>) => rules.seats.max === 1;

export const takesEngines = ({ protocols }: GameFacts) => protocols.some(({ engine }) => engine);

export const hasSecrets = ({ rules }: GameFacts) => rules.secrets === true || 'redeal' in rules;

/** Those that a bot behind a URL may speak. The first is its default. */
export const urlProtocolsOf = ({ protocols }: GameFacts) =>
  protocols.filter(({ transport }) => transport.kind === 'http').map(({ name }) => name);

/** Why a game has neither `json` nor `json-http`. */
export const NO_JSON_TURNS =
  'its rules are in a referee that is a program, so Ludus has no view or legal actions to put in a request';
