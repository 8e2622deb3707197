// What a caller may ask for: each command's arguments and flags, as fields. It loads little.

import {
  BOOK_ORDERS,
  EloBound,
  Hypotheses,
  InputError,
  LANGUAGES,
  Limits,
  MaxTimeMs,
  Note,
  Openings,
  PaceRequest,
  PassMark,
  SANDBOXES,
  Seed,
  WantedSeats,
  parseInput,
  type TestProgress,
} from '@ludus/contracts';
import { ILLEGAL_POLICIES } from '@ludus/match';
import parseDuration from 'parse-duration';
import * as z from 'zod';

const Value = z
  .union([z.string(), z.number(), z.boolean()], 'must be text, a number, true or false')
  .transform(String);
const Values = z.union([Value, z.array(Value)], 'must be a value, or a list of values');
const listener = <Listener>() =>
  z.custom<Listener>((value) => typeof value === 'function', 'must be a function').optional();
const Bots = z.array(z.string());
export const MAX_JOBS = 1024;
const Count = z.int().min(1);
const Seats = z.int().min(1);

function seatsIn(text: string): WantedSeats {
  const [, min, max] = /^\s*(\d+)\s*(?:(?:-|–|\.\.|to)\s*(\d+)\s*)?$/i.exec(text) ?? [];
  return max === undefined ? Number(min) : { min: Number(min), max: Number(max) };
}

export const TableSizes = z.union(
  [WantedSeats, z.string().transform(seatsIn).pipe(WantedSeats)],
  'must be a number of seats, or a range such as "2-4"',
);

export function millisecondsIn(text: string): number | null {
  // The library skips what it cannot read, and takes a bare number for milliseconds.
  const wellFormed =
    /^(\s*\d+(\.\d+)?\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?))+\s*$/i;
  return wellFormed.test(text) ? Math.round(parseDuration(text) ?? 0) : null;
}

export const Duration = z.union(
  [MaxTimeMs, z.string().transform(millisecondsIn).pipe(MaxTimeMs)],
  'must be a number of milliseconds, or a length of time with its unit, such as "90s"',
);

function passMarkIn(text: string): PassMark {
  const [, wins, games] = /^\s*(\d+)\s*(?:\/|of)\s*(\d+)\s*$/i.exec(text) ?? [];
  return { wins: Number(wins), games: Number(games) };
}

export const WantedPassMark = z.union(
  [PassMark, z.string().transform(passMarkIn).pipe(PassMark)],
  'must be { wins, games }, or have the form "3/5"',
);

const Machine = z.object({
  /** Matches at a time, without a server. By default, the cores available. */
  jobs: Count.max(MAX_JOBS).optional(),
  /** For bots that are processes. By default LUDUS_SANDBOX, or else `auto`. */
  sandbox: z.enum(['auto', ...SANDBOXES]).optional(),
});

export const OpenOptions = z.strictObject({
  /** The folder of the SQLite store. By default LUDUS_DATA, or else `.ludus`. */
  data: z.string().optional(),
  /** A server to play on, in place of this machine. By default LUDUS_SERVER. */
  server: z.string().optional(),
  /** For the server. By default LUDUS_TOKEN. */
  token: z.string().optional(),
  ...Machine.shape,
  /** Hears what the command would say on standard error, such as that an image is being fetched. */
  onNotice: listener<(message: string) => void>(),
  /** Hears what the command would print as a warning. */
  onWarning: listener<(message: string) => void>(),
});
export type OpenOptions = z.output<typeof OpenOptions>;

export type Progress = {
  /** `starting` comes once an evaluation is stored. `reading` and `feedback` are a judging's. */
  stage: 'reading' | 'starting' | 'building' | 'playing' | 'feedback';
  /** Submissions, matches, bots or folders, as fits the stage. */
  done: number;
  total?: number;
  /** Its id, once it is stored. */
  evaluation?: string;
  /** Where a comparison's test stands. */
  test?: TestProgress;
};

export const CallOptions = z.strictObject({
  /** Stops the evaluation and keeps its results, as Ctrl-C does. */
  signal: z.instanceof(AbortSignal, { error: 'must be an AbortSignal' }).optional(),
  onProgress: listener<(progress: Progress) => void>(),
});
export type CallOptions = z.output<typeof CallOptions>;

const BotFields = z.object({
  /** As `--bot`: by a bot's name, settings that override those of its bot.yaml, and its own `tc`, `nodes`, `depth` or `cores`. */
  botSettings: z.record(z.string(), z.record(z.string(), Values)).optional(),
  /** For an admin: the members whose bots of the same name these may replace. */
  updateBotOf: z.array(z.string()).optional(),
  /** Is kept with each new version, but not with a baseline's, an opponent's or a referee's. */
  note: Note.optional(),
});
export type BotFields = z.output<typeof BotFields>;

