import { ILLEGAL_POLICIES } from '@ludus/match';
import * as z from 'zod';
import { Text } from './paging.ts';

export const OptionValues = z.record(Text, z.union([Text, z.number(), z.boolean(), z.null()]));

export const Limits = z.object({
  moveMs: z
    .int()
    .min(1)
    .max(3_600_000)
    .describe('CPU time for one move, and for each step of start-up'),
  memoryMb: z.int().min(8).max(16_384),
  clockScale: z
    .number()
    .min(0.001)
    .max(1_000_000)
    .describe("How fast an isolate's Date runs, in CPU time"),
  logKb: z.int().min(0).max(1024).describe("How much of a bot's log is kept, per match"),
  replyKb: z.int().min(1).max(16_384),
});
export type Limits = z.infer<typeof Limits>;

/** With a seed and the bots, everything that decides a match. */
export const Conditions = z.object({
  game: z.string(),
  rulesVersion: z.int(),
  options: OptionValues,
  onIllegal: z.enum(ILLEGAL_POLICIES),
  limits: Limits,
});
export type Conditions = z.infer<typeof Conditions>;

/** Whatever is left out takes the game's default. */
export const ConditionsRequest = z.strictObject({
  game: Text,
  options: OptionValues.optional(),
  onIllegal: z.enum(ILLEGAL_POLICIES).optional(),
  ...Limits.partial().shape,
});
export type ConditionsRequest = z.infer<typeof ConditionsRequest>;
