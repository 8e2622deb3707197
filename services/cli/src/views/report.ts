import {
  InputError,
  describeSetAside,
  whyUnresumable,
  type Evaluation,
  type LudusApi,
} from '@ludus/contracts';
import { reportComparison } from './comparison.ts';
import { EXIT } from '../exit-status.ts';
import { commandLine } from '../hints.ts';
import { checkFeedbackFolder } from '../../../../libs/ludus/src/evaluations/feedback.ts';
import { reportJudging, type JudgingFlags } from '../judge/report.ts';
import { asLine, tell, warn } from '../terminal.ts';
import { closingOf } from '../tune/closing.ts';
import { reportTuning } from './tuning.ts';
import { showEvaluation, type StandingsFlags } from './standings.ts';

export type ReportFlags = StandingsFlags & JudgingFlags;

/** Before any match is played. */
export function checkReportFlags(
  { json, csv, feedback, bySide }: ReportFlags,
  kind: Evaluation['spec']['kind'],
): void {
  if (csv && json) throw new InputError('give --csv or --json, not both');
  if (kind !== 'judge' && (csv ?? feedback !== undefined))
    throw new InputError('--csv and --feedback are for evaluations that "ludus judge" started');
  if ((kind === 'judge' || kind === 'compare' || kind === 'tune') && bySide)
    throw new InputError('--by-side is for standings, not verdicts');
  if (feedback !== undefined) checkFeedbackFolder(feedback);
}

async function reportByKind(
  api: LudusApi,
  evaluation: Evaluation,
  closing: Evaluation | undefined,
  flags: ReportFlags,
): Promise<number> {
  const {
    spec,
    summary: { comparison, tuning },
  } = evaluation;
  if (spec.kind === 'judge') return reportJudging(api, { ...evaluation, spec }, flags);
  if (spec.kind === 'compare' && comparison)
    return reportComparison(api, { ...evaluation, spec, comparison }, flags);
  if (spec.kind === 'tune' && tuning)
    return reportTuning(api, { ...evaluation, spec, tuning }, closing, flags);
  showEvaluation(evaluation, flags);
  return EXIT.done;
}

/** Prints what an evaluation has found. Returns the exit status that this stands for. */
export async function report(
  api: LudusApi,
  evaluation: Evaluation,
  flags: ReportFlags,
): Promise<number> {
  const closing = await closingOf(api, evaluation);
  const { status, error } = closing ?? evaluation;
  const exitStatus = await reportByKind(api, evaluation, closing, flags);
  const { setAside = [] } = (closing ?? evaluation).summary;
  for (const entry of setAside) warn(asLine(`set aside ${describeSetAside(entry)}`));
  if (error !== null) tell(`It stopped because ${error}`);
  if (status === 'cancelled' || status === 'failed' || setAside.length > 0) {
    const obstacle = whyUnresumable(closing ?? evaluation);
    if (obstacle) tell(`It cannot go on: ${obstacle}`);
    else tell(`To carry on: ${commandLine(flags, 'evaluations', 'resume', evaluation.id)}`);
  }
  return exitStatus;
}
