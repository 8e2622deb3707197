import * as z from 'zod';
import { UpdateBotOf } from './bots.ts';
import { Conditions, ConditionsRequest } from './conditions.ts';
import { Contest, ContestTerms, type ContestRules } from './contests.ts';
import { Entrant, SpecBase, WantedBot, WantedSeats } from './entrants.ts';
import { Text, type Page, type PageQuery } from './paging.ts';
import { Seeds, WantedSeed } from './seeds.ts';
import { BOUNDS, Standing, Summary } from './standings.ts';

export const LadderName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^[a-z0-9][a-z0-9._-]{0,63}$/,
    'must be 1 to 64 letters, digits, dots, dashes or underscores, and start with a letter or digit',
  );

/** A ladder rests once every bot that can play has reached one of these. */
export const LadderGoal = z.strictObject({
  precision: z
    .number()
    .min(1)
    .max(1000)
    .optional()
    .describe('Half the width of a 95% interval, in Elo. A ladder for one has none'),
  budget: z
    .int()
    .min(1)
    .max(1_000_000)
    .describe('Matches for one version of a bot. On a ladder for one, the seeds that each plays'),
});
export type LadderGoal = z.infer<typeof LadderGoal>;

export const DEFAULT_LADDER_GOAL = { precision: 25, budget: 2000 };
/** The budget of a ladder for one that has no cases. */
export const DEFAULT_LADDER_SEEDS = 200;

export const GoalChange = LadderGoal.partial();
export type GoalChange = z.infer<typeof GoalChange>;

export const LadderRequest = ConditionsRequest.extend({
  name: LadderName,
  bots: z.array(WantedBot).default([]),
  seats: WantedSeats.optional().describe('At each table; by default the fewest of the game'),
  seed: WantedSeed,
  ...GoalChange.shape,
  ...ContestTerms.shape,
});
export type LadderRequest = z.infer<typeof LadderRequest>;

export const JoinRequest = z.strictObject({
  bots: z.array(WantedBot).min(1),
  updateBotOf: UpdateBotOf.optional(),
  late: z.boolean().optional().describe('For an admin: takes them after the deadline too'),
});
export type JoinRequest = z.infer<typeof JoinRequest>;

const OnLadder = Text.min(1).describe('A name on the ladder, or one version as `NAME@VERSION`');

export const RetireRequest = z.strictObject({ bots: z.array(OnLadder).min(1) });
export type RetireRequest = z.infer<typeof RetireRequest>;

