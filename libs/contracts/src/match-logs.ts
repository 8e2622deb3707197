// A match keeps the end of each bot's log. A repeat brings a stretch of it, from any turn on.

import { firstDifference, type LogEntry, type Seat } from '@ludus/match';
import type { PublicReplay } from './matches.ts';
import { REPEAT_LOG_KB } from './repeats.ts';

/** Sorts entries by turn once, so that no turn searches them all. */
export function groupByTurn<Item extends { turn: number }>(items: readonly Item[]) {
  const groups: Item[][] = [];
  for (const item of items) (groups[item.turn] ??= []).push(item);
  return (turn: number): readonly Item[] => groups[turn] ?? [];
}

/** A cut that spares a character of several units leaves a log this much short of its limit. */
const CUT_SLACK = 3;

/** The entries of each seat whose log has reached the limit, and those that reached it alone and so lost their start. */
function atLimit(logs: readonly LogEntry[], logKb: number) {
  const limit = logKb * 1024 - CUT_SLACK;
  return {
    full: [...new Set(logs.map(({ seat }) => seat))]
      .map((seat) => logs.filter((entry) => entry.seat === seat))
      .filter((own) => own.reduce((sum, { text }) => sum + text.length, 0) >= limit),
    // Within one turn, a process's log is cut by its bytes.
    cut: logs.filter(
      ({ text }) => 3 * text.length >= limit && new TextEncoder().encode(text).length >= limit,
    ),
  };
}

export interface RepeatedLogs {
  readonly fromTurn: number;
  readonly replay: Pick<PublicReplay, 'turns'>;
  readonly logs: readonly LogEntry[];
}

export interface LogSources {
  /** The one on show. */
  readonly replay: Pick<PublicReplay, 'turns'>;
  /** Null if they were dropped altogether. */
  readonly stored: readonly LogEntry[] | null;
  readonly logKb: number;
  readonly repeats: readonly RepeatedLogs[];
}

/** A match's logs, pieced together from the stored ones and those of its repeats. */
export class MatchLogs {
  /** The first turn in which a repeat played otherwise. Its logs from there on are of another match. */
  readonly partsAt: number | undefined;
  private readonly turns: readonly number[];
  private readonly lastDropped: number;
  private readonly stored;
  private readonly spans;

  constructor(readonly sources: LogSources) {
    const { replay, stored, logKb, repeats } = sources;
    this.turns = Array.from({ length: replay.turns.length + 1 }, (_, turn) => turn);
    const { full, cut } = atLimit(stored ?? [], logKb);
    this.stored = {
      at: groupByTurn(stored ?? []),
      cut: [...cut, ...full.flatMap((own) => own.slice(0, 1))],
    };
    this.lastDropped =
      stored && logKb > 0
        ? Math.max(-1, ...this.stored.cut.map(({ turn }) => turn))
        : replay.turns.length;
    this.spans = repeats.map(({ fromTurn, replay: { turns }, logs }) => {
      const parting = firstDifference(replay.turns, turns) ?? Infinity;
      const { full, cut } = atLimit(logs, REPEAT_LOG_KB);
      const through = Math.min(parting - 1, ...full.map((own) => own.at(-1)?.turn ?? 0));
      return { fromTurn, parting, through, cut, at: groupByTurn(logs) };
    });
    const parting = Math.min(...this.spans.map((span) => span.parting));
    this.partsAt = parting === Infinity ? undefined : parting;
  }

  with(repeat: RepeatedLogs): MatchLogs {
    return new MatchLogs({ ...this.sources, repeats: [...this.sources.repeats, repeat] });
  }

  readonly at = (turn: number): readonly LogEntry[] => this.sourceOf(turn).at(turn);

  get entries(): LogEntry[] {
    return this.turns.flatMap(this.at);
  }

  /** Whether what a seat logged in this turn has lost its start. */
  isCut(turn: number, seat: Seat): boolean {
    return this.sourceOf(turn).cut.some((entry) => entry.turn === turn && entry.seat === seat);
  }

  /** Whether some of what was logged in this turn may have been dropped, and has not been recovered. */
  lacks(turn: number): boolean {
    return turn <= this.lastDropped && !this.spanAt(turn);
  }

  /** Whether a repeat from this turn can bring more of it. */
  canRecover(turn: number): boolean {
    return this.lacks(turn) && turn < (this.partsAt ?? Infinity);
  }

  get firstRecoverable(): number | undefined {
    return this.turns.find((turn) => this.canRecover(turn));
  }

  /** The turns whose logs may not be whole, in order. */
  get gaps(): number[] {
    const isCut = (turn: number) => this.at(turn).some(({ seat }) => this.isCut(turn, seat));
    return this.turns.filter((turn) => this.lacks(turn) || isCut(turn));
  }

  /**
   * Where a repeat for this turn's logs had best begin. Someone who steps back out of a recovered stretch will
   * go on doing so, and is given half of its length to spare.
   */
  startFor(turn: number): number {
    const [next] = this.spans
      .filter(({ fromTurn }) => fromTurn > turn)
      .sort((one, other) => one.fromTurn - other.fromTurn);
    const spare = next ? Math.max(0, next.through - next.fromTurn) / 2 : 0;
    return Math.max(0, Math.ceil(turn - spare));
  }

  private sourceOf(turn: number) {
    return this.spanAt(turn) ?? this.stored;
  }

  private spanAt(turn: number) {
    if (turn > this.lastDropped) return undefined;
    return this.spans.find(({ fromTurn, through }) => fromTurn <= turn && turn <= through);
  }
}
