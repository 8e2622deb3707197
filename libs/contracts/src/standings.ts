import { FAULT_KINDS } from '@ludus/match';
import * as z from 'zod';
import { Fault } from './matches.ts';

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
