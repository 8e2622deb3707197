import type { EvaluationProgress } from '@ludus/contracts';
import { count } from '@ludus/format';
import { Presets, SingleBar } from 'cli-progress';
import prettyMs from 'pretty-ms';
import { warn } from '../terminal.ts';
import { drawLlr } from './llr-track.ts';

/** Where stderr is a file or a pipe, the bar is a line this often. */
const LOG_EVERY_MS = 5000;
/** The bots are checked first, and if one is refused that should be the only message. */
const SHOW_AFTER_MS = 1500;
const RATE_AFTER_MS = 1000;

export class ProgressBar {
  private readonly startedAt = performance.now();
  private readonly bar: SingleBar;
  private shown = false;

  constructor(private readonly start: EvaluationProgress) {
    this.bar = new SingleBar(
      {
        format: start.test ? '{figures}' : '{bar} {percentage}%  {figures}',
        barsize: 24,
        noTTYOutput: true,
        notTTYSchedule: LOG_EVERY_MS,
        // Cut to the terminal's width, since a terminal mode could not be restored after a kill.
        linewrap: true,
      },
      Presets.shades_classic,
    );
  }

  update(progress: EvaluationProgress): void {
    const { played, planned } = progress;
    const payload = { figures: this.figures(progress) };
    if (this.shown) {
      this.bar.update(played, payload);
    } else if (played > this.start.played || performance.now() - this.startedAt > SHOW_AFTER_MS) {
      this.bar.start(planned, played, payload);
      this.shown = true;
    }
  }

  warn(message: string): void {
    if (this.shown && process.stderr.isTTY) process.stderr.write('\n');
    warn(message);
  }

  stop(): void {
    this.bar.stop();
  }

  private figures({ played, planned, test }: EvaluationProgress): string {
    const elapsedMs = performance.now() - this.startedAt;
    const perMs = (played - this.start.played) / elapsedMs;
    const done = test
      ? `${drawLlr(test)}  ${count(played)} matches`
      : `${count(played)}/${count(planned)} matches`;
    // The first results may have been played before the bar began.
    if (!(perMs > 0) || (played < planned && elapsedMs < RATE_AFTER_MS)) return done;
    const rate = count(Number((perMs * 1000).toPrecision(3)));
    const time =
      played === planned || test
        ? prettyMs(elapsedMs)
        : `${prettyMs(Math.ceil((planned - played) / perMs / 1000) * 1000, { unitCount: 2 })} left`;
    return `${done}  ${rate}/s  ${time}`;
  }
}
