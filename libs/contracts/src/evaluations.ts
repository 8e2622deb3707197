import * as z from 'zod';
import { BotName, Hash, LANGUAGES, RUNNERS } from './bots.ts';
import { Conditions, ConditionsRequest } from './conditions.ts';
import { Text } from './paging.ts';
import { Summary } from './standings.ts';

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
  seats: z.int().min(2).optional().describe('At each table, in a game that leaves it open'),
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
  language: z.enum(LANGUAGES).optional().describe('Left out for an isolate'),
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
