// What is known of a registered bot, across its versions and the evaluations that they played in.

import { FAULT_KINDS } from '@ludus/match';
import * as z from 'zod';
import { BotVersion, Hash } from './bots.ts';
import { EvaluationListing } from './evaluations.ts';
import { Fault } from './matches.ts';
import { PageQuery, Text, type Page } from './paging.ts';
import { Standing } from './standings.ts';

/** `broken`: it does not build or start. `unchecked`: no worker has tried, or none could. */
export const BUILD_STATES = ['unchecked', 'waiting', 'built', 'broken'] as const;
export type BuildState = (typeof BUILD_STATES)[number];

export const CheckedVersion = BotVersion.extend({ build: z.enum(BUILD_STATES) });
export type CheckedVersion = z.infer<typeof CheckedVersion>;

export const Build = z.object({
  state: z.enum(BUILD_STATES),
  output: z.string().describe('What the latest build said, or why there is none'),
  checkedAt: z.iso.datetime().nullable(),
});
export type Build = z.infer<typeof Build>;

export const LatestQuery = PageQuery.extend({
  game: Text.optional(),
  search: Text.optional().describe('A part of the name; A to Z match in either case'),
});
export type LatestQuery = z.infer<typeof LatestQuery>;

export const RecordQuery = z.strictObject({
  version: z.coerce.number().int().min(1).max(1e9).optional().describe('By default, all of them'),
});
export type RecordQuery = z.infer<typeof RecordQuery>;

export const PlayedInQuery = PageQuery.extend(RecordQuery.shape);
export type PlayedInQuery = z.infer<typeof PlayedInQuery>;

const Record3 = Standing.pick({ wins: true, draws: true, losses: true });

/** One version in one evaluation: with these, its matches can be listed. */
const Entry = z.object({
  evaluation: z.string(),
  bot: z.string().describe('As that evaluation calls it'),
  version: z.int(),
});

export const OpponentRecord = Record3.extend({
  name: z.string().describe('Registered, `builtin:NAME` or `deleted:NUMBER`'),
  parts: z
    .array(
      Entry.extend(Record3.shape).extend({
        opponent: z.string().describe('As that evaluation calls it'),
        opponentVersion: z.int().nullable(),
      }),
    )
    .describe('Newest evaluation first'),
});
export type OpponentRecord = z.infer<typeof OpponentRecord>;

export const FaultRecord = z.object({
  kind: z.enum(FAULT_KINDS),
  count: z.int(),
  parts: z.array(Entry.extend({ count: z.int() })).describe('Newest evaluation first'),
  first: Fault.extend({ match: z.string(), version: z.int(), hash: Hash })
    .nullable()
    .describe('The first of its kind in the newest evaluation that has one'),
});
export type FaultRecord = z.infer<typeof FaultRecord>;

/** A match that several evaluations hold counts once. */
export const BotRecord = z.object({
  matches: z.int(),
  opponents: z.array(OpponentRecord).describe('Those that it lost to most come first'),
  faults: z.array(FaultRecord),
  gaveUp: Standing.shape.gaveUp,
  strayMatches: Standing.shape.strayMatches,
});
export type BotRecord = z.infer<typeof BotRecord>;

export const PlayedIn = EvaluationListing.pick({
  id: true,
  kind: true,
  status: true,
  createdAt: true,
}).extend({
  test: EvaluationListing.shape.test.describe('Of a comparison in which it is the candidate'),
  ladder: z.string().optional().describe('Its name, if it is one'),
  entries: z.array(Entry.omit({ evaluation: true }).extend(Record3.shape)),
});
export type PlayedIn = z.infer<typeof PlayedIn>;

export const BotDeletion = z.object({
  versions: z.int(),
  matches: z.int().describe('Their results stay'),
  anonymousName: z.string().describe('What it is called in them, once it is erased'),
  waitingFor: z
    .array(EvaluationListing.pick({ id: true, kind: true, status: true }))
    .describe('It is erased when these no longer need it. With none, it is erased already'),
  changedEvaluations: z.array(z.string()).describe('Those in which it takes the anonymous name'),
  deletedEvaluations: z.array(z.string()).describe('Always empty'),
});
export type BotDeletion = z.infer<typeof BotDeletion>;

export const MAX_HASHES_ASKED = 1000;

export const ErasedPackages = z.strictObject({ hashes: z.array(Hash).max(MAX_HASHES_ASKED) });
export type ErasedPackages = z.infer<typeof ErasedPackages>;

/** `name` is a bot's name as it stands, and `reference` is `NAME[@VERSION]`. */
export interface BotApi {
  /** The latest version of each bot, by game and name. */
  latest(query: LatestQuery): Promise<Page<CheckedVersion>>;
  /** Newest first. */
  versions(game: string, name: string, query: PageQuery): Promise<Page<CheckedVersion>>;
  build(game: string, reference: string): Promise<Build>;
  /** Has a worker build it, and does not wait for that. */
  check(game: string, reference: string): Promise<Build>;
  record(game: string, name: string, query: RecordQuery): Promise<BotRecord>;
  /** Newest first. */
  playedIn(game: string, name: string, query: PlayedInQuery): Promise<Page<PlayedIn>>;
  delete(game: string, name: string): Promise<BotDeletion>;
  /** Those of these packages that were erased with their bots. */
  erasedAmong(hashes: readonly string[]): Promise<string[]>;
}
