// What every kind of evaluation has: its bots, as they are asked for and as they are stored.

import * as z from 'zod';
import { BotName, Hash, LANGUAGES, Manifest, RUNNERS } from './bots.ts';
import { Conditions } from './conditions.ts';
import { Origin } from './origins.ts';
import { Text } from './paging.ts';
import { ParameterValues } from './parameters.ts';
import { Seeds } from './seeds.ts';
import { Pace, PaceRequest } from './time-controls.ts';

export const MaxTimeMs = z
  .int()
  .min(1)
  .max(1e12)
  .describe('Cancels the evaluation after this long');
export const Fresh = z
  .boolean()
  .describe('Play every match, even where a stored one could be reused');

export const BotText = Text.min(1).describe('`builtin:NAME`, or a registered `NAME[@VERSION]`');
export const WantedBot = z.union([
  BotText,
  z.strictObject({
    bot: BotText,
    name: BotName.optional(),
    parameters: ParameterValues.optional().describe('In place of the values that it declares'),
    pace: PaceRequest.optional().describe("In place of the evaluation's"),
  }),
]);

const SeatCount = z.int().min(1);
export const SeatRange = z
  .strictObject({ min: SeatCount, max: SeatCount })
  .refine(({ min, max }) => min <= max, 'min must not be more than max');
export type SeatRange = z.infer<typeof SeatRange>;

/** One size of table, or every size in a range. */
export const WantedSeats = z.union([SeatCount, SeatRange]);
export type WantedSeats = z.infer<typeof WantedSeats>;

export const UNKNOWN_DIALECT = 'unknown';

export const Entrant = z.object({
  name: z.string(),
  bot: z.string().describe('`builtin:NAME`, `NAME@VERSION` or `deleted:NUMBER`'),
  hash: Hash,
  runner: z.enum(RUNNERS),
  language: z.enum(LANGUAGES).optional().describe('Left out for an isolate or a URL'),
  seats: Manifest.shape.seats,
  protocol: z.string().optional().describe('Only if it is one that cannot announce openings'),
  dialect: z
    .string()
    .optional()
    .describe('In Filler, the one that it speaks, or `unknown`. Left out if it can play either'),
  parameters: ParameterValues.optional().describe('In place of those that the bot declares'),
  pace: Pace.optional().describe("In place of the evaluation's"),
  origin: Origin.optional().describe("Its version's when it entered, for its owner and admins"),
  extended: z.literal(true).optional().describe('Only in stored evaluations, and without effect'),
});
export type Entrant = z.infer<typeof Entrant>;

export const SpecBase = Seeds.extend({
  conditions: Conditions,
  entrants: z.array(Entrant),
  seats: z.int().describe('At its largest table'),
  minSeats: z.int().optional().describe('At its smallest, if its tables differ in size'),
  fresh: Fresh.optional(),
});
