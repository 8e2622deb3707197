import type {
  Evaluation,
  EvaluationListing,
  EvaluationProgress,
  Regression,
  Series,
  Verdict,
} from '@ludus/contracts';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf, type Rules } from './builder.ts';
import {
  details,
  showFaultCounts,
  showFirstFault,
  showRejection,
  showWorkersWords,
} from './faults.ts';
import { showMatchSeed } from './matches.ts';
import { showSpec } from './specs.ts';
import { RESULTS, showSummary, showTestProgress } from './summaries.ts';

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

export const showProgress = builder<EvaluationProgress, Visibility>(PROGRESS);

export const LISTING: Rules<EvaluationListing, Visibility> = {
  ...PROGRESS,
  kind: SHOWN,
  bots: SHOWN,
  ladder: SHOWN,
};

export const showListing = builder<EvaluationListing, Visibility>(LISTING);

export const showEvaluation = builder<Evaluation, Visibility>({
  ...PROGRESS,
  spec: showSpec,
  summary: showSummary,
});

const aboutSubmission = (text: string, visibility: Visibility, { bot }: Verdict) =>
  details(text, visibility.seesSubmission(bot));

export const showVerdict = builder<Verdict, Visibility>({
  bot: SHOWN,
  owner: (owner, { isAdmin }) => (isAdmin ? owner : undefined),
  verdict: SHOWN,
  series: listOf(
    builder<Series>({ ...RESULTS, pairing: SHOWN, opponent: SHOWN, set: SHOWN, verdict: SHOWN }),
  ),
  faults: showFaultCounts,
  gaveUp: SHOWN,
  strayMatches: SHOWN,
  firstFault: (fault, visibility, { bot }) => showFirstFault(fault, visibility.seesBot(bot)),
  problem: aboutSubmission,
  buildOutput: aboutSubmission,
});

export const showRegression = builder<Regression, Visibility>({
  opponent: SHOWN,
  seat: SHOWN,
  match: SHOWN,
  baselineMatch: SHOWN,
  seed: showMatchSeed,
});
