// What an evaluation has found: all that its text is made from, and the document that --json prints.

import {
  tunedName,
  valuesOf,
  type Breakdown,
  type BreakdownQuery,
  type Evaluation,
  type JudgeSpec,
  type Regression,
  type TuneSpec,
  type Tuning,
  type Verdict,
} from '@ludus/contracts';
import { totalsOf, type Compared } from '@ludus/format';
import type { OpenOptions } from '../requests.ts';
import { commandLine, opponentsOf, reasonOf } from '../text.ts';

/** What `--where` and `--by` asked for, with the answer. */
export type AnsweredBreakdown = BreakdownQuery & Breakdown;
type MayHaveBreakdown = { readonly breakdown?: AnsweredBreakdown };

export type StandingsReport = Evaluation & MayHaveBreakdown & { readonly kind: 'standings' };
export type ComparisonReport = Compared &
  MayHaveBreakdown & {
    readonly kind: 'compare';
    readonly regressions: Regression[];
  };
export type JudgingReport = Evaluation &
  MayHaveBreakdown & {
    readonly kind: 'judge';
    readonly spec: JudgeSpec;
    readonly verdicts: Verdict[];
  };
export type TuningReport = Evaluation &
  MayHaveBreakdown & {
    readonly kind: 'tune';
    readonly spec: TuneSpec;
    readonly tuning: Tuning;
    readonly closing: ComparisonReport | undefined;
  };
export type EvaluationReport = StandingsReport | ComparisonReport | JudgingReport | TuningReport;

/** Every document has these. */
function commonFields({ id, game, spec, status, error, reused, summary }: Evaluation) {
  const { seed, seedRule } = spec;
  const { digest, setAside } = summary;
  return { evaluation: id, game, seed, seedRule, status, error, reused, digest, setAside };
}

/** The figures of the matches that a filter keeps take the place of those of all. A verdict or a mark stays as it is. */
export function breakdownFields({ where, by, kept, groups, ofFirstBot }: AnsweredBreakdown = {}) {
  return { ...(kept && { where, ...kept }), ...(groups && { by, groups, ofFirstBot }) };
}

export type RunResult = ReturnType<typeof standingsDocument>;

function standingsDocument(report: StandingsReport) {
  const { spec, planned, summary } = report;
  const { matches, standings, crossTable, unrated, sides, sideAdvantage, copies } = summary;
  return {
    ...commonFields(report),
    ...{ seats: spec.seats, minSeats: spec.minSeats, matches, planned, copies },
    ...{ standings, crossTable, unrated, sides, sideAdvantage },
    moveTimes: summary.moveTimes,
    conditions: spec.conditions,
    bots: spec.entrants,
    ...breakdownFields(report.breakdown),
  };
}

export type CompareResult = ReturnType<typeof comparisonDocument>;

export function comparisonDocument(report: ComparisonReport, place: OpenOptions) {
  const { spec, played, summary, comparison, regressions } = report;
  const { seats, test, maxMatches, conditions, entrants, rejected } = spec;
  return {
    ...commonFields(report),
    seats,
    candidate: entrants[0]?.name,
    baseline: entrants[1]?.name,
    rejected,
    ...comparison,
    regressions:
      comparison.opponents &&
      regressions.map((each) => ({ ...each, replay: commandLine(place, 'replay', each.match) })),
    ...test,
    maxMatches,
    played,
    standings: summary.standings,
    moveTimes: summary.moveTimes,
    conditions,
    bots: entrants,
    ...breakdownFields(report.breakdown),
  };
}

export type JudgeResult = ReturnType<typeof judgingDocument>;

function judgingDocument(report: JudgingReport) {
  const { spec, played, planned, verdicts } = report;
  return {
    ...commonFields(report),
    need: spec.need,
    matches: played,
    planned,
    ...totalsOf(verdicts),
    verdicts: verdicts.map((verdict) => ({ ...verdict, reason: reasonOf(spec, verdict) })),
    opponents: opponentsOf(spec),
    sets: spec.sets,
    conditions: spec.conditions,
    bots: spec.entrants,
    ...breakdownFields(report.breakdown),
  };
}

export type TuneResult = ReturnType<typeof tuningDocument>;

function tuningDocument(report: TuningReport, place: OpenOptions) {
  const { spec, played, tuning, closing } = report;
  return {
    ...commonFields(report),
    seats: spec.seats,
    bot: tunedName(spec),
    matches: played,
    ...tuning,
    plannedGenerations: spec.generations,
    start: valuesOf(spec.parameters),
    parameters: spec.parameters,
    conditions: spec.conditions,
    bots: spec.closing.entrants.slice(1),
    verdict: closing?.comparison.verdict ?? 'inconclusive',
    comparison: closing ? comparisonDocument(closing, place) : null,
  };
}

export function documentOf(report: EvaluationReport, place: OpenOptions): object {
  switch (report.kind) {
    case 'standings':
      return standingsDocument(report);
    case 'compare':
      return comparisonDocument(report, place);
    case 'judge':
      return judgingDocument(report);
    case 'tune':
      return tuningDocument(report, place);
  }
}
