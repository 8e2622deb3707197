import * as z from 'zod';
import { ConditionsRequest } from './conditions.ts';
import { Fresh, MaxTimeMs, SpecBase, WantedBot } from './entrants.ts';
import { WantedSeed } from './seeds.ts';

export const ELO_MODELS = ['normalized', 'logistic'] as const;
export const EloBound = z.number().min(-1000).max(1000);
export const ErrorRate = z.number().min(1e-9).max(0.999);

export const Hypotheses = z
  .strictObject({
    elo0: EloBound.default(0).describe('H0: the candidate leads by this much'),
    elo1: EloBound.default(20).describe('H1: it leads by this much'),
    model: z.enum(ELO_MODELS).default('normalized').describe('The unit of both'),
    alpha: ErrorRate.default(0.05).describe('The chance of accepting H1 when H0 holds'),
    beta: ErrorRate.default(0.05).describe('The chance of accepting H0 when H1 holds'),
  })
  .refine(({ elo0, elo1 }) => elo0 < elo1, 'elo0 must be less than elo1')
  .refine(({ alpha, beta }) => alpha + beta < 1, 'alpha and beta must add up to less than 1');
export type Hypotheses = z.infer<typeof Hypotheses>;

export const MAX_OPPONENTS = 100;

export const CompareRequest = ConditionsRequest.extend({
  candidate: WantedBot,
  baseline: WantedBot.optional().describe("By default, the version before the candidate's"),
  against: z
    .array(WantedBot)
    .max(MAX_OPPONENTS)
    .optional()
    .describe('Both meet these, and not each other'),
  test: Hypotheses.prefault({}),
  maxMatches: z
    .int()
    .min(1)
    .optional()
    .describe('Rounded up to whole samples. By default, about eight times what the test needs'),
  seats: z.int().min(2).optional().describe('At each table; by default the fewest'),
  seed: WantedSeed,
  maxTimeMs: MaxTimeMs.optional(),
  fresh: Fresh.optional(),
});
export type CompareRequest = z.infer<typeof CompareRequest>;

/**
 * The entrants are the candidate, the baseline and any opponents. With opponents, each has two
 * pairings: the candidate's, then the baseline's. The bot under test is a pairing's first member.
 */
export const CompareSpec = SpecBase.extend({
  kind: z.literal('compare'),
  test: Hypotheses,
  maxMatches: z.int(),
  patience: z.int().optional().describe('It gives up after this many copies in a row'),
  tuning: z.string().optional().describe('The id of the tuning that it ends'),
});
export type CompareSpec = z.infer<typeof CompareSpec>;

export const TestProgress = z.object({
  llr: z.number(),
  lowerBound: z.number(),
  upperBound: z.number(),
});
export type TestProgress = z.infer<typeof TestProgress>;

const Lead = { elo: z.number(), eloLow: z.number(), eloHigh: z.number() };
const Scores = {
  candidateScore: z.number().describe('Its share of the points'),
  baselineScore: z.number(),
};

export const OpponentChange = z.object({
  opponent: z.string(),
  samples: z.int().describe('Seeds, without copies'),
  ...Scores,
  ...Lead,
  change: z
    .enum(['better', 'worse', 'unclear'])
    .describe('By the interval. Those of all opponents hold together 95 times in 100'),
  provisional: z.boolean(),
});
export type OpponentChange = z.infer<typeof OpponentChange>;

/** Of the unbroken run of samples from the first, as far as the test went. */
export const Comparison = TestProgress.extend({
  verdict: z.enum(['stronger', 'not-stronger', 'inconclusive']),
  matches: z.int(),
  copies: z.int().describe('Matches among these that are no evidence'),
  counts: z.array(z.int()).describe('Samples, from the worst for the candidate to the best'),
  ...Scores,
  ...Lead,
  nElo: z.number(),
  los: z.number(),
  provisional: z.boolean(),
  trace: z.array(z.array(z.number())).describe('Matches and LLR, at up to 200 points on the way'),
  opponents: z.array(OpponentChange).optional(),
});
export type Comparison = z.infer<typeof Comparison>;

/** With the same opponent, seed and seat, the baseline won and the candidate lost. */
export const Regression = z.object({
  opponent: z.string(),
  seed: z.int(),
  seat: z.int().describe('Counted from 1'),
  match: z.string().describe("The candidate's"),
  baselineMatch: z.string(),
});
export type Regression = z.infer<typeof Regression>;
