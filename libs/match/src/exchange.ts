// What passes between a referee and whoever carries its messages to the bots.

import type { GameAttributes } from './attributes.ts';
import type { TimeControl } from './clock.ts';
import type { Fault } from './fault.ts';
import type { Game, IllegalPolicy, Outcome, Seat, Turn } from './game.ts';
import type { LogLimits } from './log-tail.ts';
import type { OptionValues } from './options.ts';
import type { EngineSetup, Message, Protocol } from './protocol.ts';
import type { Replay } from './replay.ts';

/** What a referee is told of a match. */
export interface MatchStart extends LogLimits {
  readonly options: OptionValues;
  readonly seed: number;
  /** Bots may be told it, so it says nothing of the seed. */
  readonly matchId?: string;
  /** By seat. */
  readonly protocols: readonly Protocol[];
  readonly aliases?: readonly (string | undefined)[];
  /** Without them, no seat is timed. */
  readonly timeControls?: readonly TimeControl[];
  readonly engines?: readonly (EngineSetup | undefined)[];
  readonly onIllegal: IllegalPolicy;
  /** So many turns are played at random before any bot is asked. */
  readonly openings?: number | undefined;
  /** With this, no match is played: one seat is sent again what it was sent in a stored one. */
  readonly retold?: Retold | undefined;
}

/** A stored match, and the seat whose messages are wanted. */
export interface Retold {
  readonly seat: Seat;
  readonly replay: Omit<Replay, 'logs'>;
  readonly outcome: Outcome;
  /** The turn of the fault after which the seat got no further message. */
  readonly stoppedAt: number | undefined;
}

export interface MatchSetup extends MatchStart {
  readonly game: Game;
  /** Those turns, from a referee that has drawn them itself. */
  readonly opening?: readonly Turn[] | undefined;
}

/** A referee's only request: carry this message to that seat's bot. */
export interface Exchange {
  readonly seat: Seat;
  readonly message: Message;
  /** The bot times out if it takes longer. */
  readonly budgetMs: number;
  /** It comes before the first turn, so its reply is no move. */
  readonly starts?: true;
}

export interface Answer {
  readonly reply: string;
  readonly cpuMs: number;
  readonly log: string;
  /** After a fault reported here, the bot gets no further message. */
  readonly fault: Fault | undefined;
  /** The reply was written before it was asked for. It counts all the same, as it would in a contest. */
  readonly stray?: true;
  /** Where it is measured: how long it waited for a core that others held, and the CPU time that it used between turns. */
  readonly waits?: { readonly waitedMs: number; readonly asideMs: number } | undefined;
}

export const SILENCE: Answer = { reply: '', cpuMs: 0, log: '', fault: undefined };

export interface PlayedMatch {
  readonly outcome: Outcome;
  readonly replay: Replay;
  /** The start position and every later chance draw. With the actions, it identifies a copy. */
  readonly chance: string;
  /** By seat, the first turn with a stray reply. */
  readonly strayTurns: Readonly<Partial<Record<Seat, number>>>;
  readonly attributes?: GameAttributes | undefined;
}

export type Steps<Result> = Generator<Exchange, Result, Answer>;
