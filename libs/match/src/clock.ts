import type { Fault } from './fault.ts';

/** Time that is carried over from move to move, as on a chess clock. */
export interface TimeBank {
  readonly baseMs: number;
  /** Added after each move. */
  readonly incrementMs: number;
  /** After every so many moves, the base is added again. */
  readonly moves?: number | undefined;
}

/** How long a bot may think, where that is not a fixed time for each move, and on how many cores. */
export interface Pace {
  readonly tc?: TimeBank | undefined;
  readonly nodes?: number | undefined;
  readonly depth?: number | undefined;
  readonly cores?: number | undefined;
}

/** How much time a seat has. It is plain data, since the match loop may run in another process. */
export interface TimeControl extends Pace {
  /** Without a `tc`. */
  readonly moveMs: number;
  /** For each exchange before the first turn, and up to and including its first reply. */
  readonly firstMoveMs: number;
  /** It may overstep the time that it is told by this much. With a `tc`, that is a debt and not granted anew. */
  readonly marginMs?: number | undefined;
  /** Its first reply includes its start-up, which a `tc` does not pay for. */
  readonly startsOnTheClock?: true | undefined;
}

export interface ClockReading {
  readonly leftMs: number;
  readonly incrementMs: number;
  /** Until the base is added again, this one included. */
  readonly movesToGo?: number;
}

/** What a bot may be told with a request for its move. */
export interface MoveLimit extends Pick<TimeControl, 'moveMs' | 'nodes' | 'depth'> {
  /** By seat, if this seat has a clock. Null for another that has none. */
  readonly clocks?: readonly (ClockReading | null)[] | undefined;
}

/** Before the first turn, while it hears of others' moves, or when its own is asked for. */
export type Phase = 'start' | 'listen' | 'move';

const UNTIMED: TimeControl = { moveMs: Infinity, firstMoveMs: Infinity };

export const toMicros = (ms: number) => Math.round(ms * 1000);

/** One seat's time in one match. */
export class Clock {
  /** Whole, as a replay's times are, so that every reading follows from those. */
  private leftMicros: number;
  private moves = 0;
  private hasReplied = false;

  constructor(readonly control = UNTIMED) {
    const { baseMs = 0, incrementMs = 0 } = control.tc ?? {};
    this.leftMicros = toMicros(baseMs > 0 ? baseMs : incrementMs);
  }

  get reading(): ClockReading | null {
    const { tc } = this.control;
    if (!tc) return null;
    const { incrementMs, moves } = tc;
    // Some engines take a time of 0 for no clock at all.
    const leftMs = Math.max(1, Math.floor(this.leftMicros / 1000));
    return { leftMs, incrementMs, ...(moves && { movesToGo: moves - (this.moves % moves) }) };
  }

  budgetMs(phase: Phase): number {
    const { tc, moveMs, firstMoveMs, marginMs = 0 } = this.control;
    if (phase === 'start') return firstMoveMs;
    if (tc) return Math.max(1, Math.ceil(this.leftMicros / 1000 + marginMs + this.startUpMs));
    return this.hasReplied ? moveMs + marginMs : firstMoveMs;
  }

  /** Called after each exchange, with the time that the bot took, and whether a reply was asked of it. */
  charge(phase: Phase, ms: number, replies: boolean): void {
    const { tc } = this.control;
    if (tc && phase !== 'start')
      this.leftMicros -= Math.max(0, toMicros(ms) - toMicros(this.startUpMs));
    if (replies) this.hasReplied = true;
    if (!tc || phase !== 'move') return;
    this.leftMicros += toMicros(tc.incrementMs);
    if (tc.moves && ++this.moves % tc.moves === 0) this.leftMicros += toMicros(tc.baseMs);
  }

  /** Before the exchange is charged. A runner knows only the budget, and not that it came from a clock. */
  explain(phase: Phase, fault: Fault, usedBudget: boolean): Fault {
    const { reading } = this;
    if (!reading || phase === 'start' || fault.kind !== 'timeout' || !usedBudget) return fault;
    return { ...fault, message: `lost on time, in a move that it began with ${reading.leftMs} ms` };
  }

  private get startUpMs(): number {
    return this.control.startsOnTheClock && !this.hasReplied ? this.control.firstMoveMs : 0;
  }
}

/** For a seat that is told how long it may think. `all` is by seat. */
export function limitFor(
  { control: { moveMs, tc, nodes, depth } }: Clock,
  all: readonly Clock[],
): MoveLimit {
  return { moveMs, nodes, depth, clocks: tc && all.map(({ reading }) => reading) };
}

/** Whether its prompts say how long it may think. */
export const hearsLimit = ({ control: { tc, nodes, depth } }: Clock, isEngine: boolean) =>
  isEngine || (tc ?? nodes ?? depth) !== undefined;