export const LimitFields = Limits.partial().extend({
  onIllegal: z.enum(ILLEGAL_POLICIES).optional(),
  ...PaceRequest.shape,
  /** So many random moves come first. */
  openings: Openings.optional(),
});

const ConditionFields = LimitFields.extend({
  /** A bundled game, the name of one that was added, or the path of your own. */
  game: z.string(),
  /** The game's options. */
  set: z.record(z.string(), Value).optional(),
  seed: Seed.optional(),
  /** In a game for one: a folder of input files, which take the place of seeds. */
  cases: z.string().optional(),
  /** In chess and ugi: a file of openings, of which each is one sample. */
  book: z.string().optional(),
  /** By default `shuffled`. */
  bookOrder: z.enum(BOOK_ORDERS).optional(),
  /** In ugi: the engine that knows the rules, in any of a bot's forms. */
  referee: z.string().optional(),
});
export type ConditionFields = z.output<typeof ConditionFields>;

const Playing = Machine.extend({
  /** Stops after this long: milliseconds, or such as "10m". */
  maxTime: Duration.optional(),
});
export type PlayFields = z.output<typeof Playing>;

const Start = z.strictObject({
  ...ConditionFields.shape,
  ...BotFields.shape,
  ...Playing.shape,
  /** Plays every match, even where a stored result could be reused. */
  fresh: z.boolean().optional(),
});
export type StartFields = z.output<typeof Start>;

const Grouping = z.object({
  /** An attribute, for each of whose values or ranges the result also has figures, as `groups`. */
  by: z.string().optional(),
});

export const RunFields = Start.extend({
  /** With fewer than two, the built-in bots join in. */
  bots: Bots.default([]),
  matches: Count.optional(),
  seats: TableSizes.optional(),
  ...Grouping.shape,
  /** Refuses a table that has not two sides. The result has `sides` in any case. */
  bySide: z.boolean().optional(),
});
export type RunFields = z.output<typeof RunFields>;

const Tested = Start.extend({
  ...Hypotheses.shape,
  /** Opponents to meet, in place of each other. */
  against: Bots.optional(),
  maxMatches: Count.optional(),
  seats: Seats.optional(),
});

export const CompareFields = Tested.extend({
  ...Grouping.shape,
  candidate: z.string(),
  /** By default, the candidate's newest earlier version that is not rejected. */
  baseline: z.string().optional(),
});
export type CompareFields = z.output<typeof CompareFields>;

/** A gate asks whether the candidate is as strong as the baseline, and not whether it is stronger. */
export const GATE_BOUNDS = { elo0: -20, elo1: 0 };

export const GateFields = Tested.extend({
  candidate: z.string(),
  baseline: z.string(),
  elo0: EloBound.default(GATE_BOUNDS.elo0),
  elo1: EloBound.default(GATE_BOUNDS.elo1),
});
export type GateFields = z.output<typeof GateFields>;

export const TuneFields = Tested.extend({ bot: z.string(), matches: Count.optional() });
export type TuneFields = z.output<typeof TuneFields>;

export const JudgeFields = Start.extend({
  bots: Bots.default([]),
  /** One or more, but none in a game for one. */
  against: Bots.optional(),
  /** Folders or archives, each of whose entries is one bot. */
  each: z.array(z.string()).optional(),
  /** By default 3 wins in 5. In a game for one, a match that reaches `needScore` is a win. */
  need: WantedPassMark.optional(),
  /** In a game for one. Without `need`, the mean must reach it, with no failure. */
  needScore: z.number().optional(),
  /** For that mean. By default every case, or 100 seeds. */
  matches: Count.optional(),
  /** The opponent has all but one. By default the fewest. */
  seats: Seats.optional(),
  /** The game's options. With a list, a bot must pass with each value. */
  set: z.record(z.string(), Values).optional(),
  skipLanguage: z.array(z.enum(LANGUAGES)).optional(),
  /** A new or empty folder, for each bot's build output, faults and replays. */
  feedback: z.string().optional(),
});
export type JudgeFields = z.output<typeof JudgeFields>;

export function hypothesesIn({ elo0, elo1, model, alpha, beta }: Partial<Hypotheses>): Hypotheses {
  return parseInput(Hypotheses, { elo0, elo1, model, alpha, beta }, 'the test');
}

/** Before any match is played. */
export function checkBySide({ bySide }: { bySide?: boolean }, seats: number): void {
  if (bySide && seats !== 2)
    throw new InputError(`--by-side is for matches of two seats, and these have ${seats}`);
}
