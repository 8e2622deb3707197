// Bots run in isolates inside a disposable host process, since isolated-vm cannot stop all of them.
//
//   worker or CLI  --- orders, on stdin --->  host's main thread: plays whole matches, synchronously
//                  <-- frames, on fd 3 -----
//                  <-- notices, on fd 4 ----  host's watchdog thread: CPU time and memory
//
// A user's game runs in a host too, on the main thread, also when its bots are elsewhere.
//
// Each is one line of JSON. A `match` frame is followed by a tab and the replay.

import type { Conditions, MatchResult, ParameterValues } from '@ludus/contracts';
import type { Conformance } from '@ludus/games';
import {
  cutLog,
  type Answer,
  type Exchange,
  type Fault,
  type MatchStart,
  type PlayedMatch,
  type Seat,
  type Transport,
} from '@ludus/match';
import type { GameCode, Program } from '@ludus/programs';
import { writeFileSync } from 'node:fs';
import type { Allowance, MatchRange } from '../batch.ts';

export const FRAME_FD = 3;
export const NOTICE_FD = 4;
export const SECCOMP_FD = 5;
export const HEARTBEAT_MS = 500;

/** Beyond its heap, an isolate needs room for its young generation and for compiled code. */
export const allowanceMbOf = (memoryMb: number) => memoryMb * 1.5 + 48;

