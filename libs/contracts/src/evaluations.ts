import { BEST_SCORES } from '@ludus/match';
import * as z from 'zod';
import { BotName } from './bots.ts';
import { CompareSpec, TestProgress } from './comparisons.ts';
import { ConditionsRequest, OptionValues, type Conditions } from './conditions.ts';
import { FinalOf } from './contests.ts';
import { whyUnrepeatable } from './deleted-bots.ts';
import { Fresh, MaxTimeMs, SpecBase, WantedBot, WantedSeats } from './entrants.ts';
import { LadderSpec, type LadderListing } from './ladders.ts';
import { Fault } from './matches.ts';
import { Text } from './paging.ts';
import { WantedSeed } from './seeds.ts';
import { Standing, Summary } from './standings.ts';
import { TuneSpec } from './tuning.ts';

export const EvaluationRequest = ConditionsRequest.extend({
  bots: z
    .array(WantedBot)
    .default([])
    .describe("With fewer than two, the game's built-in bots join in"),
  matches: z
    .int()
    .min(1)
    .optional()
    .describe('In all; rounded up to whole samples for every pairing'),
  seats: WantedSeats.optional().describe('At each table, in a game that leaves it open'),
  seed: WantedSeed,
  maxTimeMs: MaxTimeMs.optional(),
  fresh: Fresh.optional(),
});
export type EvaluationRequest = z.infer<typeof EvaluationRequest>;

export const MAX_OPTION_SETS = 100;

export const PassMark = z
  .strictObject({ wins: z.int().min(1), games: z.int().min(1) })
  .refine(({ wins, games }) => wins <= games, 'the wins must not be more than the games')
  .describe('Against each opponent, with each set of options');
export type PassMark = z.infer<typeof PassMark>;

const OptionSet = z.strictObject({ label: Text, options: OptionValues });

const UnreadBot = z
  .strictObject({ name: BotName, problem: Text.min(1) })
  .describe('A submission that could not be uploaded, and fails for this reason');

export const JudgeRequest = ConditionsRequest.extend({
  bots: z.array(z.union([WantedBot, UnreadBot])).min(1),
  against: z.array(WantedBot).optional().describe('One or more, but none in a game for one'),
  need: PassMark.optional().describe(
    'Against each opponent. In a game for one, a match that reaches `needScore` is a win; without this, the mean must reach it',
  ),
  needScore: z.number().optional().describe('In a game for one'),
  matches: z
    .int()
    .min(1)
    .optional()
    .describe('For the mean of a game for one: by default every case, or 100 seeds'),
  seats: z.int().min(1).optional().describe('The opponent has all but one; by default the fewest'),
  sets: z
    .array(OptionSet)
    .min(1)
    .max(MAX_OPTION_SETS)
    .optional()
    .describe('Each is laid over `options`, and must be passed by itself'),
  seed: WantedSeed,
  maxTimeMs: MaxTimeMs.optional(),
  fresh: Fresh.optional(),
});
export type JudgeRequest = z.infer<typeof JudgeRequest>;

export const ResumeRequest = z.strictObject({ maxTimeMs: MaxTimeMs.optional() });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

/** The opponents come first among the entrants. Pairings go by bot, then opponent, then set. */
const JudgeSpec = SpecBase.extend({
  kind: z.literal('judge'),
  opponents: z.int(),
  submissions: z.array(z.string()).describe('By name; one that was never uploaded is no entrant'),
  sets: z.array(OptionSet).describe('`conditions` has the options of the first'),
  need: z.object({
    ...PassMark.shape,
    score: z.number().optional().describe('In a game for one: a match that reaches it is a win'),
    best: z.enum(BEST_SCORES).optional().describe('With `score`'),
    mean: z.literal(true).optional().describe('The mean must reach it, with no failure'),
  }),
});
export type JudgeSpec = z.infer<typeof JudgeSpec>;

export const EvaluationSpec = z.discriminatedUnion('kind', [
  SpecBase.extend({ kind: z.literal('tournament'), finalOf: FinalOf.optional() }),
  JudgeSpec,
  CompareSpec,
  LadderSpec,
  TuneSpec,
  SpecBase.extend({ kind: z.literal('list') }).describe(
    'Each match has its own seed and options. `seats` is that of the largest table',
  ),
  SpecBase.extend({ kind: z.literal('build') }).describe('It builds one bot, and plays no match'),
]);
export type EvaluationSpec = z.infer<typeof EvaluationSpec>;

/**
 * `fixed`: it ends once it has played what was planned. `sequential`: later matches depend on earlier ones, so it may
 * skip none. `endless`: it has no last match and no digest, and checks its bots beside its batches. `none`: it only checks.
 */
export type Schedule = 'fixed' | 'sequential' | 'endless' | 'none';

/** Here, and not only with the kinds, since the web app needs it too. */
export const SCHEDULES: Record<EvaluationSpec['kind'], Schedule> = {
  tournament: 'fixed',
  judge: 'fixed',
  list: 'fixed',
  compare: 'sequential',
  tune: 'sequential',
  ladder: 'endless',
  build: 'none',
};

