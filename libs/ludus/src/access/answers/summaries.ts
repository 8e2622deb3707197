import type {
  Comparison,
  EloComparison,
  ScoreComparison,
  MoveTime,
  OpponentChange,
  SetAside,
  SideStanding,
  Standing,
  Summary,
  TestProgress,
  Tuning,
} from '@ludus/contracts';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf, type Rules } from './builder.ts';
import { showFaultCounts, showFirstFault, showWorkersWords } from './faults.ts';

export const RESULTS = { wins: SHOWN, draws: SHOWN, losses: SHOWN } as const;
export const ELO = { elo: SHOWN, eloLow: SHOWN, eloHigh: SHOWN } as const;

type Winnings = NonNullable<Standing['winnings']>;

const ESTIMATE: Rules<Winnings['standard']> = { unit: SHOWN, mean: SHOWN, low: SHOWN, high: SHOWN };

const showAhead = builder<NonNullable<Standing['aheadOf']>>({
  bot: SHOWN,
  los: SHOWN,
  provisional: SHOWN,
});

export const showOwner = (owner: string, { isAdmin }: Visibility) => (isAdmin ? owner : undefined);

export const showStanding = builder<Standing, Visibility>({
  ...ELO,
  ...RESULTS,
  bot: SHOWN,
  owner: showOwner,
  provisional: SHOWN,
  group: SHOWN,
  distinct: SHOWN,
  aheadOf: showAhead,
  substitutions: SHOWN,
  places: builder<NonNullable<Standing['places']>>({ seats: SHOWN, firsts: SHOWN }),
  winnings: builder<Winnings>({
    ...ESTIMATE,
    samples: SHOWN,
    standard: builder<Winnings['standard']>(ESTIMATE),
  }),
  score: builder<NonNullable<Standing['score']>>({
    mean: SHOWN,
    low: SHOWN,
    high: SHOWN,
    relative: SHOWN,
    matches: SHOWN,
    failures: SHOWN,
    best: SHOWN,
  }),
  faults: showFaultCounts,
  gaveUp: SHOWN,
  strayMatches: SHOWN,
  firstFault: (fault, visibility, { bot }) => showFirstFault(fault, visibility.seesBot(bot)),
});

export const showMoveTimes = listOf(
  builder<MoveTime>({
    bot: SHOWN,
    moves: SHOWN,
    meanMs: SHOWN,
    p99Ms: SHOWN,
    mostMs: SHOWN,
    limitMs: SHOWN,
    first: SHOWN,
  }),
);

export const showCrossTable = listOf(
  builder<Summary['crossTable'][number]>({ ...RESULTS, bot: SHOWN, opponent: SHOWN }),
);

export const showSide = builder<NonNullable<Summary['sides']>[number]>({
  seat: SHOWN,
  side: SHOWN,
  standings: listOf(
    builder<SideStanding>({
      ...ELO,
      ...RESULTS,
      bot: SHOWN,
      provisional: SHOWN,
      group: SHOWN,
      aheadOf: showAhead,
    }),
  ),
});

export const showSideAdvantage = builder<NonNullable<Summary['sideAdvantage']>>(ELO);

const TEST_PROGRESS: Rules<TestProgress> = {
  verdict: SHOWN,
  llr: SHOWN,
  lowerBound: SHOWN,
  upperBound: SHOWN,
};

export const showTestProgress = builder<TestProgress>(TEST_PROGRESS);

const LEAD = {
  ...ELO,
  candidateScore: SHOWN,
  baselineScore: SHOWN,
  provisional: SHOWN,
  distinct: SHOWN,
} as const;

const TESTED = {
  ...TEST_PROGRESS,
  matches: SHOWN,
  copies: SHOWN,
  distinct: SHOWN,
  counts: SHOWN,
  provisional: SHOWN,
  trace: SHOWN,
} as const;

const showEloComparison = builder<EloComparison>({
  ...TESTED,
  ...LEAD,
  overturned: SHOWN,
  nElo: SHOWN,
  los: SHOWN,
  opponents: listOf(
    builder<OpponentChange>({ ...LEAD, opponent: SHOWN, samples: SHOWN, change: SHOWN }),
  ),
});

const showMean = builder<ScoreComparison['meanDifference']>({
  samples: SHOWN,
  mean: SHOWN,
  low: SHOWN,
  high: SHOWN,
});

const showScoreComparison = builder<ScoreComparison>({
  ...TESTED,
  measure: SHOWN,
  relativeDifference: showMean,
  meanDifference: showMean,
  candidateFailures: SHOWN,
  baselineFailures: SHOWN,
  unseenRate: SHOWN,
});

const showComparison = (comparison: Comparison, view: unknown): Comparison =>
  comparison.measure
    ? showScoreComparison<ScoreComparison>(comparison, view)
    : showEloComparison<EloComparison>(comparison, view);

const showTuning = builder<Tuning, Visibility>({
  generations: SHOWN,
  decisive: SHOWN,
  faults: SHOWN,
  comparison: SHOWN,
  values: (values, { seesTunedBot }) => (seesTunedBot ? values : {}),
  history: (history, { seesTunedBot }) => (seesTunedBot ? history : undefined),
  firstFault: (fault, { seesTunedBot }) => showFirstFault(fault, seesTunedBot),
});

const showSetAside = builder<SetAside, Visibility>({
  pairing: SHOWN,
  sample: SHOWN,
  matches: SHOWN,
  bots: SHOWN,
  line: SHOWN,
  // Its matches are still to be played.
  seed: (seed, { ownsEvaluation }) => (ownsEvaluation ? seed : null),
  reason: showWorkersWords,
});

export const showSummary = builder<Summary, Visibility>({
  matches: SHOWN,
  copies: SHOWN,
  digest: SHOWN,
  unrated: SHOWN,
  standings: listOf(showStanding),
  crossTable: showCrossTable,
  sides: listOf(showSide),
  sideAdvantage: showSideAdvantage,
  moveTimes: showMoveTimes,
  comparison: showComparison,
  tuning: showTuning,
  setAside: listOf(showSetAside),
});
