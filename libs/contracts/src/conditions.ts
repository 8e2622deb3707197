import { ILLEGAL_POLICIES } from '@ludus/match';
import * as z from 'zod';
import { Hash, LANGUAGES, RUNNERS } from './bots.ts';
import { Text } from './paging.ts';
import { Pace, PaceRequest } from './time-controls.ts';

/** An option may hold a whole file, such as a map. */
const OptionText = z
  .string()
  .max(2 ** 20)
  .refine((text) => !text.includes('\0'), 'must not hold a zero byte');

export const OptionValues = z.record(
  Text,
  z.union([OptionText, z.number(), z.boolean(), z.null()]),
);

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
  // These bind only processes, and evaluations stored before there were any lack them.
  firstMoveMs: z
    .int()
    .min(1)
    .max(3_600_000)
    .optional()
    .describe('CPU time for start-up and the first move'),
  threads: z.int().min(1).max(4096).optional().describe('Processes and threads together'),
  scratchMb: z.int().min(1).max(16_384).optional().describe('For the files that a bot writes'),
  marginMs: z
    .int()
    .min(0)
    .max(60_000)
    .optional()
    .describe('By how much a bot may overstep its clock, or an engine its time for a move'),
});
export type Limits = z.infer<typeof Limits>;

export const Cases = z
  .object({ hash: Hash, count: z.int().min(1) })
  .describe('Input files that take the place of seeds, in a game for one');
export type Cases = z.infer<typeof Cases>;

export const BOOK_ORDERS = ['shuffled', 'file'] as const;

export const Book = z
  .object({
    hash: Hash,
    count: z.int().min(1),
    first: z.int().optional().describe('Where only a part of it is played, its first entry'),
    inOrder: z.literal(true).optional().describe('It is played from its top, whatever the seed'),
  })
  .describe('Openings, of which each is one sample');
export type Book = z.infer<typeof Book>;

export const BookQuery = z.object({
  source: Hash.describe('Stands for the file that it was made from, and for how that was read'),
});
export type BookQuery = z.infer<typeof BookQuery>;

export const Openings = z.int().min(0).max(200).describe('So many random moves come first');

export const REFEREE_PROTOCOLS = ['codingame', 'brutaltester', 'command'] as const;
export type RefereeProtocol = (typeof REFEREE_PROTOCOLS)[number];

/** What scheduling must know of a referee that is a program. */
export const RefereeFacts = z.object({
  protocol: z.enum(REFEREE_PROTOCOLS),
  language: z.enum(LANGUAGES),
  runner: z.enum(RUNNERS),
  seeded: z.boolean().describe('If it takes no seed, its matches cannot be reused or played again'),
});
export type RefereeFacts = z.infer<typeof RefereeFacts>;

/** With a seed and the bots, everything that decides a match. */
export const Conditions = z.object({
  game: z.string(),
  gameHash: Hash.optional().describe("Of a user's own game"),
  rulesVersion: z.int(),
  options: OptionValues,
  onIllegal: z.enum(ILLEGAL_POLICIES),
  limits: Limits,
  referee: RefereeFacts.optional(),
  refereeBot: z
    .object({ hash: Hash, runner: z.enum(RUNNERS), language: z.enum(LANGUAGES).optional() })
    .optional()
    .describe('In `ugi`, the engine that knows the rules'),
  cases: Cases.optional(),
  book: Book.optional(),
  openings: Openings.optional(),
  pace: Pace.optional(),
  keyed: z.literal(true).optional().describe("A bot's randomness is a hash of the match's seed"),
  logsFromTurn: z.int().optional().describe('Only for a match that is played again for its logs'),
});
export type Conditions = z.infer<typeof Conditions>;

/** Whatever is left out takes the game's default. */
export const ConditionsRequest = z.strictObject({
  game: Text,
  options: OptionValues.optional(),
  cases: Hash.optional().describe("Of a set of cases that was uploaded, in place of the game's"),
  onIllegal: z.enum(ILLEGAL_POLICIES).optional(),
  ...Limits.partial().shape,
  ...PaceRequest.shape,
  openings: Openings.optional(),
  book: Hash.optional().describe('Of a book that was uploaded'),
  referee: Text.min(1).optional().describe('In `ugi`, the registered bot that knows the rules'),
});
export type ConditionsRequest = z.infer<typeof ConditionsRequest>;
