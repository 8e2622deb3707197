import * as z from 'zod';
import { EvaluationListing } from './evaluations.ts';

/** Results come in batches, so a single second says little. */
export const RATE_SECONDS = 10;

export const ClusterQuery = z.strictObject({
  activity: z.stringbool().optional().describe('Also what it is doing, which asks the database'),
});
export type ClusterQuery = z.infer<typeof ClusterQuery>;

export const ClusterActivity = z.object({
  waitingJobs: z.int(),
  activeJobs: z.int(),
  reports: z.int().describe('Of batches that are played, and not stored yet'),
  matchesPerSecond: z
    .number()
    .describe(`Played and stored, over the last ${RATE_SECONDS} seconds; reused ones are left out`),
  history: z.array(z.number()).describe('That rate at each second of two minutes, oldest first'),
  running: z.int().describe('Evaluations, including those that wait'),
  evaluations: z
    .array(
      EvaluationListing.extend({
        jobs: z.int().describe('In the queue or with a worker'),
      }),
    )
    .describe('The oldest 100 of them'),
});
export type ClusterActivity = z.infer<typeof ClusterActivity>;
