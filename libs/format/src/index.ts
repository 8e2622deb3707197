export {
  LINKED_NOTE,
  RELATIVE_LEAD_NOTE,
  describeAttributes,
  groupNotes,
  leadCells,
  leadHead,
  outcomeNote,
  splitNotes,
} from './breakdowns.ts';
export { describeContest, describeMoment } from './contests.ts';
export { makeCsv, matchesCsv } from './csv.ts';
export { differenceFigures, differenceNotes } from './differences.ts';
export {
  QUOTA_LABELS,
  describeListLine,
  describeReused,
  describeSeats,
  describeSeeds,
} from './evaluations.ts';
export {
  FIRST_FAULTS_HEAD,
  GAVE_UP_HEAD,
  GAVE_UP_NOTE,
  STRAY_ADVICE,
  describeSource,
  describeStrays,
  describeTurn,
} from './faults.ts';
export { STOPPED_HEAD, describeGameFailures, hasRelative, ladderScoreNotes } from './ladders.ts';
export {
  describeMean,
  describePassMark,
  describeShortfall,
  describeTotals,
  totalsOf,
  whyUndecidable,
} from './marks.ts';
export {
  MOVE_TIME_HEADS,
  MOVE_TIME_TITLE,
  moveTimeCells,
  moveTimeNotes,
  timesOf,
} from './move-times.ts';
export { comparedOrigins, describeCommit, describeOrigin } from './origins.ts';
export {
  AHEAD_HEAD,
  AHEAD_NOTE,
  TABLE_NOTE,
  UNKNOWN_ADVANTAGE_NOTE,
  boundingLead,
  describeAdvantage,
  describeAhead,
  describeBound,
  describeChange,
  describeElo,
  describeInterval,
  describeResults,
  describeScarcity,
  matchesPlayed,
  meetingsIn,
  scoreOf,
  splitByGroup,
  whyProvisional,
  type Results,
} from './ratings.ts';
export {
  SCORE_HEADS,
  describeMatchScore,
  describeRelative,
  placesFor,
  scoreCells,
  scoreNotes,
} from './scores.ts';
export { comparisonCsv, ladderCsv, standingsCsv, tuningCsv } from './standings-csv.ts';
export { count, counted, countedMatches, escapeControls, percent, type Signed } from './text.ts';
export {
  CLOSING_HEAD,
  describeGenerations,
  describeTuningFaults,
  makeParameterLines,
  whyMeaningless,
} from './tuning.ts';
export {
  asCompared,
  describeHypothesis,
  describeLos,
  describeVerdict,
  explainVerdict,
  hasSpread,
  inUnit,
  samplesOf,
  stoppedAtBound,
  type Compared,
} from './verdicts.ts';
export { describeTerms } from './paces.ts';
