import { InputError, allPages, type Evaluation, type LudusApi } from '@ludus/contracts';
import { FAULT_KINDS } from '@ludus/match';
import { EXIT } from '../exit-status.ts';
import type { PlaceFlags } from '../flags.ts';
import { commandLine } from '../hints.ts';
import { asLine, counted, print, printJson, tell, warn, write } from '../terminal.ts';
import { showEvaluation, type StandingsFlags } from '../views/standings.ts';
import { verdictCsv, verdictDocument, verdictLines, type Judging } from '../views/verdicts.ts';
import { checkFeedbackFolder, writeFeedback } from './feedback.ts';

export interface ReportFlags extends StandingsFlags {
  readonly csv?: boolean;
  readonly feedback?: string;
}

/** Before any match is played. */
export function checkReportFlags(
  { json, csv, feedback, bySide }: ReportFlags,
  kind: Evaluation['spec']['kind'],
): void {
  if (csv && json) throw new InputError('give --csv or --json, not both');
  if (kind !== 'judge' && (csv ?? feedback !== undefined))
    throw new InputError('--csv and --feedback are for evaluations that "ludus judge" started');
  if (kind === 'judge' && bySide) throw new InputError('--by-side is for standings, not verdicts');
  if (feedback !== undefined) checkFeedbackFolder(feedback);
}

/** A broken opponent lets everyone pass. */
function warnOfOpponents({ id, spec, summary }: Judging, flags: PlaceFlags): void {
  for (const { name } of spec.entrants.slice(0, spec.opponents)) {
    const faults = summary.standings.find(({ bot }) => bot === name)?.faults;
    const times = FAULT_KINDS.reduce((sum, kind) => sum + (faults?.[kind] ?? 0), 0);
    if (times === 0) continue;
    warn(
      `the opponent "${asLine(name)}" had a fault in ${counted(times, 'match', 'matches')}, and the results stand: ${commandLine(flags, 'matches', id, '--faults')}`,
    );
  }
}

/** Prints standings, or a judging's verdicts. Returns the exit status that they stand for. */
export async function report(
  api: LudusApi,
  evaluation: Evaluation,
  flags: ReportFlags,
): Promise<number> {
  const { id, spec, status, error } = evaluation;
  if (spec.kind !== 'judge') {
    showEvaluation(evaluation, flags);
    return EXIT.done;
  }
  const verdicts = [];
  for await (const page of allPages((query) => api.listVerdicts(id, query))) verdicts.push(...page);
  const judging = { ...evaluation, spec, verdicts };
  if (flags.json) printJson(verdictDocument(judging));
  else if (flags.csv) await write(verdictCsv(judging));
  else print(...verdictLines(judging, flags));

  warnOfOpponents(judging, flags);
  if (error !== null) tell(`It stopped because ${error}`);
  if (status === 'cancelled' || status === 'failed')
    tell(`To carry on: ${commandLine(flags, 'evaluations', 'resume', id)}`);
  if (flags.feedback !== undefined) {
    await writeFeedback(api, judging, flags.feedback);
    tell(`Wrote feedback for ${counted(verdicts.length, 'bot')} to ${flags.feedback}`);
  }
  const decisions = verdicts.map(({ verdict }) => verdict);
  if (decisions.includes('undecided')) return EXIT.undecided;
  return decisions.includes('fail') ? EXIT.no : EXIT.done;
}