export const HistoryQuery = z.strictObject({
  bot: OnLadder.optional(),
  top: z.coerce
    .number()
    .int()
    .min(1)
    .optional()
    .describe(
      'Without `bot`: only so many of the strongest active bots, with their other versions',
    ),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

/** Every version that ever joined is an entrant. */
export const LadderSpec = SpecBase.extend({
  kind: z.literal('ladder'),
  name: z.string(),
  goal: LadderGoal,
  firstKeyedPairing: z.int().optional().describe('Those before it were played from seed 1'),
});
export type LadderSpec = z.infer<typeof LadderSpec>;

/** `replaced`: by another version. `aside`: it does not build, or its matches cannot be played. */
export const MEMBERSHIPS = ['joining', 'active', 'replaced', 'retired', 'aside'] as const;
export type Membership = (typeof MEMBERSHIPS)[number];

export const ACTIVITIES = [
  'building',
  'playing',
  'queued',
  'settled',
  'spent',
  'no-opponent',
  'no-worker',
  'paused',
  'out',
] as const;
export type Activity = (typeof ACTIVITIES)[number];

export const LadderBot = z.object({
  bot: z.string().describe('This version, as standings and matches call it'),
  name: z.string().describe('What its versions share'),
  registered: Entrant.shape.bot,
  owner: Standing.shape.owner,
  hash: Entrant.shape.hash,
  seats: Entrant.shape.seats,
  parameters: Entrant.shape.parameters,
  membership: z.enum(MEMBERSHIPS),
  activity: z.enum(ACTIVITIES),
  reason: z.string().describe('Why it is or is not playing, in words'),
  problem: z.string().nullable().describe('Why it was set aside'),
  strikes: z.int().describe('Its jobs on which workers have failed'),
  gameFailure: z
    .object({
      batches: z.int(),
      alone: z.boolean().describe('`problem` is about a table with no other bot'),
    })
    .optional()
    .describe('If it was set aside because the game or its referee kept failing with it'),
  rank: z
    .int()
    .nullable()
    .describe('Among the active bots of its group; in a game for one, once it has caught up'),
  matches: z.int(),
  standing: Standing.nullable().describe('Null until it has been rated'),
  joinedAt: z.iso.datetime(),
  playedAt: z.iso.datetime().nullable(),
});
export type LadderBot = z.infer<typeof LadderBot>;

/** A version that did not build stays in view until another one joins under its name. */
export function isCurrentBot(
  { name, membership, joinedAt }: LadderBot,
  bots: readonly LadderBot[],
): boolean {
  if (membership !== 'aside') return membership === 'active' || membership === 'joining';
  return !bots.some((other) => other.name === name && other.joinedAt > joinedAt);
}

/**
 * The versions that `text` stands for: all of a name, or one by its label. Where a stored bot is named
 * like another's version, it is that version, which has no other label.
 */
export function versionsCalled<Version extends Pick<LadderBot, 'bot' | 'name'>>(
  versions: readonly Version[],
  text: string,
): Version[] {
  const labelled = versions.filter(({ bot, name }) => bot === text && name !== text);
  return labelled.length > 0 ? labelled : versions.filter(({ name }) => name === text);
}

export const LadderListing = z.object({
  name: z.string(),
  ...Contest.shape,
  evaluation: z.string().describe('Holds its matches'),
  game: z.string(),
  status: z.enum(['running', 'resting', 'paused']),
  matches: z.int(),
  activeBots: z.int(),
  createdAt: z.iso.datetime(),
});
export type LadderListing = z.infer<typeof LadderListing>;

export const Ladder = LadderListing.extend({
  ...Seeds.shape,
  seats: SpecBase.shape.seats,
  minSeats: SpecBase.shape.minSeats,
  conditions: Conditions,
  goal: LadderGoal,
  problem: z
    .string()
    .optional()
    .describe("If it has paused because its game fails: the game's words"),
  gameFailures: z
    .object({
      batches: z.int(),
      words: z.string().describe("The game's, about one of the latest"),
      keptApart: z.array(z.array(z.string())).describe('Pairs of bots that no longer meet'),
    })
    .optional()
    .describe('Batches that were lost because the game failed, and for which no bot is set aside'),
  hearingMatches: z
    .int()
    .optional()
    .describe('Those of its matches in which a bot played itself, to find why the game failed'),
  copies: Summary.shape.copies,
  sideAdvantage: Summary.shape.sideAdvantage,
  moveTimes: Summary.shape.moveTimes,
  bots: z.array(LadderBot).describe('Every version: by group, then strongest first'),
});
export type Ladder = z.infer<typeof Ladder>;

export const LadderRecord = LadderBot.extend({
  forOne: z.literal(true).optional().describe('The game is for one, so it has no opponents'),
  opponents: z.array(
    Standing.pick({ wins: true, draws: true, losses: true }).extend({ opponent: z.string() }),
  ),
});
export type LadderRecord = z.infer<typeof LadderRecord>;

export const LadderCrossTable = Summary.pick({ crossTable: true });
export type LadderCrossTable = z.infer<typeof LadderCrossTable>;

const PastRating = Standing.pick({
  bot: true,
  elo: true,
  eloLow: true,
  eloHigh: true,
  provisional: true,
  group: true,
}).extend({
  bound: z.enum(BOUNDS).optional().describe('Of a perfect or zero score: the only end that holds'),
});

const PastScore = Standing.shape.score
  .unwrap()
  .pick({ mean: true, matches: true })
  .extend({ bot: z.string(), relative: z.number() });

export const LadderHistory = z.object({
  points: z
    .array(
      z.object({
        at: z.iso.datetime(),
        matches: z.int(),
        ratings: z.array(PastRating),
        scores: z.array(PastScore).optional().describe('In a game for one, which has no ratings'),
      }),
    )
    .describe('Oldest first, each with the bots that were active'),
});
export type LadderHistory = z.infer<typeof LadderHistory>;

export const Rebuild = z.object({
  matches: z.int().describe('In the log'),
  agrees: z.boolean(),
  repairedPairings: z.int().describe('Their stored sums were not those of the log, and now are'),
  differences: z
    .array(
      z.object({ bot: z.string(), stored: z.number().nullable(), rebuilt: z.number().nullable() }),
    )
    .describe('Of each bot with any figure that differs: its Elo, or its mean score'),
});
export type Rebuild = z.infer<typeof Rebuild>;

export interface LadderApi {
  create(request: LadderRequest): Promise<Ladder>;
  list(query: PageQuery): Promise<Page<LadderListing>>;
  get(name: string): Promise<Ladder>;
  record(name: string, bot: string): Promise<LadderRecord>;
  /** Between the active bots. */
  crossTable(name: string): Promise<LadderCrossTable>;
  history(name: string, query: HistoryQuery): Promise<LadderHistory>;
  /** Answers with the versions that were given, in their order. */
  join(name: string, request: JoinRequest): Promise<{ bots: LadderBot[] }>;
  retire(name: string, request: RetireRequest): Promise<{ bots: LadderBot[] }>;
  edit(name: string, terms: ContestTerms): Promise<Ladder>;
  rules(name: string): Promise<ContestRules>;
  pause(name: string): Promise<Ladder>;
  resume(name: string, goal: GoalChange): Promise<Ladder>;
  rebuild(name: string): Promise<Rebuild>;
  delete(name: string): Promise<void>;
}
