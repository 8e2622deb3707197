import type {
  Book,
  Cases,
  CompareSpec,
  Conditions,
  Entrant,
  EvaluationSpec,
  FinalOf,
  Hypotheses,
  JudgeSpec,
  LadderGoal,
  LadderSpec,
  Limits,
  Origin,
  Pace,
  Parameter,
  RefereeFacts,
  Seeds,
  TuneSpec,
} from '@ludus/contracts';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf, type Rules } from './builder.ts';

type SpecOf<Kind> = Extract<EvaluationSpec, { kind: Kind }>;

export const SEEDS: Rules<Seeds, Visibility> = {
  seed: (seed, { ownsEvaluation }) => (ownsEvaluation ? seed : null),
  seedRule: SHOWN,
};

export const showCases = builder<Cases>({ hash: SHOWN, count: SHOWN });

export const showBook = builder<Book>({ hash: SHOWN, count: SHOWN, first: SHOWN, inOrder: SHOWN });

const showPace = builder<Pace>({
  tc: builder<NonNullable<Pace['tc']>>({ baseMs: SHOWN, incrementMs: SHOWN, moves: SHOWN }),
  nodes: SHOWN,
  depth: SHOWN,
  cores: SHOWN,
});

export const REFEREE: Rules<RefereeFacts> = {
  protocol: SHOWN,
  language: SHOWN,
  runner: SHOWN,
  seeded: SHOWN,
};

export const showConditions = builder<Conditions>({
  game: SHOWN,
  gameHash: SHOWN,
  rulesVersion: SHOWN,
  options: SHOWN,
  onIllegal: SHOWN,
  referee: builder<RefereeFacts>(REFEREE),
  refereeBot: builder<NonNullable<Conditions['refereeBot']>>({
    hash: SHOWN,
    runner: SHOWN,
    language: SHOWN,
  }),
  cases: showCases,
  book: showBook,
  openings: SHOWN,
  pace: showPace,
  keyed: SHOWN,
  logsFromTurn: SHOWN,
  limits: builder<Limits>({
    moveMs: SHOWN,
    memoryMb: SHOWN,
    clockScale: SHOWN,
    logKb: SHOWN,
    replyKb: SHOWN,
    firstMoveMs: SHOWN,
    threads: SHOWN,
    scratchMb: SHOWN,
    marginMs: SHOWN,
  }),
});

export const showParameters = listOf(
  builder<Parameter>({
    name: SHOWN,
    value: SHOWN,
    min: SHOWN,
    max: SHOWN,
    step: SHOWN,
    integer: SHOWN,
  }),
);

export const showGoal = builder<LadderGoal>({ precision: SHOWN, budget: SHOWN });

/** For the bot's owner and admins alone: a note or a branch may give an idea away. */
export const showOrigin = builder<Origin>({
  commit: SHOWN,
  branch: SHOWN,
  modified: SHOWN,
  note: SHOWN,
});

const showEntrant = builder<Entrant, Visibility>({
  name: SHOWN,
  bot: SHOWN,
  hash: SHOWN,
  runner: SHOWN,
  language: SHOWN,
  dialect: SHOWN,
  protocol: SHOWN,
  pace: showPace,
  seats: SHOWN,
  parameters: (values, visibility, entrant) =>
    visibility.seesEntrant(entrant) ? values : undefined,
  origin: (origin, visibility, entrant) =>
    visibility.seesEntrant(entrant) ? showOrigin(origin, visibility) : undefined,
  extended: (extended, visibility, entrant) =>
    visibility.seesEntrant(entrant) ? extended : undefined,
});

const EVERY_KIND = {
  ...SEEDS,
  kind: SHOWN,
  seats: SHOWN,
  minSeats: SHOWN,
  fresh: SHOWN,
  conditions: showConditions,
  entrants: listOf(showEntrant),
} as const;

const showPlain = builder<SpecOf<'list' | 'build'>, Visibility>(EVERY_KIND);

const showTournament = builder<SpecOf<'tournament'>, Visibility>({
  ...EVERY_KIND,
  finalOf: builder<FinalOf>({ ladder: SHOWN, evaluation: SHOWN }),
});

const showJudging = builder<JudgeSpec, Visibility>({
  ...EVERY_KIND,
  opponents: SHOWN,
  submissions: SHOWN,
  sets: listOf(builder<JudgeSpec['sets'][number]>({ label: SHOWN, options: SHOWN })),
  need: builder<JudgeSpec['need']>({
    wins: SHOWN,
    games: SHOWN,
    score: SHOWN,
    best: SHOWN,
    mean: SHOWN,
  }),
});

const showComparison = builder<CompareSpec, Visibility>({
  ...EVERY_KIND,
  best: SHOWN,
  maxMatches: SHOWN,
  patience: SHOWN,
  rejected: listOf(
    builder<NonNullable<CompareSpec['rejected']>[number]>({ version: SHOWN, evaluation: SHOWN }),
  ),
  tuning: SHOWN,
  test: builder<Hypotheses>({ elo0: SHOWN, elo1: SHOWN, model: SHOWN, alpha: SHOWN, beta: SHOWN }),
});

const showLadder = builder<LadderSpec, Visibility>({
  ...EVERY_KIND,
  name: SHOWN,
  firstKeyedPairing: SHOWN,
  goal: showGoal,
});

const showTuning = builder<TuneSpec, Visibility>({
  ...EVERY_KIND,
  generations: SHOWN,
  probes: SHOWN,
  samples: SHOWN,
  parameters: (parameters, visibility) =>
    visibility.seesTunedBot ? showParameters(parameters, visibility) : [],
  closing: showComparison,
});

export function showSpec(spec: EvaluationSpec, visibility: Visibility): EvaluationSpec {
  switch (spec.kind) {
    case 'tournament':
      return showTournament(spec, visibility);
    case 'list':
    case 'build':
      return showPlain(spec, visibility);
    case 'judge':
      return showJudging(spec, visibility);
    case 'compare':
      return showComparison(spec, visibility);
    case 'ladder':
      return showLadder(spec, visibility);
    case 'tune':
      return showTuning(spec, visibility);
  }
}
