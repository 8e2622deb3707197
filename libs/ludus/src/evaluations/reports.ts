import {
  allItems,
  describeSetAside,
  nothingIf,
  whyUnresumable,
  type Evaluation,
  type LudusApi,
} from '@ludus/contracts';
import { countedMatches, whyMeaningless } from '@ludus/format';
import { FAULT_KINDS } from '@ludus/match';
import type { OpenOptions } from '../requests.ts';
import { asLine, commandLine, opponentsOf } from '../text.ts';
import type { Workspace } from '../ludus.ts';
import type { EvaluationReport, JudgingReport } from './documents.ts';

/** Either of a tuning and its comparison may have been deleted. */
export async function ifStored(api: LudusApi, id: string | null | undefined) {
  return id ? api.getEvaluation(id).catch(nothingIf('not-found')) : undefined;
}

/** The comparison that a tuning ends with, once it has begun. */
export const closingOf = (api: LudusApi, { summary }: Evaluation) =>
  ifStored(api, summary.tuning?.comparison);

export async function readReport(
  workspace: Workspace,
  evaluation: Evaluation,
): Promise<EvaluationReport> {
  const api = await workspace.api();
  const { id, spec, summary } = evaluation;
  if (spec.kind === 'judge') {
    const verdicts = await allItems((query) => api.listVerdicts(id, query));
    return { ...evaluation, kind: 'judge', spec, verdicts };
  }
  if (spec.kind === 'compare' && summary.comparison) {
    const { comparison } = summary;
    const regressions = comparison.opponents
      ? await allItems((query) => api.listRegressions(id, query))
      : [];
    return { ...evaluation, kind: 'compare', spec, comparison, regressions };
  }
  if (spec.kind === 'tune' && summary.tuning) {
    const stored = await closingOf(api, evaluation);
    const last = stored && (await readReport(workspace, stored));
    const closing = last?.kind === 'compare' ? last : undefined;
    return { ...evaluation, kind: 'tune', spec, tuning: summary.tuning, closing };
  }
  return { ...evaluation, kind: 'standings' };
}

/** An opponent's fault may have given a bot a win. One that cannot play at all was refused beforehand. */
function opponentsFaults({ id, spec, summary }: JudgingReport, place: OpenOptions): string[] {
  return opponentsOf(spec).flatMap((name) => {
    const faults = summary.standings.find(({ bot }) => bot === name)?.faults;
    const times = FAULT_KINDS.reduce((sum, kind) => sum + (faults?.[kind] ?? 0), 0);
    if (times === 0) return [];
    return `the opponent "${asLine(name)}" had a fault in ${countedMatches(times)}, and the results stand: ${commandLine(place, 'matches', id, '--faults')}`;
  });
}

/** Tells what casts doubt on a report, and how to carry on with one that is not complete. */
export function remarkOn({ warn, notice, options }: Workspace, report: EvaluationReport): void {
  const { matches, unrated, standings } = report.summary;
  if (
    report.kind === 'standings' &&
    matches > 0 &&
    !unrated &&
    standings.some(({ group }) => group > 0)
  )
    warn('some bots have not met yet, even by way of others, so their ratings cannot be compared');
  if (report.kind === 'judge') for (const fault of opponentsFaults(report, options)) warn(fault);
  const meaningless = report.kind === 'tune' && whyMeaningless(report.spec, report.tuning);
  if (meaningless) warn(meaningless);

  const last = (report.kind === 'tune' ? report.closing : undefined) ?? report;
  const { setAside = [] } = last.summary;
  for (const entry of setAside) warn(asLine(`set aside ${describeSetAside(entry)}`));
  if (last.error !== null) notice(`It stopped because ${last.error}`);
  if (last.status === 'cancelled' || last.status === 'failed' || setAside.length > 0) {
    const obstacle = whyUnresumable(last);
    if (obstacle) notice(`It cannot go on: ${obstacle}`);
    else notice(`To carry on: ${commandLine(options, 'evaluations', 'resume', report.id)}`);
  }
}
