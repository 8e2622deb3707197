// A contest is a ladder with terms: a deadline, entries for each member, rules, and a final.

import * as z from 'zod';
import { Hash } from './bots.ts';
import { MaxTimeMs } from './entrants.ts';

export const MAX_RULES_LENGTH = 100_000;

/** A server cannot know the sender's time zone, so a time must say its own. */
export const Deadline = z
  .union(
    [
      z.iso.datetime({ offset: true }),
      z.iso.datetime({ offset: true, precision: -1 }),
      z.literal('now'),
    ],
    'must be a time with its offset from UTC, such as 2030-05-31T18:00:00+02:00, or "now"',
  )
  // West of Greenwich, the last day of 9999 ends in a year that an answer could not spell.
  .refine((time) => !(Date.parse(time) >= Date.UTC(10_000)), 'must be before the year 10000 in UTC')
  .describe('From this moment on, its entries stay as they are');

export const Entries = z
  .int()
  .min(1)
  .max(1000)
  .describe('The bots that each member may have on it');

const Rules = z
  .string()
  .max(MAX_RULES_LENGTH, `may have at most ${MAX_RULES_LENGTH.toLocaleString('en')} characters`)
  .refine((text) => !text.includes('\0'), 'must be text, with no zero byte')
  .describe('A page in Markdown');

/** What is left out stays as it is, and null takes a term away. */
export const ContestTerms = z.strictObject({
  deadline: Deadline.nullish(),
  entries: Entries.nullish(),
  practice: z
    .boolean()
    .optional()
    .describe("If false, no member can play another's bot of this game until the final has ended"),
  rules: Rules.nullish(),
});
export type ContestTerms = z.infer<typeof ContestTerms>;

/** A ladder that is no contest has none of these. */
export const Contest = z.object({
  deadline: z.iso.datetime().optional(),
  closed: z.literal(true).optional().describe("Its deadline has passed, by the server's clock"),
  entries: Entries.optional(),
  practice: z.literal(false).optional(),
  hasRules: z.literal(true).optional(),
  final: z.string().optional().describe('The id of its final, once that has begun'),
});
export type Contest = z.infer<typeof Contest>;

export const ContestRules = z.object({ rules: Rules });
export type ContestRules = z.infer<typeof ContestRules>;

export const FinalRequest = z.strictObject({
  matches: z.int().min(1).optional().describe('In all; by default as in any tournament'),
  cases: Hash.optional().describe("Of a set of cases that was uploaded, in place of the ladder's"),
  maxTimeMs: MaxTimeMs.optional(),
});
export type FinalRequest = z.infer<typeof FinalRequest>;

export const FinalOf = z
  .object({ ladder: z.string(), evaluation: z.string() })
  .describe('The ladder whose final it is, by its name and by the id of its matches');
export type FinalOf = z.infer<typeof FinalOf>;

/** Why nobody can join, if that is so. */
export function whyClosed(name: string, { closed, deadline = '' }: Contest): string | undefined {
  return closed && `the deadline of ${name} passed at ${deadline.replace('.000Z', 'Z')}`;
}
