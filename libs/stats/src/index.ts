export { ratesOf } from './rates.ts';
export { addToMoments, noMoments, type Moments } from './spread.ts';
export {
  MIN_SAMPLES,
  ratePool,
  type PairedResults,
  type Ranked,
  type RankedRating,
  type Rating,
} from './pool.ts';
export { rateSeated, type Advantage, type SeatedSamples } from './sides.ts';
export { MIN_SEEDS, rateTables, type TableResults } from './tables.ts';
export { addPaired, changeOf, noPairedSums, type PairedSums } from './change.ts';
export { leadOf, perfectBoundOf, scaleOf, type Lead, type Scale } from './samples.ts';
export { boundsOf, longestMeanLength, sequentialTest, type TestResult } from './sprt.ts';
export { DEFAULT_PRIOR_DRAWS } from './bradley-terry.ts';
export {
  findSweep,
  groupsOf,
  isAdvantageUnbounded,
  type Meeting,
  type Meetings,
} from './groups.ts';
export { rateIndependent } from './independent.ts';
export { MAX_TABLES_PER_BOT, Matchmaker, PATIENCE, type Contender } from './matchmaking.ts';
export { Spsa, type Axis, type Probe, type SpsaState } from './spsa.ts';
