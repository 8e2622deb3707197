import type { Seat } from './game.ts';
import type { LogEntry } from './replay.ts';

/** The last `maxLength` characters that one seat logged, by turn. */
export class LogTail {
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
