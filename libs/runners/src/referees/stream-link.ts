import { MAX_OUTPUT_BYTES, type RefereeCell } from './referee-cell.ts';
import type { RefereeLink } from './turn-based-match.ts';

/** Ends one that writes a line now and then for ever, and uses next to no CPU time. */
const MAX_STEPS = 2000;
const MAX_LOG_LENGTH = 2 ** 16;

/** The lines of a referee that asks for each move. Its limits start afresh whenever it is sent something. */
export class StreamLink implements RefereeLink {
  private lines: string[] = [];
  private next = 0;
  private unsent = '';
  private log = '';
  private hasSpoken = false;
  private spent = { cpuMs: 0, bytes: 0, steps: 0 };

  constructor(
    private readonly cell: RefereeCell,
    private readonly wake: RegExp,
    private readonly careful: boolean,
  ) {}

  write(text: string): void {
    this.unsent += text;
  }

  async readLine(): Promise<string> {
    let line;
    while ((line = this.lines[this.next]) === undefined) await this.listen();
    this.next++;
    return line.endsWith('\r') ? line.slice(0, -1) : line;
  }

  takeLog(): string {
    const { log } = this;
    this.log = '';
    return log;
  }

  private async listen(): Promise<void> {
    const { cell, unsent } = this;
    const { callMs } = cell.outline.limits;
    if (unsent) this.spent = { cpuMs: 0, bytes: 0, steps: 0 };
    const { spent } = this;
    const budget = {
      cpuMs: Math.max(0, callMs - spent.cpuMs),
      idleMs: callMs,
      maxBytes: MAX_OUTPUT_BYTES,
    };
    this.unsent = '';
    const heard = await cell.supervisor.askSome(this.wake, unsent, budget);
    cell.warmStart?.review(heard, budget, !this.hasSpoken);
    this.hasSpoken = true;
    cell.addLog(heard.log);
    this.log = (this.log + heard.log).slice(-MAX_LOG_LENGTH);
    spent.cpuMs += heard.cpuMs;
    spent.bytes += heard.output.length;
    if (heard.status !== 'reply') await cell.fail(heard, this.careful);
    if (spent.bytes > MAX_OUTPUT_BYTES || ++spent.steps > MAX_STEPS)
      await cell.fail({ ...heard, status: 'long' }, this.careful);
    this.lines = heard.output.toString().split('\n');
    this.next = 0;
    // Only a referee that has ended leaves its last line open.
    if (this.lines.at(-1) === '') this.lines.pop();
  }
}
