import { FAULT_KINDS } from '@ludus/match';
import * as z from 'zod';
import { BotName, Hash, RUNNERS } from './bots.ts';
import { Conditions, ConditionsRequest } from './conditions.ts';
import { Fault } from './matches.ts';
import { Text } from './paging.ts';

export const Seed = z.int().min(0);
const MaxTimeMs = z.int().min(1).max(1e12).describe('Cancels the evaluation after this long');
const BotText = Text.min(1).describe('`builtin:NAME`, or a registered `NAME[@VERSION]`');

export const EvaluationRequest = ConditionsRequest.extend({
  bots: z
    .array(z.union([BotText, z.strictObject({ bot: BotText, name: BotName.optional() })]))
    .default([])
    .describe("With fewer than two, the game's built-in bots join in"),
  matches: z
    .int()
    .min(1)
    .optional()
    .describe('In all; rounded up to whole samples for every pairing'),
  seed: Seed.default(1),
  maxTimeMs: MaxTimeMs.optional(),
});
export type EvaluationRequest = z.infer<typeof EvaluationRequest>;

export const ResumeRequest = z.strictObject({ maxTimeMs: MaxTimeMs.optional() });
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const Entrant = z.object({
  name: z.string(),
  bot: z.string().describe('`builtin:NAME` or `NAME@VERSION`'),
  hash: Hash,
  runner: z.enum(RUNNERS),
});
export type Entrant = z.infer<typeof Entrant>;

export const EvaluationSpec = z.object({
  kind: z.literal('tournament'),
  seed: Seed,
  conditions: Conditions,
  entrants: z.array(Entrant),
  seats: z.int(),
});
export type EvaluationSpec = z.infer<typeof EvaluationSpec>;

const Record3 = { wins: z.int(), draws: z.int(), losses: z.int() };

export const Standing = z.object({
  bot: z.string(),
  elo: z.number(),
  eloLow: z.number(),
  eloHigh: z.number(),
  provisional: z
    .boolean()
    .describe('Rated on fewer than 30 samples, or with a perfect or zero score'),
  group: z
    .int()
    .describe('Bots in different groups have no matches between them, even by way of others'),
  ...Record3,
  faults: z.record(z.enum(FAULT_KINDS), z.int()),
  substitutions: z.int(),
  firstFault: Fault.extend({ match: z.string() }).nullable(),
});
export type Standing = z.infer<typeof Standing>;

/** What the results so far mean. It can be rebuilt from them, in any order. */
export const Summary = z.object({
  matches: z.int(),
  copies: z.int().describe('Matches that repeat an earlier sample exactly, and are not rated'),
  digest: z.string().nullable().describe('Null while the evaluation runs'),
  standings: z.array(Standing),
  crossTable: z.array(z.object({ bot: z.string(), opponent: z.string(), ...Record3 })),
});
export type Summary = z.infer<typeof Summary>;

/** `rejected`: a bot cannot play at all. `failed`: Ludus could not go on, and it can be resumed. */
export const STATUSES = ['running', 'finished', 'cancelled', 'failed', 'rejected'] as const;
export type Status = (typeof STATUSES)[number];

export const EvaluationProgress = z.object({
  id: z.string(),
  game: z.string(),
  status: z.enum(STATUSES),
  error: z.string().nullable(),
  played: z.int(),
  planned: z.int(),
  createdAt: z.iso.datetime(),
});
export type EvaluationProgress = z.infer<typeof EvaluationProgress>;

export const EvaluationListing = EvaluationProgress.extend({ bots: z.array(z.string()) });
export type EvaluationListing = z.infer<typeof EvaluationListing>;

export const Evaluation = EvaluationProgress.extend({ spec: EvaluationSpec, summary: Summary });
export type Evaluation = z.infer<typeof Evaluation>;
