// Two versions' scores on the same seeds, in a game for one. No test of an unbounded mean holds its error rates,
// so this tests the mean of a bounded difference, with the normalized test of `sequentialTest`.

import { deviationsOf } from './few-samples.ts';
import type { Score } from './scores.ts';
import { decisionAt, sequentialTest, type Hypotheses, type TestResult } from './sprt.ts';

/** Cells are cut by magnitude, so small differences are told apart as well as large ones. Their variance is 1% short. */
const CELLS_PER_DOUBLING = 2;
/** Smaller differences share one cell, which bounds the number of cells. */
const SMALLEST = 2 ** -44;
/** The error rates hold against an outcome of any size that happens at least this often. */
const RARE = 1 / 300;
/** The test is worked out this often while the samples double. */
const LOOKS_PER_DOUBLING = 16;

/** From -1 to 1, and above 0 where `own` is better. `sign` is -1 where the lowest score is best. */
export function relativeDifference(own: Score, other: Score, sign: 1 | -1): number {
  if (own === other) return 0;
  if (own === null || other === null) return own === null ? -1 : 1;
  // Divided first, since the sum of two large scores may not be finite.
  const unit = Math.max(Math.abs(own), Math.abs(other));
  const [a, b] = [own / unit, other / unit];
  return (sign * (a - b)) / (Math.abs(a) + Math.abs(b));
}

/** By cell, the number of differences and their sum. Cell 0 has the ties, and the others their differences' sign. */
export type DifferenceCells = Record<number, [count: number, sum: number]>;

export function addDifference(cells: DifferenceCells, difference: number): void {
  const doublings = Math.log2(Math.max(1, Math.abs(difference) / SMALLEST));
  const cell = Math.sign(difference) * (1 + Math.floor(CELLS_PER_DOUBLING * doublings));
  const [count, sum] = cells[cell] ?? [0, 0];
  cells[cell] = [count + 1, sum + difference];
}

/** A version that differs only by failing this often leads or trails by the root of it, in standard deviations. */
export const rarestGuarded = ({ elo0, elo1 }: Hypotheses) =>
  Math.min(RARE, deviationsOf(elo1 - elo0) ** 2);

/** Whether the test is due after so many samples. It costs too much to follow each of thousands. */
export const isLookDue = (samples: number) =>
  samples % 2 ** Math.max(0, Math.floor(Math.log2(samples / LOOKS_PER_DOUBLING))) === 0;

export interface DifferenceTest extends TestResult {
  /** The samples are too few to rule out an outcome that is both rarer than `rarestGuarded` and far larger than any seen. */
  readonly assumesNoRarity: boolean;
}

/**
 * Over the whole range from -1 to 1, a gain of 0.01% would take 60,000 seeds, since one unseen failure in 20,000 undoes
 * it. So the ratio is taken on the scale of the samples. It then counts only as far as the whole range bears it out, or
 * as far as the samples are evidence against a rare outcome that none of them has had.
 */
export function testDifferences(cells: DifferenceCells, hypotheses: Hypotheses): DifferenceTest {
  const filled = Object.values(cells)
    .map(([count, sum]) => ({ count, value: sum / count }))
    .sort((one, other) => one.value - other.value);
  const within = (reach: number) => {
    const end = (value: number) =>
      filled.some((cell) => cell.value === value) ? [] : [{ count: 0, value }];
    const all = [...end(-reach), ...filled, ...end(reach)];
    const scale = { values: all.map(({ value }) => 0.5 + value / reach / 2), games: 1 };
    const counts = all.map(({ count }) => count);
    return sequentialTest(counts, scale, hypotheses);
  };
  const largest = Math.max(0, ...filled.map(({ value }) => Math.abs(value)));
  if (largest === 0 || largest === 1) return { ...within(1), assumesNoRarity: false };

  const { llr: own, lowerBound, upperBound } = within(largest);
  const samples = filled.reduce((sum, { count }) => sum + count, 0);
  const side = Math.sign(own);
  const whole = side * within(1).llr;
  // At half the rate, missing it altogether adds only a quarter of a point to an error rate of 5%.
  const unseen = (samples * rarestGuarded(hypotheses)) / 2;
  const llr = side * Math.min(side * own, Math.max(whole, unseen));
  const decision = decisionAt(llr, { lowerBound, upperBound });
  const bound = Math.abs(decision === 'H1' ? upperBound : lowerBound);
  const assumesNoRarity = decision !== 'continue' && whole <= bound;
  return { llr, lowerBound, upperBound, decision, assumesNoRarity };
}
