import {
  InputError,
  allItems,
  allPages,
  describeSetAside,
  nothingIf,
  whyUnresumable,
  type BreakdownQuery,
  type Evaluation,
  type LudusApi,
  type Seeds,
} from '@ludus/contracts';
import { counted, countedMatches, whyMeaningless } from '@ludus/format';
import { FAULT_KINDS } from '@ludus/match';
import { warnOfKnownDeals } from '../games/known-deals.ts';
import type { Ludus } from '../ludus.ts';
import type { OpenOptions } from '../requests.ts';
import { asLine, commandLine, opponentsOf } from '../text.ts';
import type { EvaluationReport, JudgingReport } from './documents.ts';
import { writeFeedback } from './feedback.ts';

const NONE_OWN =
  'there are no evaluations here yet that are yours; name one, or start one with "ludus run"';

/** The caller's own, or a bare `cancel` could stop someone else's. A build has nothing to show. */
async function latestId(ludus: Ludus): Promise<string | undefined> {
  const api = await ludus.api();
  const caller = await ludus.server?.getCaller();
  const member = caller?.role === 'member' ? caller.name : undefined;
  for await (const page of allPages((query) => api.listEvaluations({ ...query, limit: 10 }))) {
    const latest = page.find(({ kind, owner }) => kind !== 'build' && owner === member);
    if (latest) return latest.id;
  }
  return undefined;
}

export async function givenOrLatest(ludus: Ludus, id: string | undefined): Promise<string> {
  const found = id?.trim().toLowerCase() ?? (await latestId(ludus));
  if (found === undefined) throw new InputError(NONE_OWN);
  if (!/^[0-9a-z]+$/.test(found))
    throw new InputError(
      `"${found}" is not the id of an evaluation; "ludus evaluations" lists them`,
    );
  return found;
}

/** A tuning's comparison is newer than the tuning, which is what the user started. */
export async function findSubject(ludus: Ludus, id: string | undefined): Promise<Evaluation> {
  const api = await ludus.api();
  const evaluation = await api.getEvaluation(await givenOrLatest(ludus, id));
  const { spec } = evaluation;
  const isClosing = id === undefined && spec.kind === 'compare';
  return (isClosing ? await ifStored(api, spec.tuning) : undefined) ?? evaluation;
}

/** Either of a tuning and its comparison may have been deleted. */
async function ifStored(api: LudusApi, id: string | null | undefined) {
  return id ? api.getEvaluation(id).catch(nothingIf('not-found')) : undefined;
}

/** The comparison that a tuning ends with, once it has begun. */
export const closingOf = (api: LudusApi, { summary }: Evaluation) =>
  ifStored(api, summary.tuning?.comparison);

export async function readReport(api: LudusApi, evaluation: Evaluation): Promise<EvaluationReport> {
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
    const last = stored && (await readReport(api, stored));
    const closing = last?.kind === 'compare' ? last : undefined;
    return { ...evaluation, kind: 'tune', spec, tuning: summary.tuning, closing };
  }
  return { ...evaluation, kind: 'standings' };
}

/** With the figures that `where` or `by` ask for, if either does. */
export async function withBreakdown(
  ludus: Ludus,
  report: EvaluationReport,
  { where, by }: BreakdownQuery,
): Promise<EvaluationReport> {
  if (!where?.length && by === undefined) return report;
  const answer = await (await ludus.api()).getBreakdown(report.id, { where, by });
  return { ...report, breakdown: { where, by, ...answer } };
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

/** Tells what casts doubt on a report, and how to carry on with one that is not complete. Then writes a judging's `feedback`. */
export async function wrapUp(ludus: Ludus, report: EvaluationReport, feedback?: string) {
  const { warn, notice, options } = ludus;
  const { matches, unrated, standings } = report.summary;
  const isSplit = matches > 0 && !unrated && standings.some(({ group }) => group > 0);
  if (report.kind === 'standings' && isSplit)
    warn('some bots have not met yet, even by way of others, so their ratings cannot be compared');
  if (report.kind === 'judge') for (const fault of opponentsFaults(report, options)) warn(fault);
  const meaningless = report.kind === 'tune' && whyMeaningless(report.spec, report.tuning);
  if (meaningless) warn(meaningless);
  await warnOfKnownDeals(ludus, report.spec);

  const last = (report.kind === 'tune' ? report.closing : undefined) ?? report;
  const { setAside = [] } = last.summary;
  for (const entry of setAside) warn(asLine(`set aside ${describeSetAside(entry)}`));
  if (last.error !== null) notice(`It stopped because ${last.error}`);
  if (last.status === 'cancelled' || last.status === 'failed' || setAside.length > 0) {
    const obstacle = whyUnresumable(last);
    if (obstacle) notice(`It cannot go on: ${obstacle}`);
    else notice(`To carry on: ${commandLine(options, 'evaluations', 'resume', report.id)}`);
  }
  if (report.kind !== 'judge' || feedback === undefined) return;
  await writeFeedback(ludus, report, feedback);
  notice(`Wrote feedback for ${counted(report.verdicts.length, 'bot')} to ${feedback}`);
}

/** The page may be passed on, so it holds no version's origin, and no seed that its owner chose. */
function toHandRound(report: object, { seedRule }: Seeds, withOwners: boolean): object {
  const withhold = (key: string, value: unknown) => {
    if (key === 'owner' && typeof value === 'string' && !withOwners) return undefined;
    if (key === 'origin' && typeof value === 'object') return undefined;
    return key === 'seed' && seedRule === 'given' ? null : value;
  };
  return JSON.parse(JSON.stringify(report, withhold)) as object;
}

/** What the page of `ludus report` shows. Only an admin's names the members behind its bots. */
export async function readReportPage(ludus: Ludus, id: string, owners = true): Promise<object> {
  const api = await ludus.api();
  const evaluation = await api.getEvaluation(id);
  const verdicts = await allItems((query) => api.listVerdicts(id, query));
  const closing = await closingOf(api, evaluation);
  const latest = closing ?? evaluation;
  const regressions = latest.summary.comparison?.opponents && {
    items: await allItems((query) => api.listRegressions(latest.id, query)),
    next: null,
  };
  const named = owners && [...latest.summary.standings, ...verdicts].some(({ owner }) => owner);
  if (named) ludus.notice("The page has members' names. To hand it round, add --no-owners");
  return toHandRound({ evaluation, closing, verdicts, regressions }, evaluation.spec, named);
}
