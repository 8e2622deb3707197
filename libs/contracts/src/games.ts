import { BEST_SCORES, ILLEGAL_POLICIES } from '@ludus/match';
import * as z from 'zod';
import { Hash } from './bots.ts';
import { Cases, Limits, RefereeFacts } from './conditions.ts';
import { Text } from './paging.ts';

export const MAX_GAME_MB = 10;
/** Of a game whose referee is a program, with its cases. A jar holds its libraries. */
export const MAX_REFEREE_GAME_MB = 200;
const MAX_SEATS = 16;
const BUILTIN_LIMITS = { count: 8, characters: 50_000 };

/** What members may export of a game whose referee is a program: that program, or its cases too. */
export const SHARES = ['referee', 'all'] as const;

const Summary = Text.default('');

const OptionSpec = z.discriminatedUnion('kind', [
  z
    .strictObject({
      kind: z.literal('integer'),
      summary: Summary,
      min: z.int(),
      max: z.int(),
      default: z.int().nullable(),
    })
    .refine(
      ({ min, max, default: value }) => (value ?? min) >= min && (value ?? min) <= max,
      'its default must be from min to max',
    ),
  z
    .strictObject({
      kind: z.literal('choice'),
      summary: Summary,
      choices: z.array(Text),
      default: Text,
    })
    .refine((spec) => spec.choices.includes(spec.default), 'its default must be among its choices'),
  z.strictObject({ kind: z.literal('boolean'), summary: Summary, default: z.boolean() }),
]);

const Seats = z.int().min(1).max(MAX_SEATS);

const Name = z
  .string()
  .max(60)
  .regex(/^[a-z0-9][a-z0-9_-]*$/, 'must be lower-case letters, digits, hyphens or underscores');

const BuiltinBot = z.object({
  name: Name.refine((name) => name !== 'random', 'every game has a bot called random'),
  summary: Summary,
  file: z.string(),
  source: z
    .string()
    .max(BUILTIN_LIMITS.characters, `may have at most ${BUILTIN_LIMITS.characters} characters`),
});

/** All of a user's game but its functions, with the defaults for what it leaves out. */
export const GameOutline = z.object({
  name: Name,
  summary: Text.default("a user's own game"),
  rulesVersion: z.int().min(1).default(1),
  seats: z
    .strictObject({ min: Seats, max: Seats })
    .refine(({ min, max }) => min <= max, 'min must not be more than max')
    .refine(({ min, max }) => min > 1 || max === 1, 'a game for one has min 1 and max 1')
    .default({ min: 2, max: 2 }),
  options: z
    .record(z.string(), OptionSpec)
    .refine((specs) => {
      const names = Object.keys(specs).map((name) => name.toLowerCase());
      return new Set(names).size === names.length && names.every((name) => /^[\w-]+$/.test(name));
    }, 'their names must be single words that differ in more than letter case')
    .default({}),
  defaults: z
    .strictObject({
      moveMs: Limits.shape.moveMs.default(1000),
      memoryMb: Limits.shape.memoryMb.default(512),
      onIllegal: z.enum(ILLEGAL_POLICIES).default('forfeit'),
    })
    .prefault({}),
  limits: z
    .strictObject({
      turns: z.int().min(1).max(100_000).default(2000),
      callMs: z.int().min(50).max(60_000).default(2000),
    })
    .prefault({}),
  secrets: z
    .literal(true)
    .optional()
    .describe('It has `redeal`, or a referee that may hide something, so its seeds are keyed'),
  best: z.enum(BEST_SCORES).optional().describe('In a game for one; by default the highest'),
  cases: Cases.optional(),
  referee: RefereeFacts.extend({
    program: Hash,
    memoryMb: Limits.shape.memoryMb,
    criterion: Text.optional().describe("In a CodinGame game for one, the score's key"),
  })
    .optional()
    .describe('Its referee is a program, which is packed as a bot is'),
  share: z.enum(SHARES).optional().describe('What members may fetch of its referee and its cases'),
  builtinBots: z
    .array(BuiltinBot)
    .max(BUILTIN_LIMITS.count, `there may be at most ${BUILTIN_LIMITS.count}`)
    .optional()
    .describe('Those of a module, beside `builtin:random`'),
});
export type GameOutline = z.infer<typeof GameOutline>;

/** The hashes of the packages that go with a game, and that its organiser lets members have. */
export function sharedPartsOf({ share, referee, cases }: GameOutline): string[] {
  if (!share || !referee) return [];
  return share === 'all' && cases ? [referee.program, cases.hash] : [referee.program];
}

/** One version of a user's game. */
export const GameVersion = z.object({ hash: Hash, outline: GameOutline });
export type GameVersion = z.infer<typeof GameVersion>;

export const OwnGameScript = GameVersion.extend({
  code: z.string().describe('A CommonJS module that requires nothing but `ludus`'),
});
export type OwnGameScript = z.infer<typeof OwnGameScript>;
