import type { AnyAction, Game, Protocol } from '@ludus/match';
import type { Serving } from './serving.ts';

export interface BuiltinBot {
  readonly name: string;
  readonly summary: string;
  /** An ordinary bot, run in an isolate, so that it needs no other sandbox. */
  readonly file: string;
  readonly source: string;
}

/** The rules, with everything else that Ludus ships for them. */
export interface BundledGame<State = unknown, Action extends AnyAction = AnyAction> {
  readonly rules: Game<State, Action>;
  /** Only a user's own game has one: that of its package. */
  readonly hash?: string;
  /** The first is the game's original one. */
  readonly protocols: readonly [Protocol, ...Protocol[]];
  readonly builtinBots: readonly BuiltinBot[];
  /** Lines for a terminal, in which seats are called A, B and so on. */
  drawText(state: State): string[];
  describeAction(action: Action): string;
  readonly serving?: Serving;
  /** In a match of many deals, the number of this one. A replay draws the start of each. */
  roundOf?(state: State): number;
}
