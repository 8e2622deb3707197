import { FAULT_KINDS, REPLAY_FORMAT, type Replay } from '@ludus/match';
import * as z from 'zod';
import { Attributes, Where } from './attributes.ts';
import { OptionValues } from './conditions.ts';
import { PageQuery, Text } from './paging.ts';
import { ParameterValues } from './parameters.ts';
import { Transcript } from './transcripts.ts';

export const Fault = z.object({
  kind: z.enum(FAULT_KINDS),
  message: z.string(),
  turn: z.int().describe("Counted from 1; 0 is the bot's start-up"),
  source: z.object({ file: z.string(), line: z.int(), text: z.string() }).optional(),
});
export type Fault = z.infer<typeof Fault>;

const GaveUp = z
  .literal(true)
  .optional()
  .describe('It answered "no move" although there was one, which is no fault');

export const SeatResult = z.object({
  rank: z.int().min(1),
  score: z.number(),
  rounds: z.int().optional().describe('In poker, the hands over which the score was won'),
  fault: Fault.nullable().describe('The first in this match'),
  gaveUp: GaveUp,
  strayTurn: z
    .int()
    .optional()
    .describe('The first turn on which its answer was a line that it wrote before it was asked'),
  substitutions: z.int(),
  attributes: Attributes.optional(),
  logged: z
    .object({ match: Attributes.optional(), own: Attributes.optional() })
    .optional()
    .describe("The attributes in this seat's log"),
  times: z
    .object({
      limitMs: z.number(),
      totalMicros: z.int(),
      mostMicros: z.int(),
      buckets: z.record(z.string(), z.int()),
      first: z.literal(true).optional(),
    })
    .optional(),
});
export type SeatResult = z.infer<typeof SeatResult>;

/** Where a match stands in its evaluation's schedule. */
export interface MatchKey {
  readonly pairing: number;
  readonly sample: number;
  readonly rotation: number;
}

export function makeMatchId(evaluation: string, { pairing, sample, rotation }: MatchKey): string {
  return `${evaluation}-${pairing}-${sample}-${rotation}`;
}

export function parseMatchId(id: string): (MatchKey & { evaluation: string }) | undefined {
  const [, evaluation, pairing, sample, rotation] =
    /^([0-9a-z]+)-(\d{1,9})-(\d{1,9})-(\d{1,3})$/.exec(id.toLowerCase()) ?? [];
  if (evaluation === undefined) return undefined;
  return {
    evaluation,
    pairing: Number(pairing),
    sample: Number(sample),
    rotation: Number(rotation),
  };
}

export const Tag = z.union([Text, z.int()]).describe('Yours; it comes back with the result');
export type Tag = z.infer<typeof Tag>;

export const Match = z.object({
  id: z.string(),
  evaluation: z.string(),
  pairing: z.int(),
  sample: z.int(),
  rotation: z.int(),
  seed: z
    .int()
    .nullable()
    .describe(
      'Where its evaluation was given a seed, null for all but its owner and admins until it has ended',
    ),
  turns: z.int(),
  actionHash: z.string(),
  worker: z.string(),
  attempt: z.int(),
  attributes: Attributes.optional().describe(
    "The game's, for whoever may see the seed, and those in the logs that the caller may read",
  ),
  seats: z.array(
    SeatResult.omit({ logged: true, times: true }).extend({
      bot: z.string(),
      parameters: ParameterValues.optional().describe(
        "In place of those that the bot declares; for the bot's owner and admins",
      ),
    }),
  ),
  line: z.int().optional().describe('In a list: the number of its line, from 1'),
  tag: Tag.nullable().optional(),
  options: OptionValues.optional().describe('In a list, when the match is asked for by its id'),
});
export type Match = z.infer<typeof Match>;

export const RESULT_FILTERS = ['win', 'draw', 'loss'] as const;
export type ResultFilter = (typeof RESULT_FILTERS)[number];

export const FAULT_FILTERS = ['any', ...FAULT_KINDS] as const;
export type FaultFilter = (typeof FAULT_FILTERS)[number];

export const MatchQuery = PageQuery.extend({
  cursor: Text.optional().describe('The id of the last match that you have'),
  bot: Text.optional().describe('Only matches that this bot played in'),
  opponent: Text.optional().describe('And this one'),
  result: z
    .enum(RESULT_FILTERS)
    .optional()
    .describe('`bot` ranked above, level with or below `opponent`, or else some other bot'),
  fault: z.enum(FAULT_FILTERS).optional().describe('Of `bot`, or else of any bot'),
  pairing: z.coerce.number().int().min(0).max(999_999_999).optional(),
  counted: z
    .stringbool()
    .optional()
    .describe('In a comparison, leave out the matches that enter none of its figures'),
  lostBy: Text.optional().describe('Only matches in which this bot ranked below another'),
  faults: z.stringbool().optional().describe('Only matches with a fault'),
  where: Where,
  unbroken: z
    .stringbool()
    .optional()
    .describe('Stop before the first unplayed match, so that a cursor misses none'),
});
export type MatchQuery = z.infer<typeof MatchQuery>;

export const CsvQuery = MatchQuery.omit({ limit: true }).extend({
  attributes: z.stringbool().optional().describe('Adds a column for each attribute'),
});
export type CsvQuery = z.infer<typeof CsvQuery>;

export const LogEntry = z.object({ seat: z.int(), turn: z.int(), text: z.string() });

/** Logs are private to whoever may read a bot's source, so they travel apart. */
export type PublicReplay = Omit<Replay, 'logs'>;

export const PublicReplay = z.object({
  format: z.literal(REPLAY_FORMAT),
  turns: z
    .array(z.array(z.unknown()))
    .describe("Each turn's actions by seat; null where it did not act"),
  cpuMicros: z.array(z.array(z.int())).describe('By seat, then by turn; turn 0 is the start-up'),
  faults: z.array(
    Fault.extend({
      seat: z.int(),
      excused: z.literal(true).optional().describe('An ordinary ending, which is not counted'),
      gaveUp: GaveUp,
      malformed: z
        .literal(true)
        .optional()
        .describe("No move at all, which loses in 01-edu's Filler"),
    }),
  ),
  substitutions: z.array(z.object({ seat: z.int(), turn: z.int(), reason: z.string() })),
  openingTurns: z.int().optional().describe('So many of its first turns were drawn at random'),
  assessments: z
    .array(z.object({ centipawns: z.int(), mate: z.int(), depth: z.int() }).partial().nullable())
    .optional()
    .describe('By turn: what the engine that moved thought of its position, from its own side'),
  logsDropped: z.literal(true).optional().describe('Its logs were removed to save space'),
  transcript: Transcript.optional(),
  inputs: z
    .array(z.object({ bytes: z.int(), crc32: z.int() }).nullable())
    .optional()
    .describe(
      "By seat, of what a process was sent on its standard input; for the bot's owner and admins, if they see the seed",
    ),
});
