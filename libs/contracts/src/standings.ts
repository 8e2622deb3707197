import { BEST_SCORES, FAULT_KINDS } from '@ludus/match';
import * as z from 'zod';
import { Comparison } from './comparisons.ts';
import { Fault } from './matches.ts';
import { SetAside } from './set-aside.ts';
import { Tuning } from './tuning.ts';

const Record3 = { wins: z.int(), draws: z.int(), losses: z.int() };

const Estimate = z.object({
  unit: z.string(),
  mean: z.number(),
  low: z.number().nullable().describe('Of the 95% interval; null with too few samples to tell'),
  high: z.number().nullable(),
});

const Winnings = Estimate.extend({
  samples: z.int(),
  standard: Estimate.describe("The same in the game's customary measure, such as mbb/hand"),
});

const Score = Estimate.omit({ unit: true }).extend({
  mean: z.number().nullable().describe('Without its failures; null if it failed every time'),
  relative: z
    .number()
    .nullable()
    .describe(
      'Its mean share of the best score on each case, where a failure has 0. Places go by this. Null if no other bot has played its cases',
    ),
  matches: z.int(),
  failures: z.int().describe('Matches in which it had a fault'),
  best: z.enum(BEST_SCORES),
});

const MoveTime = z.object({
  bot: z.string(),
  moves: z.int(),
  meanMs: z.number(),
  p99Ms: z.number().describe('The 99th percentile, rounded up by at most 2.2% or to 0.1 ms'),
  mostMs: z.number(),
  limitMs: z.number().describe('The most that any of these moves was allowed'),
  first: z
    .literal(true)
    .optional()
    .describe('These are first moves, which are left out if a bot has made any other'),
});
export type MoveTime = z.infer<typeof MoveTime>;

export const Standing = z.object({
  bot: z.string(),
  owner: z.string().optional().describe('For an admin: the member whose bot it is, or was'),
  elo: z.number(),
  eloLow: z.number(),
  eloHigh: z.number(),
  provisional: z
    .boolean()
    .describe('Rated on too few different samples or seeds, or with the same result in all'),
  distinct: z.int().describe('Its rated samples, without those that copy another'),
  group: z
    .int()
    .describe('Bots in different groups have no matches between them, even by way of others'),
  aheadOf: z
    .object({
      bot: z.string(),
      los: z.number().describe('The likelihood that this bot is the stronger'),
      provisional: z.boolean().describe('Either rating is'),
    })
    .nullable()
    .describe('The next bot of its group; on a ladder, the next active one'),
  ...Record3,
  places: z
    .object({ seats: z.int(), firsts: z.int().describe('Alone or shared') })
    .optional()
    .describe(
      'With more than two seats, where wins, draws and losses count once for each opponent: the seats that it took in all matches, and how many came first',
    ),
  winnings: Winnings.optional().describe('In poker, once the bot has a whole sample'),
  score: Score.optional().describe('In a game for one, once the bot has played'),
  faults: z.record(z.enum(FAULT_KINDS), z.int()),
  gaveUp: z
    .int()
    .optional()
    .describe('Matches that it ended with "no move" although there was one. Left out if none'),
  strayMatches: z
    .int()
    .optional()
    .describe('Matches in which it wrote a line that was not asked for. Left out if none'),
  substitutions: z.int(),
  firstFault: Fault.extend({ match: z.string() }).nullable(),
});
export type Standing = z.infer<typeof Standing>;

const Rating = Standing.pick({ elo: true, eloLow: true, eloHigh: true });

/** A bot's matches on one side. Too many bots are given no ratings by side. */
const SideStanding = Standing.pick({ bot: true, wins: true, draws: true, losses: true }).extend(
  Rating.extend(Standing.pick({ provisional: true, group: true, aheadOf: true }).shape).partial()
    .shape,
);
export type SideStanding = z.infer<typeof SideStanding>;

/** What the results so far mean. It can be rebuilt from them, in any order. */
export const Summary = z.object({
  matches: z.int(),
  copies: z.int().describe('Matches that repeat an earlier sample exactly. They are rated too'),
  digest: z.string().nullable().describe('Null while the evaluation runs'),
  standings: z.array(Standing),
  unrated: z
    .literal(true)
    .optional()
    .describe('These matches support no ratings, as in a game for one: every Elo is 0'),
  crossTable: z.array(z.object({ bot: z.string(), opponent: z.string(), ...Record3 })),
  sides: z
    .array(z.object({ seat: z.int(), side: z.string(), standings: z.array(SideStanding) }))
    .optional()
    .describe('With two seats: the standings of each side, where a bot is rated once for each'),
  sideAdvantage: Rating.nullable()
    .optional()
    .describe(
      "Where some bots play one side only: the first seat's advantage, which the ratings leave out. Null if it cannot be told from strength, and they include it",
    ),
  moveTimes: z
    .array(MoveTime)
    .optional()
    .describe('In the order of the standings. Unlike those, they differ from run to run'),
  comparison: Comparison.optional(),
  tuning: Tuning.optional(),
  setAside: z.array(SetAside).optional().describe('Left unplayed until the evaluation is resumed'),
});
export type Summary = z.infer<typeof Summary>;

export const BOUNDS = ['lower', 'upper'] as const;
export type Bound = (typeof BOUNDS)[number];

/** Only the prior keeps the rating of a perfect or zero score finite, so one end of its interval means nothing. */
export function boundOf({
  wins,
  draws,
  losses,
}: Pick<Standing, 'wins' | 'draws' | 'losses'>): Bound | undefined {
  if (draws > 0 || wins > 0 === losses > 0) return undefined;
  return wins > 0 ? 'lower' : 'upper';
}

type Rankable = Pick<SideStanding, 'bot' | 'elo' | 'group' | 'aheadOf'> & Pick<Standing, 'score'>;

/** Ratings are rounded to 0.01, so two that the fit finds equal may differ by that much. */
const SAME_ELO = 0.015;

function isTie(above: Rankable, { elo, score }: Rankable): boolean {
  if (above.score ?? score)
    return above.score?.relative === score?.relative && above.score?.mean === score?.mean;
  // Where there are no ratings, every Elo is 0 and no bot is ahead of another.
  if (!above.aheadOf || above.elo === undefined || elo === undefined) return false;
  return Math.abs(above.elo - elo) < SAME_ELO;
}

/** By the bot's label. Bots with the same rating or score share a rank, or the one that entered first would win. */
export function ranksOf(inOrder: readonly Rankable[]): Map<string, number> {
  const ranks = new Map<string, number>();
  const groups = new Map<number | undefined, { count: number; last: Rankable; rank: number }>();
  for (const standing of inOrder) {
    const above = groups.get(standing.group);
    const count = (above?.count ?? 0) + 1;
    const rank = above && isTie(above.last, standing) ? above.rank : count;
    groups.set(standing.group, { count, last: standing, rank });
    ranks.set(standing.bot, rank);
  }
  return ranks;
}
