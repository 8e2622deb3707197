import { counted } from '@ludus/format';
import type { Conclusion, EvaluationReport, Ludus } from '@ludus/ludus';
import type { CallOptions } from '@ludus/ludus/requests';
import { withLudus, type PlaceFlags } from '../flags.ts';
import type { Watch } from '../open.ts';
import { EXIT, print, printJson, tell, write } from '../terminal.ts';
import { comparisonLines, tuningLines } from './comparison.ts';
import { standingsLines } from './standings.ts';
import { verdictCsv, verdictLines } from './verdicts.ts';

export type ReportFlags = PlaceFlags & { readonly bySide?: boolean; readonly feedback?: string };

const VERDICT_STATUS = {
  stronger: EXIT.done,
  'not-stronger': EXIT.no,
  inconclusive: EXIT.undecided,
};

function exitStatusOf(report: EvaluationReport): number {
  if (report.kind === 'standings') return EXIT.done;
  if (report.kind === 'compare') return VERDICT_STATUS[report.comparison.verdict];
  if (report.kind === 'tune') return report.closing ? exitStatusOf(report.closing) : EXIT.undecided;
  const marks = report.verdicts.map(({ verdict }) => verdict);
  if (marks.includes('undecided')) return EXIT.undecided;
  return marks.includes('fail') ? EXIT.no : EXIT.done;
}

function linesOf(report: EvaluationReport, flags: ReportFlags): string[] {
  if (report.kind === 'standings') return standingsLines(report, flags);
  if (report.kind === 'compare') return comparisonLines(report, flags);
  return report.kind === 'tune' ? tuningLines(report, flags) : verdictLines(report, flags);
}

/** Prints what an evaluation has found, and writes a judging's feedback. */
export async function printReport(
  { reports }: Ludus,
  report: EvaluationReport,
  flags: ReportFlags,
  watch: Watch,
): Promise<void> {
  const { json, csv, feedback } = flags;
  if (json) printJson(reports.documentOf(report));
  else if (csv && report.kind === 'judge') await write(verdictCsv(report));
  else print(...linesOf(report, flags));
  reports.remarkOn(report);
  if (report.kind !== 'judge' || feedback === undefined) return;
  await watch((call) => reports.writeFeedback(report, feedback, call));
  tell(`Wrote feedback for ${counted(report.verdicts.length, 'bot')} to ${feedback}`);
}

/** The action of a command that plays an evaluation to its end. The exit status stands for what it found. */
export function playAndReport<Input>(
  play: (ludus: Ludus, input: Input, call: CallOptions) => Promise<Conclusion>,
) {
  return withLudus<Input & ReportFlags>(async (ludus, input, watch) => {
    const { report, cutShort } = await watch((call) => play(ludus, input, call));
    await printReport(ludus, report, cutShort ? { ...input, feedback: undefined } : input, watch);
    process.exitCode = cutShort ? EXIT.interrupted : exitStatusOf(report);
  });
}
