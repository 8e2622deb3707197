export { makeCsv, makeCsvHeader, makeCsvRows } from './csv.ts';
export { describePassMark, describeTotals, totalsOf } from './marks.ts';
export {
  AHEAD_HEAD,
  AHEAD_NOTE,
  boundingElo,
  describeAhead,
  describeBound,
  describeChange,
  describeElo,
  describeInterval,
  describeScarcity,
} from './ratings.ts';
export {
  asCompared,
  describeLos,
  describeVerdict,
  explainVerdict,
  hasSpread,
  inUnit,
  samplesOf,
  stoppedAtBound,
  type Compared,
} from './verdicts.ts';