/** From Node 24 on, `readline` ends a line at these two characters too, and JSON may hold them bare. */
export const asLine = (json: string) =>
  `${json.replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`)}\n`;

/** It is cut only when twice as long as what a match keeps, so that adding to it takes linear time. */
export function appendLog(log: string, text: string, logKb: number): string {
  const whole = log + text;
  return whole.length > 2 * logKb * 1024 ? cutLog(whole, logKb * 1024) : whole;
}

/** A seat's n-th message in a match. */
export interface Call {
  readonly seat: Seat;
  readonly number: number;
  readonly budgetMs: number;
}

/** A fault that took a host down with it. The call is not made again: this is its answer. */
export interface Verdict extends Call {
  readonly answer: Answer;
}

/** What a repeat of a call needs in order to go the same way. */
export interface Timing {
  readonly cpuMs: number;
  /** What the bot read from its clock, if it looked. */
  readonly clock?: string | undefined;
}

export type TimedAnswer = Answer & Timing;

export interface Recorded extends Timing {
  readonly reply: string;
  /** In place of the reply, once a seat's have grown too long. */
  readonly digest?: string;
  readonly fault?: Fault;
  /** Only with a fault, since the other calls are made again. */
  readonly log?: string;
}

/** A match up to the call at which it was broken off. */
export interface FirstPlay {
  readonly calls: readonly Recorded[];
  readonly next: Call;
  /** That call's, which stands unless its bot repeats its replies. A busy machine leaves none. */
  readonly fault?: Fault | undefined;
}

/**
 * - `fast`: results are sent in bundles, and a doubtful fault ends the order.
 * - `eager`: the same, but each result is sent at once, so a death points at one match, and every
 *   call has a timeout, so a loop is stopped with its source line.
 * - `careful`: a repeat whose faults count. Each call is announced, its log is sent as it is written,
 *   and memory is measured by seat.
 */
export type Mode = 'fast' | 'eager' | 'careful';

export interface PlayOrder extends MatchRange {
  readonly kind: 'play';
  /** By entrant. */
  readonly programs: readonly Program[];
  readonly allowance: Allowance;
  readonly mode: Mode;
  readonly verdicts: readonly Verdict[];
  /** Of the order's first match, which then follows it. */
  readonly firstPlay?: FirstPlay | undefined;
  /** Every match's record is sent call by call, also in fast mode. */
  readonly watched: boolean;
}

export interface CheckOrder {
  readonly kind: 'check';
  readonly conditions: Conditions;
  readonly program: Program;
}

export interface Place {
  readonly seat: Seat;
  readonly seed: number;
  readonly parameters?: ParameterValues | undefined;
}

/** For a bot whose opponents are elsewhere, so that its host holds no referee. */
export interface AskOrder {
  readonly kind: 'ask';
  /** Replaces the bot that the host holds. */
  readonly load?:
    { readonly conditions: Conditions; readonly program: Program; readonly mode: Mode } | undefined;
  /** Starts a match. */
  readonly sit?: Place | undefined;
  readonly exchanges: readonly Exchange[];
  /** By exchange, if the bot has answered these before. */
  readonly again?: readonly Timing[] | undefined;
}

/** For a user's game whose bots are elsewhere: runs the match loop up to its next exchange. */
export type RefereeOrder = { readonly kind: 'referee' } & (
  | { readonly answer: Answer }
  | {
      readonly conditions: Conditions;
      readonly start: Omit<MatchStart, 'protocols'>;
      /** By seat, in place of the protocols, which are code. */
      readonly transports: readonly Transport['kind'][];
    }
);

export interface ConformOrder {
  readonly kind: 'conform';
  readonly conditions: Conditions;
}

/** Takes what so many bots may, and gives it back. */
export interface ControlOrder {
  readonly kind: 'control';
  readonly memoryMb: number;
  readonly seats: number;
}

export type Order = (
  PlayOrder | CheckOrder | AskOrder | RefereeOrder | ConformOrder | ControlOrder
) & {
  /** A user's game whose rules the order runs. A host is sent it only once. */
  readonly game?: GameCode | undefined;
};

/** What each kind of order gives when it ends well. */
export interface Replies {
  readonly play: undefined;
  /** Why the bot cannot play at all, if that is so. */
  readonly check: string | undefined;
  readonly ask: { readonly answer: Answer; readonly timings: readonly Timing[] };
  readonly referee: IteratorResult<Exchange, PlayedMatch>;
  readonly conform: Conformance[];
  readonly control: undefined;
}

export type Reply = Replies[Order['kind']];

export type Frame =
  | { readonly kind: 'ready' }
  | { readonly kind: 'match'; readonly result: MatchResult }
  /** `rssMb` is given if the host holds nothing for a later order, and so may be replaced. */
  | { readonly kind: 'done'; readonly reply: Reply; readonly rssMb?: number }
  /** The match's record from an index on, and the call that is about to be made. */
  | {
      readonly kind: 'calls';
      readonly from: number;
      readonly calls: readonly Recorded[];
      readonly next: Call;
    }
  | { readonly kind: 'log'; readonly call: Call; readonly text: string; readonly logKb: number }
  | { readonly kind: 'no-opening'; readonly problem: string }
  | { readonly kind: 'broken'; readonly problem: string; readonly seed: number }
  | { readonly kind: 'doubt'; readonly reason: string; readonly fault?: Fault | undefined }
  | { readonly kind: 'error'; readonly message: string };

export type Notice =
  /** `moved`: a call into a bot has begun or ended since the last one. */
  | { readonly kind: 'alive'; readonly moved: boolean }
  | { readonly kind: 'call'; readonly call: Call | null }
  | { readonly kind: 'alarm'; readonly cause: 'timeout' | 'memory' }
  /** A call into a user's game went over a limit. `inside` is an index into GAME_FUNCTIONS. */
  | {
      readonly kind: 'stuck';
      readonly inside: number;
      readonly how: string;
      readonly seed: number;
    };

/** Cells of the Int32Array that the host's two threads share. */
export const GAUGE = {
  /** 1 while an order is being carried out. */
  busy: 0,
  /** Raised before and after each call into a bot, so odd during one. */
  calls: 1,
  callCpuMs: 2,
  rssCeilingMb: 3,
  /** Like `calls`, for a user's game. */
  gameCalls: 4,
  gameFunction: 5,
  gameCallMs: 6,
  seedHigh: 7,
  seedLow: 8,
  length: 9,
} as const;

/** A seed of 53 bits takes two cells. */
export const SEED_RADIX = 2 ** 27;

/** In a host, the frames that its main thread has not yet sent. */
let unsent = '';

export function queueFrame(frame: Frame, attachment = ''): void {
  unsent += asLine(`${JSON.stringify(frame)}\t${attachment}`);
}

export function flushFrames(): void {
  writeFileSync(FRAME_FD, unsent);
  unsent = '';
}

export function sendFrame(frame: Frame): void {
  queueFrame(frame);
  flushFrames();
}