/** The others end in a verdict or in marks. */
export const hasStandings = ({ kind }: Pick<EvaluationSpec, 'kind'>) =>
  kind === 'tournament' || kind === 'list' || kind === 'ladder';

/** The name of the ladder whose final it is. */
export const finalOf = (spec: EvaluationSpec) =>
  spec.kind === 'tournament' ? spec.finalOf?.ladder : undefined;

export function optionSetOf(spec: EvaluationSpec, pairing: number) {
  return spec.kind === 'judge' ? spec.sets[pairing % spec.sets.length] : undefined;
}

export function isKeyed(spec: EvaluationSpec, pairing: number): boolean {
  const first = spec.kind === 'ladder' ? spec.firstKeyedPairing : undefined;
  return spec.seedRule === 'keyed' && pairing >= (first ?? 0);
}

/** What a pairing's matches are played under. `own` are the options of a match that has its own. */
export function conditionsOf(
  spec: EvaluationSpec,
  pairing: number,
  own?: Conditions['options'],
): Conditions {
  const options = own ?? (optionSetOf(spec, pairing) ?? spec.conditions).options;
  return { ...spec.conditions, options, ...(isKeyed(spec, pairing) && { keyed: true }) };
}

/** `rejected`: a bot cannot play at all, or a user's game is broken. `failed`: Ludus could not go on, and it can be resumed. */
export const STATUSES = ['running', 'finished', 'cancelled', 'failed', 'rejected'] as const;
export type Status = (typeof STATUSES)[number];

/** From that of the evaluation that holds its matches. A ladder never ends. */
export function ladderStatusOf(status: Status): LadderListing['status'] {
  if (status === 'running') return status;
  return status === 'finished' ? 'resting' : 'paused';
}

export const EvaluationProgress = z.object({
  id: z.string(),
  game: z.string(),
  status: z.enum(STATUSES),
  error: z.string().nullable(),
  played: z.int(),
  reused: z.int().describe('Of those played, the ones that were taken from other evaluations'),
  planned: z
    .int()
    .describe('It falls when a judged bot does not build, or a comparison is decided'),
  test: TestProgress.optional().describe('Of a comparison'),
  unbuilt: z.int().optional().describe("A judging's bots that are still to be built"),
  waiting: z.string().nullable().describe('Why none of its matches is being played just now'),
  owner: z.string().optional().describe('The member who started it; shown to them and to admins'),
  createdAt: z.iso.datetime(),
});
export type EvaluationProgress = z.infer<typeof EvaluationProgress>;

export const EvaluationListing = EvaluationProgress.extend({
  kind: z.enum(EvaluationSpec.options.map(({ shape }) => shape.kind.value)),
  bots: z.array(z.string()),
  ladder: z.string().optional().describe('The name of the ladder whose matches it holds'),
  finalOf: z.string().optional().describe('The name of the ladder whose final it is'),
});
export type EvaluationListing = z.infer<typeof EvaluationListing>;

export const Evaluation = EvaluationProgress.extend({ spec: EvaluationSpec, summary: Summary });
export type Evaluation = z.infer<typeof Evaluation>;

const Decision = z.enum(['pass', 'fail', 'undecided']);
export type Decision = z.infer<typeof Decision>;

/** A bot's games against one opponent, with one set of options. */
const Series = Standing.pick({ wins: true, draws: true, losses: true }).extend({
  pairing: z.int(),
  opponent: z.string().describe('Empty in a game for one'),
  set: z.string(),
  verdict: Decision,
  mean: z.number().nullable().optional().describe('In a game for one: without its failures'),
  failures: z.int().optional().describe('In a game for one. They are among the losses'),
});
export type Series = z.infer<typeof Series>;

export const Verdict = z.object({
  bot: z.string(),
  owner: Standing.shape.owner,
  verdict: Decision,
  problem: z.string().nullable().describe('Why it cannot play at all'),
  refereeFailures: z
    .int()
    .optional()
    .describe('How often the referee failed with it, so that games were played again'),
  setAside: z
    .string()
    .optional()
    .describe(
      'The referee kept failing with it, in these words, so its other games were not played',
    ),
  buildOutput: z.string().describe('Of a build that succeeded'),
  series: z.array(Series),
  faults: Standing.shape.faults,
  gaveUp: Standing.shape.gaveUp,
  strayMatches: Standing.shape.strayMatches,
  firstFault: Fault.extend({ match: z.string() }).nullable(),
});
export type Verdict = z.infer<typeof Verdict>;

/** Why an unfinished evaluation cannot go on: a comparison or tuning may skip no match, and others must have begun. */
export function whyUnresumable({
  spec: { kind, entrants },
  played,
  planned,
}: Pick<Evaluation, 'spec' | 'played' | 'planned'>): string | undefined {
  const needsAll = played === 0 || (SCHEDULES[kind] === 'sequential' && played < planned);
  return needsAll && SCHEDULES[kind] !== 'endless' ? whyUnrepeatable(entrants) : undefined;
}
