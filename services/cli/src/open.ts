// Loaded only once a command needs the library, so that --help and the commands without a store stay quick.

import type { TestProgress } from '@ludus/contracts';
import { count } from '@ludus/format';
import { Ludus, type Options } from '@ludus/ludus';
import type { Progress } from '@ludus/ludus/requests';
import { Presets, SingleBar } from 'cli-progress';
import { setFlagsFromString } from 'node:v8';
import prettyMs from 'pretty-ms';
import { EXIT, endOnOutput, fixed, onInterrupt, tell, warn } from './terminal.ts';

export * as library from '@ludus/ludus';

/** Where stderr is a file or a pipe, the bar is a line this often. */
const LOG_EVERY_MS = 5000;
/** The bots are checked first, and if one is refused that should be the only message. */
const SHOW_AFTER_MS = 1500;
const RATE_AFTER_MS = 1000;
const TRACK_WIDTH = 25;

const STEPS = {
  reading: 'submissions read',
  building: 'bots built',
  playing: 'matches played',
  feedback: 'feedback folders',
};

/** The log-likelihood ratio between its two bounds, as in `-2.94 [······|···●··] 2.94  LLR 1.90`. */
function drawLlr({ llr, lowerBound, upperBound }: TestProgress): string {
  const placeOf = (value: number) =>
    Math.round(
      (TRACK_WIDTH - 1) *
        Math.min(1, Math.max(0, (value - lowerBound) / (upperBound - lowerBound))),
    );
  const track = new Array<string>(TRACK_WIDTH).fill('·');
  track[placeOf(0)] = '|';
  track[placeOf(llr)] = '●';
  return `${lowerBound.toFixed(2)} [${track.join('')}] ${upperBound.toFixed(2)}  LLR ${fixed(llr, 2)}`;
}

/** One bar after another, for the stages of a call. A stage that is soon over has none. */
class ProgressBars {
  private stage: Progress['stage'] | undefined;
  private startedAt = 0;
  /** The matches that an evaluation had when it was started or resumed. */
  private playedBefore = 0;
  private bar: SingleBar | undefined;

  update(progress: Progress): void {
    const { stage, done, total, test } = progress;
    if (stage !== this.stage) {
      this.bar?.stop();
      this.stage = stage;
      this.startedAt = performance.now();
    }
    if (stage === 'starting') {
      this.playedBefore = done;
      return;
    }
    const isMatches = stage === 'playing' && total !== undefined;
    const steps = `${done}${total === undefined ? '' : `/${total}`} ${STEPS[stage]}`;
    const payload = { figures: isMatches ? this.figures(progress, total) : steps };
    const hasPlayed = isMatches && done > this.playedBefore;
    if (this.bar?.isActive) this.bar.update(done, payload);
    else if (hasPlayed || performance.now() - this.startedAt > SHOW_AFTER_MS) {
      const format = test || total === undefined ? '{figures}' : '{bar} {percentage}%  {figures}';
      this.bar = new SingleBar(
        // Cut to the terminal's width, since a terminal mode could not be restored after a kill.
        { format, barsize: 24, noTTYOutput: true, notTTYSchedule: LOG_EVERY_MS, linewrap: true },
        Presets.shades_classic,
      );
      this.bar.start(total ?? Infinity, done, payload);
      endOnOutput(this.bar);
    }
  }

  private figures({ done: played, test }: Progress, planned: number): string {
    const elapsedMs = performance.now() - this.startedAt;
    const perMs = (played - this.playedBefore) / elapsedMs;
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

/** It shows its progress. Once it has started an evaluation, Ctrl-C stops that cleanly. */
export function openForCommand(flags: Options): Ludus {
  const bars = new ProgressBars();
  const interruption = new AbortController();
  let hasStarted = false;

  function onProgress(progress: Progress): void {
    if (progress.stage === 'starting' && !hasStarted) {
      hasStarted = true;
      // Over a long run V8 would grow its young generation by some 60 MB, for garbage that needs none of it.
      setFlagsFromString('--semi-space-growth-factor=1');
      onInterrupt(() => {
        interruption.abort();
        process.exitCode = EXIT.interrupted;
      });
    }
    bars.update(progress);
  }

  const { signal } = interruption;
  return new Ludus({ ...flags, signal, onProgress, onNotice: tell, onWarning: warn });
}
