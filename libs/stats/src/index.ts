export { DEFAULT_PRIOR_DRAWS } from './bradley-terry.ts';
export { addPaired, changeOf, noPairedSums, type PairedSums } from './change.ts';
export {
  addDifference,
  isLookDue,
  rarestGuarded,
  relativeDifference,
  testDifferences,
  type DifferenceCells,
  type DifferenceTest,
} from './differences.ts';
export { MIN_SAMPLES, MIN_SEEDS, perfectBoundOf } from './few-samples.ts';
export { findSweep, isAdvantageUnbounded, type Meeting } from './groups.ts';
export { rateIndependent } from './independent.ts';
export { Matchmaker, PATIENCE, type Contender } from './matchmaking.ts';
export { estimateMean } from './mean.ts';
export { MomentSums } from './moment-sums.ts';
export { ratePool, type Ranked, type RankedRating, type Rating } from './pool.ts';
export { jointMarginOf } from './quantile.ts';
export { ratesOf } from './rates.ts';
export { leadOf, scaleOf, type Lead, type Scale } from './samples.ts';
export { rankScores, type RankedScore, type Score } from './scores.ts';
export { rateSeated, type Advantage, type SeatedSamples } from './sides.ts';
export { addToMoments, noMoments, type Moments } from './spread.ts';
export { longestMeanLength, sequentialTest, type TestResult } from './sprt.ts';
export { Spsa, type SpsaState } from './spsa.ts';
export { rateTables } from './tables.ts';
export { Ties } from './ties.ts';
