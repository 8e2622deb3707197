import type { Logger } from '@ludus/contracts';
import { InProcessQueue } from './in-process-queue.ts';
import type { Queue } from './queue.ts';

export {
  JOB_CONSUMER_OPTIONS,
  SHARED_PREFIX,
  consumerConnection,
  jobQueueName,
} from './bull-settings.ts';
export { PeriodicTask } from './periodic-task.ts';
export { PRESENCE_MS, jobId, laneOf, type Consumer, type Queue, type Trace } from './queue.ts';
export { describeRedis, parseRedisUrl } from './redis-url.ts';

/** BullMQ is loaded only when there is a Redis to use. */
export async function openQueue(
  redisUrl: string | undefined,
  logger: Logger,
  privatePrefix?: string,
): Promise<Queue> {
  if (redisUrl === undefined) return new InProcessQueue(logger);
  const { RedisQueue } = await import('./redis-queue.ts');
  return RedisQueue.open(redisUrl, logger, privatePrefix);
}
