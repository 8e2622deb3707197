import type { WorkerOptions } from 'bullmq';

export const SHARED_PREFIX = 'ludus';
export const REPORT_QUEUE = 'results';

/** A queue for each kind of runner, so that a worker takes only what it can run. */
export const jobQueueName = (runner: string) => `matches-${runner}`;

/** Consumers block on Redis, and BullMQ requires that they wait out a lost connection. */
export function consumerConnection(url: string) {
  return { url, maxRetriesPerRequest: null };
}

/**
 * A dead worker's job is noticed within about the lock's duration and two checks. It then fails and
 * is removed, not retried by BullMQ, so that every attempt is one that its lease has counted.
 */
export const JOB_CONSUMER_OPTIONS = {
  lockDuration: 8000,
  stalledInterval: 2000,
  maxStalledCount: 0,
} satisfies Partial<WorkerOptions>;
