import type { BreakdownQuery, JudgeSpec, Series, Verdict } from '@ludus/contracts';
import {
  comparisonCsv,
  count,
  counted,
  countedMatches,
  describeMean,
  describePassMark,
  describeReused,
  describeSeeds,
  describeTotals,
  standingsCsv,
  tuningCsv,
} from '@ludus/format';
import type { EvaluationReport, JudgingReport, Ludus } from '@ludus/ludus';
import { marksCsv } from '@ludus/ludus/marks-csv';
import { asLine, commandLine, opponentsOf, reasonOf, table } from '@ludus/ludus/text';
import { excerpt } from '@ludus/match';
import type { Library, PlaceFlags } from '../flags.ts';
import { print, printJson, write } from '../terminal.ts';
import { breakdownLines } from './breakdown.ts';
import { comparisonLines, tuningLines } from './comparison.ts';
import { ifOwned } from './owners.ts';
import { standingsLines } from './standings.ts';

export type ReportFlags = PlaceFlags &
  BreakdownQuery & { readonly bySide?: boolean; readonly feedback?: string };

const REASON_LENGTH = 100;
/** Of each compiler's complaint, under the table. */
const PROBLEM_LINES = 8;
const MARKS = { pass: ' ', fail: '!', undecided: '?' };

/** The figures of each series: a column in the table for each opponent, or else one for each figure. */
function columnsOf(spec: JudgeSpec) {
  const { need } = spec;
  const wins = ({ wins }: Series) => String(wins).padStart(String(need.games).length);
  const marked = (text: string, { verdict }: Series, decides = true) =>
    text + (decides ? MARKS[verdict] : '');
  if (spec.seats > 1) {
    return opponentsOf(spec).map((head) => ({
      head,
      cell: (series: Series) => (series.opponent === head ? marked(wins(series), series) : []),
    }));
  }
  return [
    ...(need.mean
      ? []
      : [{ head: 'Reached', cell: (series: Series) => marked(wins(series), series) }]),
    {
      head: 'Mean',
      cell: (series: Series) => marked(describeMean(series.mean, need), series, need.mean === true),
    },
    { head: 'Failures', cell: ({ failures }: Series) => String(failures) },
  ];
}

function verdictTable({ spec, verdicts }: JudgingReport): string {
  const columns = columnsOf(spec);
  const rows = verdicts.map((verdict) => [
    verdict.bot,
    ...ifOwned(verdicts, verdict.owner),
    verdict.verdict,
    ...columns.map(({ cell }) => verdict.series.flatMap(cell).join(' ')),
    excerpt(reasonOf(spec, verdict), REASON_LENGTH),
  ]);
  return table('l', [
    ['Bot', ...ifOwned(verdicts, 'Owner'), 'Verdict', ...columns.map(({ head }) => head), 'Reason'],
    ...rows,
  ]);
}

function problemLines({ bot, problem: unplayable, setAside }: Verdict): string[] {
  const problem = unplayable ?? setAside;
  const lines = problem?.trimEnd().split(/\r?\n/) ?? [];
  if (setAside === undefined && lines.length <= 1 && (problem?.length ?? 0) <= REASON_LENGTH)
    return [];
  const rest = lines.length - PROBLEM_LINES;
  return [
    '',
    `${asLine(bot)} ${setAside === undefined ? 'cannot play' : 'was set aside, as the referee kept failing with it'}`,
    ...lines.slice(0, PROBLEM_LINES).map((line) => `  ${excerpt(line)}`),
    ...(rest > 0 ? [`  (${counted(rest, 'more line')} in --json and --feedback)`] : []),
  ];
}

function verdictLines(judging: JudgingReport, flags: PlaceFlags): string[] {
  const { id, game, spec, status, played, reused, planned, verdicts } = judging;
  const size =
    status === 'finished'
      ? countedMatches(played)
      : `${count(played)} of ${count(planned)} matches (${status})`;
  const labels = spec.sets.map(({ label }) => asLine(label)).join(', ');
  const shown = new Set(verdicts.flatMap(({ series }) => series.map(({ verdict }) => verdict)));
  const legend = [
    ...(shown.has('fail') ? [spec.need.mean ? '! fails' : '! too few'] : []),
    ...(shown.has('undecided') ? ['? not decided'] : []),
  ];
  const loser = verdicts.find(({ verdict, series }) => verdict === 'fail' && series.length > 0);
  const [what, filter] = spec.seats === 1 ? ['games', '--bot'] : ['losses', '--lost-by'];
  return [
    `${game}, ${describeSeeds(spec)}: ${size}${describeReused(reused)}, evaluation ${id}`,
    describePassMark(spec),
    '',
    verdictTable(judging),
    `${spec.seats === 1 ? 'The means leave out failures' : 'The figures are wins'}${spec.sets.length > 1 ? `${spec.seats === 1 ? ', and the figures are' : ''} with ${labels}` : ''}. ${legend.join(', ')}`.trimEnd(),
    ...verdicts.flatMap(problemLines),
    '',
    describeTotals(verdicts),
    ...(loser ? [`To see ${what}: ${commandLine(flags, 'matches', id, filter, loser.bot)}`] : []),
  ];
}

function csvOf(report: EvaluationReport): string {
  if (report.kind === 'standings') return standingsCsv(report);
  if (report.kind === 'compare') return comparisonCsv(report);
  if (report.kind === 'judge') return marksCsv(report);
  return tuningCsv(
    report.spec,
    report.tuning,
    report.closing?.comparison.verdict ?? 'inconclusive',
  );
}

function linesOf(report: EvaluationReport, flags: ReportFlags): string[] {
  if (report.kind === 'standings') return standingsLines(report, flags);
  if (report.kind === 'compare') return comparisonLines(report, flags);
  return report.kind === 'tune' ? tuningLines(report, flags) : verdictLines(report, flags);
}

/** Prints what an evaluation has found, and writes a judging's feedback. */
export async function printReport(
  ludus: Ludus,
  flags: ReportFlags,
  library: Library,
  report: EvaluationReport,
) {
  if (flags.json) printJson(library.documentOf(report, flags));
  else if (flags.csv) await write(csvOf(report));
  else if (report.breakdown)
    print(...breakdownLines(report, report.breakdown, flags, () => linesOf(report, flags)));
  else print(...linesOf(report, flags));
  // A table says so in its heading.
  if (flags.csv && report.status !== 'finished' && report.spec.kind !== 'ladder')
    ludus.warn(`these are the figures so far: evaluation ${report.id} is ${report.status}`);
  await library.wrapUp(ludus, report, flags.feedback);
}
