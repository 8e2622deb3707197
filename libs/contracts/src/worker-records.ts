import * as z from 'zod';
import { STATUSES } from './evaluations.ts';
import { Text } from './paging.ts';

/** What a worker has played in the last day, beside the others on the same pairings. */
export const WorkerRecord = z.object({
  name: z.string(),
  present: z.boolean(),
  matches: z.int(),
  faults: z.int().describe('Matches with a fault'),
  expectedFaults: z.number().describe('At the rates of the other workers on the same pairings'),
  suspect: z.boolean(),
  lastResultAt: z.iso.datetime().nullable(),
});
export type WorkerRecord = z.infer<typeof WorkerRecord>;

export const WorkerRecords = z.object({
  workers: z.array(WorkerRecord).describe('Suspects first'),
});
export type WorkerRecords = z.infer<typeof WorkerRecords>;

const Moment = z.iso.datetime({ offset: true });

export const VoidRequest = z.strictObject({
  evaluation: Text.optional().describe('Only what it played for this one, and the copies of that'),
  since: Moment.optional(),
  until: Moment.optional().describe('Without it, the worker is also dismissed'),
});
export type VoidRequest = z.infer<typeof VoidRequest>;

export const Voiding = z.object({
  id: z.string(),
  worker: z.string(),
  dismissed: z.boolean().describe('It takes no more jobs until it is restarted'),
  matches: z.int(),
  evaluations: z.array(
    z.object({
      id: z.string(),
      matches: z.int().describe("In a tuning, also later generations' matches"),
      status: z.enum(STATUSES),
    }),
  ),
  kept: z
    .array(z.object({ id: z.string(), matches: z.int() }))
    .describe('By evaluation: its results that stay, as playing them again needs a deleted bot'),
});
export type Voiding = z.infer<typeof Voiding>;

export interface WorkerApi {
  list(): Promise<WorkerRecords>;
  /** Takes a worker's results out of every figure, and puts their matches back in the schedule. */
  void(name: string, request: VoidRequest): Promise<Voiding>;
}
