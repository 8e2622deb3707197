// Two versions of a bot that meet the same opponent on the same seeds.

import { eloOf } from './elo.ts';
import { MIN_SAMPLES } from './few-samples.ts';
import { jointMarginOf } from './quantile.ts';

/** Sums over seeds, of whole numbers such as half points. */
export interface PairedSums {
  samples: number;
  /** What either version could have taken. */
  most: number;
  candidate: number;
  baseline: number;
  /** Of the differences between the two. */
  squares: number;
}

export const noPairedSums = (): PairedSums => ({
  samples: 0,
  most: 0,
  candidate: 0,
  baseline: 0,
  squares: 0,
});

export function addPaired(
  sums: PairedSums,
  candidate: number,
  baseline: number,
  most: number,
): void {
  sums.samples++;
  sums.most += most;
  sums.candidate += candidate;
  sums.baseline += baseline;
  sums.squares += (candidate - baseline) ** 2;
}

/** The difference of their performance ratings. Its interval is one of `intervals` that hold together. */
export function changeOf(
  { samples, most, candidate, baseline, squares }: PairedSums,
  intervals: number,
) {
  const [candidateScore, baselineScore] =
    most > 0 ? [candidate / most, baseline / most] : [0.5, 0.5];
  const scatter = samples * squares - (candidate - baseline) ** 2;
  // Differences that are all alike show no spread, so one seed is taken to have gone half the scale apart.
  const variance = scatter > 0 ? scatter / (samples - 1) / most ** 2 : (0.5 / samples) ** 2;
  const margin = samples < 2 ? Infinity : jointMarginOf(variance, samples, intervals);
  // A perfect or zero score shows no spread of its own, yet so many seeds in a row leave this much room.
  const room = 1 - (0.05 / intervals) ** (1 / samples);
  const eloAt = (score: number, direction: number) => {
    const shift = score === 0 || score === 1 ? Math.max(margin / 2, room) : margin / 2;
    return eloOf(score + direction * shift);
  };
  return {
    candidateScore,
    baselineScore,
    elo: eloOf(candidateScore) - eloOf(baselineScore),
    eloLow: eloAt(candidateScore, -1) - eloAt(baselineScore, 1),
    eloHigh: eloAt(candidateScore, 1) - eloAt(baselineScore, -1),
    provisional:
      samples < MIN_SAMPLES ||
      scatter === 0 ||
      [candidate, baseline].some((points) => points === 0 || points === most),
  };
}
