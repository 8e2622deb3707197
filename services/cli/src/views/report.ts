import type { Verdict } from '@ludus/contracts';
import {
  count,
  counted,
  countedMatches,
  describePassMark,
  describeReused,
  describeSeeds,
  describeTotals,
  makeCsv,
} from '@ludus/format';
import type { EvaluationReport, JudgingReport, Ludus } from '@ludus/ludus';
import { against, asLine, commandLine, opponentsOf, reasonOf, table } from '@ludus/ludus/text';
import { FAULT_KINDS, excerpt } from '@ludus/match';
import type { Library, PlaceFlags } from '../flags.ts';
import { print, printJson, write } from '../terminal.ts';
import { comparisonLines, tuningLines } from './comparison.ts';
import { standingsLines } from './standings.ts';

export type ReportFlags = PlaceFlags & { readonly bySide?: boolean; readonly feedback?: string };

const REASON_LENGTH = 100;
/** Of each compiler's complaint, under the table. */
const PROBLEM_LINES = 8;
const MARKS = { pass: ' ', fail: '!', undecided: '?' };

/** The cells of a column that is there only if some bot's owner is known, as it may be to an admin. */
const ifOwned = (verdicts: readonly Verdict[], cell = '') =>
  verdicts.some(({ owner }) => owner !== undefined) ? [cell] : [];

function verdictTable({ spec, verdicts }: JudgingReport): string {
  const opponents = opponentsOf(spec);
  const width = String(spec.need.games).length;
  const rows = verdicts.map((verdict) => [
    verdict.bot,
    ...ifOwned(verdicts, verdict.owner),
    verdict.verdict,
    ...opponents.map((name) =>
      verdict.series
        .filter(({ opponent }) => opponent === name)
        .map((series) => String(series.wins).padStart(width) + MARKS[series.verdict])
        .join(' '),
    ),
    excerpt(reasonOf(spec, verdict), REASON_LENGTH),
  ]);
  return table('l', [
    ['Bot', ...ifOwned(verdicts, 'Owner'), 'Verdict', ...opponents, 'Reason'],
    ...rows,
  ]);
}

function problemLines({ bot, problem }: Verdict): string[] {
  const lines = problem?.trimEnd().split(/\r?\n/) ?? [];
  if (lines.length <= 1 && (problem?.length ?? 0) <= REASON_LENGTH) return [];
  const rest = lines.length - PROBLEM_LINES;
  return [
    '',
    `${asLine(bot)} cannot play`,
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
    ...(shown.has('fail') ? ['! too few'] : []),
    ...(shown.has('undecided') ? ['? not decided'] : []),
  ];
  const loser = verdicts.find(({ verdict, series }) => verdict === 'fail' && series.length > 0);
  return [
    `${game}, ${describeSeeds(spec)}: ${size}${describeReused(reused)}, evaluation ${id}`,
    describePassMark(spec),
    '',
    verdictTable(judging),
    `The figures are wins${spec.sets.length > 1 ? ` with ${labels}` : ''}. ${legend.join(', ')}`.trimEnd(),
    ...verdicts.flatMap(problemLines),
    '',
    describeTotals(verdicts),
    ...(loser
      ? [`To see losses: ${commandLine(flags, 'matches', id, '--lost-by', loser.bot)}`]
      : []),
  ];
}

/** A row for each bot. Wins are plain numbers, since a spreadsheet would take 3/5 for a date. */
function verdictCsv({ spec, verdicts }: JudgingReport): string {
  const columns = opponentsOf(spec).flatMap((opponent) =>
    spec.sets.map(({ label: set }) => ({ opponent, set })),
  );
  const rows = verdicts.map((verdict) => [
    verdict.bot,
    verdict.verdict,
    ...columns.map(
      ({ opponent, set }) =>
        verdict.series.find((series) => series.opponent === opponent && series.set === set)?.wins,
    ),
    ...FAULT_KINDS.map((kind) => verdict.faults[kind]),
    excerpt(reasonOf(spec, verdict)),
    ...ifOwned(verdicts, verdict.owner),
  ]);
  const titles = columns.map((column) => `wins against ${against(column)}`);
  return makeCsv([
    ['bot', 'verdict', ...titles, ...FAULT_KINDS, 'reason', ...ifOwned(verdicts, 'owner')],
    ...rows,
  ]);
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
  else if (flags.csv && report.kind === 'judge') await write(verdictCsv(report));
  else print(...linesOf(report, flags));
  await library.wrapUp(ludus, report, flags.feedback);
}
