import type { EvaluationProgress } from '@ludus/contracts';
import { Presets, SingleBar } from 'cli-progress';
import prettyMs from 'pretty-ms';
import { count, warn } from '../terminal.ts';

/** Where stderr is a file or a pipe, the bar is a line this often. */
const LOG_EVERY_MS = 5000;

export class ProgressBar {
  private readonly startedAt = performance.now();
  private readonly bar = new SingleBar(
    {
      format: '{bar} {percentage}%  {figures}',
      barsize: 24,
      noTTYOutput: true,
      notTTYSchedule: LOG_EVERY_MS,
      // Cut to the terminal's width, since a terminal mode could not be restored after a kill.
      linewrap: true,
    },
    Presets.shades_classic,
  );

  constructor(private readonly start: EvaluationProgress) {
    if (start.status === 'running')
      this.bar.start(start.planned, start.played, { figures: this.figures(start.played) });
  }

  update(played: number): void {
    this.bar.update(played, { figures: this.figures(played) });
  }

  warn(message: string): void {
    if (process.stderr.isTTY) process.stderr.write('\n');
    warn(message);
  }

  stop(): void {
    this.bar.stop();
  }

  private figures(played: number): string {
    const { planned } = this.start;
    const elapsedMs = performance.now() - this.startedAt;
    const perMs = (played - this.start.played) / elapsedMs;
    const done = `${count(played)}/${count(planned)} matches`;
    if (!(perMs > 0)) return done;
    const rate = count(Number((perMs * 1000).toPrecision(3)));
    const time =
      played === planned
        ? prettyMs(elapsedMs)
        : `${prettyMs(Math.ceil((planned - played) / perMs / 1000) * 1000, { unitCount: 2 })} left`;
    return `${done}  ${rate}/s  ${time}`;
  }
}
