import * as z from 'zod';
import { Attributes } from './attributes.ts';
import { Conditions, OptionValues } from './conditions.ts';
import { Entrant } from './entrants.ts';
import { FAILURE_CODES } from './errors.ts';
import { SeatResult } from './matches.ts';
import { Text } from './paging.ts';
import { Seed, SeedSecret } from './seeds.ts';

/**
 * Raise it when a job, a report or a signal changes its shape or its meaning. A worker announces its own,
 * and one with another is sent nothing. Workers that announce none have format 1.
 */
export const JOB_FORMAT = 3;

/** One attempt at a lease, or at playing a stored match again. A job and the report on it carry the same ticket. */
export const Ticket = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('lease'), evaluation: Text, lease: Text, attempt: z.int() }),
  z.object({ kind: z.literal('repeat'), repeat: Text, attempt: z.int() }),
]);
export type Ticket = z.infer<typeof Ticket>;

const JobBase = z.object({
  ticket: Ticket,
  lane: z.string(),
  conditions: Conditions,
  bots: z.array(
    Entrant.pick({ name: true, hash: true, parameters: true, pace: true, seats: true }),
  ),
  exposed: z.boolean().describe('It is a judging, or the coordinator listens beyond loopback'),
  alone: z.literal(true).optional().describe('Its worker plays nothing else meanwhile'),
  slots: z
    .int()
    .min(1)
    .optional()
    .describe("What a member's job takes of its worker, also to build"),
  limitMs: z.int().optional().describe('When a batch that is meant to be long is cut short'),
});

/** One match for each seed, with the bots seated in their order. */
const Runs = z.array(z.object({ options: OptionValues, seeds: z.array(Seed) }));

/** The sets of options under which a judging's opponents must be able to play. */
export const Trial = z.object({
  seats: z.int(),
  sets: z.array(z.object({ label: z.string(), options: OptionValues })),
});
export type Trial = z.infer<typeof Trial>;

/** A control is a stored sample. It is played first, to show that the worker is sound, and not reported. */
export const Job = z.discriminatedUnion('kind', [
  JobBase.extend({
    kind: z.literal('check'),
    separately: z.boolean().optional().describe('Report on each bot, and let none stop the rest'),
    trial: Trial.optional(),
  }),
  JobBase.extend({
    kind: z.literal('batch'),
    seed: z.union([Seed, SeedSecret]),
    firstSample: z.int(),
    samples: z.int(),
    rotation: z.int().optional().describe('The only one played, as a bot keeps to one seat'),
    pairingMatches: z.int().optional().describe("Cuts the pairing's last sample short"),
    control: z.object({ firstSample: z.int() }).optional(),
  }),
  JobBase.extend({
    kind: z.literal('listed'),
    runs: Runs,
    control: z.object({ runs: Runs }).optional(),
  }),
]);
export type Job = z.infer<typeof Job>;
export type CheckJob = Extract<Job, { kind: 'check' }>;
export type BatchJob = Extract<Job, { kind: 'batch' }>;

export const MatchResult = z.object({
  seed: Seed,
  turns: z.int(),
  actionHash: z.hex(),
  /** Of the start position and the chance draws. */
  chanceHash: z.hex(),
  seats: z.array(SeatResult),
  /** The game's own. */
  attributes: Attributes.optional(),
});
export type MatchResult = z.infer<typeof MatchResult>;

/** What came of building a bot. */
export const BotCheck = z.object({ problem: z.string().nullable(), buildOutput: z.string() });
export type BotCheck = z.infer<typeof BotCheck>;

/** How far a worker is with a job: waiting to be alone, or playing the job, its control, or the job after that. */
export const Claim = z.object({
  worker: Text,
  stage: z.enum(['waiting', 'play', 'control', 'proven']),
  steps: z.int().describe('Rises for as long as moves are made'),
});
export type Claim = z.infer<typeof Claim>;

const ReportBase = z.object({ ticket: Ticket, worker: Text });

export const Report = z.discriminatedUnion('kind', [
  ReportBase.extend({
    kind: z.literal('checked'),
    /** Ends the evaluation. */
    problem: z.string().nullable(),
    /** The problem is that of a user's game or its referee, and of no bot. */
    gameFailed: z.literal(true).optional(),
    /** The place among the job's bots of the one that the problem is about. */
    culprit: z.int().optional(),
    /** By bot. Unless the job asked for each separately, they end with the first that has a problem. */
    checks: z.array(BotCheck),
  }),
  ReportBase.extend({
    kind: z.literal('played'),
    /** Whole samples from the start of the batch, in schedule order; perhaps not all of them. */
    results: z.array(MatchResult).min(1),
    /** A replay file, in base64. */
    replays: z.string(),
    /** A process played in no sandbox, or in one that cannot hold every limit. */
    unconfined: z.literal(true).optional(),
    playMs: z.number(),
    endedAt: z.number().optional(),
  }),
  /** From the scheduler, in place of a job: another evaluation has the start of the batch. */
  ReportBase.extend({ kind: z.literal('reusable') }),
  ReportBase.extend({
    kind: z.literal('failed'),
    error: z.string(),
    code: z.enum(FAILURE_CODES).optional(),
    stage: Claim.shape.stage,
  }),
]);
export type Report = z.infer<typeof Report>;

/** Broadcast to every service. Each is only a hint to look at SQL sooner, and may be lost. */
export const Signal = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('erased') }),
  z.object({ kind: z.literal('cancelled'), evaluation: z.string() }),
  z.object({ kind: z.literal('withdrawn'), tickets: z.array(Ticket) }),
  z.object({ kind: z.literal('taken-over'), ticket: Ticket }),
  z.object({ kind: z.literal('dismissed'), worker: z.string() }),
  /** Its shape must never change, since it is for workers of every other format. */
  z.object({ kind: z.literal('job-format'), wanted: z.int() }),
]);
export type Signal = z.infer<typeof Signal>;
