// The generalised sequential probability ratio test, with fishtest's formulas.

import { NORMALIZED_ELO_UNIT, expectedScore } from './elo.ts';
import { momentsOf, regularized, type Scale } from './samples.ts';

/** As fishtest, whose figures these then are. */
const MAX_ROUNDS = 10;
const SETTLED = 1e-9;

export interface Hypotheses {
  readonly elo0: number;
  readonly elo1: number;
  readonly model: 'logistic' | 'normalized';
  readonly alpha: number;
  readonly beta: number;
}

type TestDecision = 'H0' | 'H1' | 'continue';

export interface TestResult {
  readonly llr: number;
  readonly lowerBound: number;
  readonly upperBound: number;
  readonly decision: TestDecision;
}

/** The distribution nearest to `observed`, by likelihood, under which the mean of `gaps` is 0. */
function tilt(observed: readonly number[], gaps: readonly number[]): number[] {
  let [low, high] = [-1 / Math.max(...gaps), -1 / Math.min(...gaps)];
  let theta = 0;
  for (let step = 0; step < 200; step++) {
    let [sum, slope] = [0, 0];
    gaps.forEach((gap, cell) => {
      const ratio = gap / (1 + theta * gap);
      sum += (observed[cell] ?? 0) * ratio;
      slope += (observed[cell] ?? 0) * ratio ** 2;
    });
    if (sum > 0) low = theta;
    else high = theta;
    // Newton's step, unless it leaves the bracket.
    const next = theta + sum / slope;
    if (Math.abs(next - theta) <= 1e-15 * Math.abs(theta)) break;
    theta = next > low && next < high ? next : (low + high) / 2;
  }
  return gaps.map((gap, cell) => (observed[cell] ?? 0) / (1 + theta * gap));
}

function likeliestNormalized(observed: readonly number[], { values, games }: Scale, elo: number) {
  const effect = (elo * Math.sqrt(games)) / NORMALIZED_ELO_UNIT;
  const gapsUnder = (shares: readonly number[]) => {
    const { mean, variance } = momentsOf(shares, values);
    const spread = effect * Math.sqrt(variance);
    return values.map((value) => value - 0.5 - (spread * (1 + (value - mean) ** 2 / variance)) / 2);
  };
  let shares = values.map(() => 1 / values.length);
  if (gapsUnder(shares).every((gap) => gap * effect <= 0) && effect !== 0) {
    // A large lead is out of reach from there. These two extremes have it exactly.
    const best = (1 + effect / Math.hypot(1, effect)) / 2;
    shares = values.map((_, cell) =>
      cell === 0 ? 1 - best : cell === values.length - 1 ? best : 0,
    );
  }
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = shares;
    shares = tilt(observed, gapsUnder(before));
    if (shares.every((share, cell) => Math.abs(share - (before[cell] ?? 0)) < SETTLED)) break;
  }
  return shares;
}

function boundsOf({ alpha, beta }: Pick<Hypotheses, 'alpha' | 'beta'>) {
  return { lowerBound: Math.log(beta / (1 - alpha)), upperBound: Math.log((1 - beta) / alpha) };
}

export function decisionAt(
  llr: number,
  { lowerBound, upperBound }: Pick<TestResult, 'lowerBound' | 'upperBound'>,
): TestDecision {
  return llr > upperBound ? 'H1' : llr < lowerBound ? 'H0' : 'continue';
}

export function sequentialTest(
  given: readonly number[],
  scale: Scale,
  hypotheses: Hypotheses,
): TestResult {
  const bounds = boundsOf(hypotheses);
  if (given.every((count) => count === 0)) return { llr: 0, ...bounds, decision: 'continue' };
  const { counts, shares } = regularized(given);
  const likeliest = (elo: number) =>
    hypotheses.model === 'normalized'
      ? likeliestNormalized(shares, scale, elo)
      : tilt(
          shares,
          scale.values.map((value) => value - expectedScore(elo)),
        );
  const [under0, under1] = [likeliest(hypotheses.elo0), likeliest(hypotheses.elo1)];
  const llr = counts.reduce(
    (sum, count, cell) => sum + count * Math.log((under1[cell] ?? 1) / (under0[cell] ?? 1)),
    0,
  );
  return { llr, ...bounds, decision: decisionAt(llr, bounds) };
}

/** The mean number of games with the truth midway between the hypotheses, where a test is longest. */
export function longestMeanLength(hypotheses: Hypotheses): number {
  const { lowerBound, upperBound } = boundsOf(hypotheses);
  return (
    -lowerBound * upperBound * (NORMALIZED_ELO_UNIT / (hypotheses.elo1 - hypotheses.elo0)) ** 2
  );
}
