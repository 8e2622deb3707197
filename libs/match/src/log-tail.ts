import type { Seat } from './game.ts';
import type { LogEntry } from './replay.ts';

/** The last `maxLength` characters that one seat logged, by turn. */
class LogTail {
  private readonly kept: LogEntry[] = [];
  private length = 0;

  constructor(
    private readonly seat: Seat,
    private readonly maxLength: number,
  ) {}

  add(turn: number, text: string): void {
    this.kept.push({ seat: this.seat, turn, text });
    this.length += text.length;
    while (this.length > this.maxLength) {
      const oldest = this.kept.shift();
      if (!oldest) break;
      const rest = oldest.text.slice(this.length - this.maxLength);
      this.length -= oldest.text.length - rest.length;
      if (rest) this.kept.unshift({ ...oldest, text: rest });
    }
  }

  get entries(): readonly LogEntry[] {
    return this.kept;
  }
}

/** What one seat logged from a turn on, through the turn in which it passes `maxLength` characters. */
class LogHead {
  readonly entries: LogEntry[] = [];
  private length = 0;

  constructor(
    private readonly seat: Seat,
    private readonly maxLength: number,
    private readonly fromTurn: number,
  ) {}

  add(turn: number, text: string): void {
    const room = this.maxLength * (turn === this.entries.at(-1)?.turn ? 2 : 1);
    if (turn < this.fromTurn || this.length >= room) return;
    this.entries.push({ seat: this.seat, turn, text });
    this.length += text.length;
  }
}

export interface LogLimits {
  readonly maxLogLength: number;
  /** Keeps the log from this turn on, in place of its end. */
  readonly logsFromTurn?: number | undefined;
}

export const keepLog = (seat: Seat, { maxLogLength, logsFromTurn }: LogLimits) =>
  logsFromTurn === undefined
    ? new LogTail(seat, maxLogLength)
    : new LogHead(seat, maxLogLength, logsFromTurn);
