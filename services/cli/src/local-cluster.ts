import { EVERY_CAPABILITY } from '@ludus/contracts';
import { Kinds, ResultKeeper } from '@ludus/evaluations';
import { MatchWorker } from '@ludus/jobs';
import type { Arena } from '@ludus/runners';
import { Scheduler } from '@ludus/scheduling';
import { setFlagsFromString } from 'node:v8';
import type { LocalParts } from '../../../libs/ludus/src/workspace.ts';

/** The work of all three services for one evaluation, without NestJS. Returns a function that stops it. */
export function startLocalCluster(
  { store, queue, logger, replayBudgetBytes }: LocalParts,
  arena: Arena,
  { evaluation, slots, onChange }: { evaluation: string; slots: number; onChange?: () => void },
): () => Promise<void> {
  // Over a long run V8 would grow its young generation by some 60 MB, for garbage that needs none of it.
  setFlagsFromString('--semi-space-growth-factor=1');
  // No other worker will come, so it takes every job: one that it cannot run fails, and says why.
  const worker = new MatchWorker(arena, queue, { slots, logger, capabilities: EVERY_CAPABILITY });
  const consumer = queue.consumeJobs(worker.lane, slots, (job) => worker.handle(job));
  const keeper = new ResultKeeper(store, queue, { logger, replayBudgetBytes, onRefit: onChange });
  const scheduler = new Scheduler(store, queue, new Kinds(), {
    logger,
    exposed: false,
    drives: (id) => id === evaluation,
  });
  return async () => {
    await scheduler.stop();
    const closing = consumer.close();
    await worker.stop();
    await closing;
    await keeper.stop();
  };
}
