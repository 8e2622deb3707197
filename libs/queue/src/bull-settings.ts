import type { WorkerOptions } from 'bullmq';
import { parseRedisUrl } from './redis-url.ts';

export const SHARED_PREFIX = 'ludus';
export const REPORT_QUEUE = 'results';

export const jobQueueName = (lane: string) => `matches-${lane}`;

/** Without these, ioredis stays for ever with a server that has gone silent, or is no longer the primary. */
export const RECONNECTING = {
  // Longer than the 10 s for which BullMQ blocks at most.
  socketTimeout: 15_000,
  reconnectOnError: ({ message }: Error) => /READONLY|UNBLOCKED/.test(message),
  // BullMQ's own would leave workers idle for up to 20 s after an outage.
  retryStrategy: (attempt: number) => Math.min(100 * attempt, 2000),
};

/** Consumers block on Redis, and BullMQ requires that they wait out a lost connection. */
export function consumerConnection(url: string) {
  return { ...parseRedisUrl(url), ...RECONNECTING, maxRetriesPerRequest: null };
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
