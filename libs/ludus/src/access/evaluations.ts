import {
  InputError,
  hasStandings,
  type AttributeKeys,
  type BreakdownQuery,
  type CompareRequest,
  type Evaluation,
  type EvaluationListing,
  type EvaluationProgress,
  type EvaluationRequest,
  type FinalRequest,
  type JudgeRequest,
  type ListRequest,
  type PageQuery,
  type Regression,
  type ResumeRequest,
  type Series,
  type TuneRequest,
  type Verdict,
} from '@ludus/contracts';
import { Breakdowns } from '@ludus/evaluations';
import { standingsCsv } from '@ludus/format';
import { showBreakdown } from './answers/breakdowns.ts';
import { SHOWN, builder, listOf, showPage, type Rules } from './answers/builder.ts';
import {
  details,
  showFaultCounts,
  showFirstFault,
  showRejection,
  showWorkersWords,
} from './answers/faults.ts';
import { showSpec } from './answers/specs.ts';
import { RESULTS, showOwner, showSummary, showTestProgress } from './answers/summaries.ts';
import { forbidden, type Caller } from './caller.ts';
import { showMatchSeed } from './matches.ts';
import type { Visibility } from './visibility.ts';

const PROGRESS: Rules<EvaluationProgress, Visibility> = {
  id: SHOWN,
  game: SHOWN,
  status: SHOWN,
  played: SHOWN,
  reused: SHOWN,
  planned: SHOWN,
  unbuilt: SHOWN,
  waiting: SHOWN,
  createdAt: SHOWN,
  test: showTestProgress,
  owner: (owner, visibility) => (visibility.seesMember(owner) ? owner : undefined),
  error: (error, visibility, { status }) =>
    (status === 'rejected' ? showRejection : showWorkersWords)(error, visibility),
};

const showProgress = builder<EvaluationProgress, Visibility>(PROGRESS);

export const LISTING: Rules<EvaluationListing, Visibility> = {
  ...PROGRESS,
  kind: SHOWN,
  bots: SHOWN,
  ladder: SHOWN,
  finalOf: SHOWN,
};

const showListing = builder<EvaluationListing, Visibility>(LISTING);

const showEvaluation = builder<Evaluation, Visibility>({
  ...PROGRESS,
  spec: showSpec,
  summary: showSummary,
});

const aboutSubmission = (text: string, visibility: Visibility, { bot }: Verdict) =>
  details(text, visibility.seesSubmission(bot));

const showVerdict = builder<Verdict, Visibility>({
  bot: SHOWN,
  owner: showOwner,
  verdict: SHOWN,
  series: listOf(
    builder<Series>({
      ...RESULTS,
      pairing: SHOWN,
      opponent: SHOWN,
      set: SHOWN,
      verdict: SHOWN,
      mean: SHOWN,
      failures: SHOWN,
    }),
  ),
  faults: showFaultCounts,
  gaveUp: SHOWN,
  strayMatches: SHOWN,
  firstFault: (fault, visibility, { bot }) => showFirstFault(fault, visibility.seesBot(bot)),
  problem: aboutSubmission,
  refereeFailures: SHOWN,
  // It has a match's seed, and may quote the bot.
  setAside: (words, visibility, { bot }) =>
    details(words, visibility.seesSubmission(bot) && visibility.seesMatchSeeds),
  buildOutput: aboutSubmission,
});

const showRegression = builder<Regression, Visibility>({
  opponent: SHOWN,
  seat: SHOWN,
  match: SHOWN,
  baselineMatch: SHOWN,
  seed: showMatchSeed,
});

const showKeys = builder<AttributeKeys>({ match: SHOWN, seat: SHOWN });

export function evaluationMethods(caller: Caller) {
  const { stored, context, identity } = caller;

  const show = async (evaluation: Evaluation) =>
    showEvaluation(evaluation, await caller.visibilityOf(evaluation.id));

  /** Only its error is about its bots, so a poll or a list need not read every evaluation's. */
  const visibilityOfProgress = ({ id, error }: EvaluationProgress) =>
    error === null ? caller.visibility() : caller.visibilityOf(id);

  const showOwnProgress = async (progress: EvaluationProgress) =>
    showProgress(progress, await visibilityOfProgress(progress));

  async function requireOwn(id: string): Promise<void> {
    if (caller.isAdmin) return;
    const { owner } = await context.store.evaluations.get(id);
    if (owner !== identity.name) throw forbidden(`evaluation ${id} is not yours`);
  }

  return {
    ...caller.allow(['reader'], {
      async list(query: PageQuery) {
        const { items, next } = await stored.listEvaluations(query);
        const shown = items.map(async (row) => showListing(row, await visibilityOfProgress(row)));
        return { items: await Promise.all(shown), next };
      },
      get: async (id: string) => show(await stored.getEvaluation(id)),
      async standingsCsv(id: string) {
        const evaluation = await show(await stored.getEvaluation(id));
        if (!hasStandings(evaluation.spec))
          throw new InputError(`evaluation ${id} has a verdict or marks, and no standings`);
        return standingsCsv(evaluation);
      },
      progress: async (id: string) => showOwnProgress(await stored.getProgress(id)),
      showProgress: showOwnProgress,
      verdicts: async (id: string, query: PageQuery) =>
        showPage(await stored.listVerdicts(id, query), showVerdict, await caller.visibilityOf(id)),
      regressions: async (id: string, query: PageQuery) =>
        showPage(
          await stored.listRegressions(id, query),
          showRegression,
          await caller.visibilityOf(id),
        ),
      async standings(id: string, query: BreakdownQuery) {
        const visibility = await caller.visibilityOf(id);
        const breakdown = await new Breakdowns(context, visibility.attributes).get(id, query);
        return showBreakdown(breakdown, visibility);
      },
      async attributes(id: string) {
        const visibility = await caller.visibilityOf(id);
        return showKeys(await new Breakdowns(context, visibility.attributes).keys(id), visibility);
      },
    }),
    ...caller.allow(['member'], {
      submit: (request: EvaluationRequest, key?: string) => stored.submit(request, key).then(show),
      judge: (request: JudgeRequest, key?: string) => stored.judge(request, key).then(show),
      compare: (request: CompareRequest, key?: string) => stored.compare(request, key).then(show),
      tune: (request: TuneRequest, key?: string) => stored.tune(request, key).then(show),
      submitList: (request: ListRequest, ndjson: AsyncIterable<Uint8Array>, key?: string) =>
        stored.submitList(request, ndjson, key).then(show),
      async cancel(id: string) {
        await requireOwn(id);
        return show(await stored.cancel(id));
      },
      async resume(id: string, request: ResumeRequest) {
        await requireOwn(id);
        const evaluation = await stored.resume(id, request).catch(async (refusal: unknown) => {
          // It quotes the error, which may be about someone else's bot.
          const { status, error } = await showOwnProgress(await stored.getProgress(id));
          if (status !== 'rejected') throw refusal;
          throw new InputError(`evaluation ${id} cannot be played: ${error ?? ''}`, 'conflict');
        });
        return show(evaluation);
      },
      async delete(id: string) {
        await requireOwn(id);
        await stored.deleteEvaluation(id);
      },
    }),
    ...caller.allow(['admin'], {
      submitFinal: (ladder: string, request: FinalRequest) =>
        stored.submitFinal(ladder, request).then(show),
    }),
  };
}
