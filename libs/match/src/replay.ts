import type { TimedFault } from './fault.ts';
import type { Announcement, Assessment, Game, Random, Seat, Turn } from './game.ts';
import type { OptionValues } from './options.ts';
import { CHANCE_STREAM, createRandom } from './random.ts';

export const REPLAY_FORMAT = 1;

export interface LogEntry {
  readonly seat: Seat;
  readonly turn: number;
  readonly text: string;
}

export interface SeatFault extends TimedFault {
  readonly seat: Seat;
  /** The rules applied it, but it is not counted as a fault. */
  readonly excused?: true;
  /** Excused as the answer "no move", although there was one. */
  readonly gaveUp?: true;
}

/** Of one match, in characters: its answers, inputs and summaries together. */
export const MAX_TRANSCRIPT_LENGTH = 2 ** 20;

/**
 * What passed between the bots and a referee that is a program, whose positions Ludus cannot recompute. A replay's
 * `turns` then hold the bots' answers as text.
 */
export interface Transcript {
  /** `turns[0]` is turn 1. */
  readonly turns: readonly {
    /** By seat: what it read before its answer, and the time that it had. Null for a seat that was not asked. */
    readonly asked: readonly ({ readonly input: string; readonly limitMs: number } | null)[];
    /** The referee's words about the turn. */
    readonly summary: string;
  }[];
  /** From this turn on it was too long to keep: it has no more `turns`, and the replay has only digests of the answers. */
  readonly cutAt?: number | undefined;
  /** What the referee said after the last answer. It is kept even if the rest is cut. */
  readonly ending: string;
  /** By seat, under a `command` referee: what it was sent after its last line, if that is short. */
  readonly unanswered?: readonly string[] | undefined;
}

/** Of all that a process was sent on its standard input, which can be worked out again and then checked by this. */
export interface InputChecksum {
  readonly bytes: number;
  readonly crc32: number;
}

/** With the game, its options and the seed, all that is needed to recompute every position. */
export interface Replay {
  readonly format: typeof REPLAY_FORMAT;
  /** `turns[0]` is turn 1. */
  readonly turns: readonly Turn[];
  /** By seat, then by turn; turn 0 is the start-up. Turns after a seat's last message are left off. */
  readonly cpuMicros: readonly (readonly number[])[];
  /** In the order in which the rules were told of them. */
  readonly faults: readonly SeatFault[];
  readonly substitutions: readonly {
    readonly seat: Seat;
    readonly turn: number;
    readonly reason: string;
  }[];
  /** So many of its first turns were drawn at random, and are no bot's choice. */
  readonly openingTurns?: number | undefined;
  /** By turn, as `turns` are. Those after the last that has one are left off. */
  readonly assessments?: readonly (Assessment | null)[] | undefined;
  /** It had logs, which were removed to save space. */
  readonly logsDropped?: true | undefined;
  readonly transcript?: Transcript | undefined;
  /** By seat, if any has a standard input. */
  readonly inputs?: readonly (InputChecksum | null)[] | undefined;
  readonly logs: readonly LogEntry[];
}

/** What the rules are given again. */
export type Moves = Pick<Replay, 'turns' | 'faults' | 'assessments'>;

/** Brings a state up to `turn` from the one before. Returns how many faults have then gone into it. */
export function applyTurn(
  game: Game,
  { state, turn, faults }: { state: unknown; turn: number; faults: number },
  replay: Moves,
  chance: Random,
  hear: (announcements: readonly Announcement[]) => void = () => undefined,
): number {
  for (let fault = replay.faults[faults]; fault?.turn === turn; fault = replay.faults[++faults])
    hear(game.applyFault(state, fault.seat, fault, chance));
  const actions = replay.turns[turn - 1];
  if (actions?.some((action) => action !== null))
    hear(game.apply(state, actions, chance, replay.assessments?.[turn - 1] ?? undefined));
  return faults;
}

/** Yields one state object, changed in place: at the start, then after each turn. */
export function* positions(
  game: Game,
  match: { seats: number; options: OptionValues; seed: number },
  replay: Moves,
): Generator<{ turn: number; state: unknown }> {
  const chance = createRandom(match.seed, CHANCE_STREAM);
  const state = game.setup(match.seats, match.options, chance);
  for (let turn = 0, faults = 0; turn <= replay.turns.length; turn++) {
    faults = applyTurn(game, { state, turn, faults }, replay, chance);
    yield { turn, state };
  }
}

/** The first turn, counted from 1, in which two plays of a match part. */
export function firstDifference(one: readonly Turn[], other: readonly Turn[]): number | undefined {
  for (let index = 0; index < Math.max(one.length, other.length); index++) {
    if (JSON.stringify(one[index]) !== JSON.stringify(other[index])) return index + 1;
  }
  return undefined;
}

interface Point {
  readonly state: unknown;
  turn: number;
  /** How many random numbers and faults have gone into the state. */
  draws: number;
  faults: number;
}

/**
 * Any position of a match, in any order. Of N positions it keeps √N, so that reaching another takes
 * at most √N turns.
 */
export class Timeline {
  private readonly spacing: number;
  private readonly kept: Point[] = [];
  /** A generator cannot be copied with a state, so its numbers are kept. */
  private readonly draws: number[] = [];
  private readonly random: Random;

  /** `visit` sees every position once, in order, and must not keep it. */
  constructor(
    private readonly game: Game,
    match: { seats: number; options: OptionValues; seed: number },
    private readonly replay: Moves,
    visit?: (state: unknown, turn: number) => void,
  ) {
    this.spacing = Math.ceil(Math.sqrt(replay.turns.length + 1));
    this.random = createRandom(match.seed, CHANCE_STREAM);
    const state = game.setup(match.seats, match.options, this.random);
    const point = { state, turn: -1, draws: 0, faults: 0 };
    while (point.turn < replay.turns.length) {
      this.advance(point);
      if (point.turn % this.spacing === 0) this.kept.push(structuredClone(point));
      visit?.(state, point.turn);
    }
  }

  /** The positions after and before a turn, which are the caller's to keep. */
  at(turn: number): { state: unknown; previous: unknown } {
    const point = structuredClone(this.kept[Math.floor(Math.max(turn - 1, 0) / this.spacing)]);
    if (!point || turn < 0 || turn > this.replay.turns.length)
      throw new RangeError(`the match has no turn ${turn}`);
    if (turn === 0) return { state: point.state, previous: undefined };
    while (point.turn < turn - 1) this.advance(point);
    const previous = structuredClone(point.state);
    this.advance(point);
    return { state: point.state, previous };
  }

  private advance(point: Point): void {
    const chance = () => (this.draws[point.draws++] ??= this.random());
    point.turn++;
    point.faults = applyTurn(this.game, point, this.replay, chance);
  }
}
