import { Presets, SingleBar } from 'cli-progress';
import { warn } from '../terminal.ts';

const LOG_EVERY_MS = 5000;
const SHOW_AFTER_MS = 1500;

/** Counts the steps of work that comes before or after the matches, unless it is soon over. */
export class StepBar {
  private readonly startedAt = performance.now();
  private bar: SingleBar | undefined;

  constructor(
    private readonly steps: string,
    private readonly total?: number,
  ) {}

  update(done: number): void {
    if (!this.bar && performance.now() - this.startedAt > SHOW_AFTER_MS) {
      const figures = this.total === undefined ? '{value}' : '{bar} {percentage}%  {value}/{total}';
      const format = `${figures} ${this.steps}`;
      this.bar = new SingleBar(
        { format, barsize: 24, noTTYOutput: true, notTTYSchedule: LOG_EVERY_MS, linewrap: true },
        Presets.shades_classic,
      );
      this.bar.start(this.total ?? Infinity, done);
    }
    this.bar?.update(done);
  }

  warn(message: string): void {
    if (this.bar && process.stderr.isTTY) process.stderr.write('\n');
    warn(message);
  }

  stop(): void {
    this.bar?.stop();
  }
}
