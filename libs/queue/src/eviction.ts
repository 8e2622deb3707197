import type { Logger } from '@ludus/contracts';

/**
 * Warns of a Redis that drops keys when it is full. `info` is its answer to INFO, since managed
 * servers forbid CONFIG. Evicted jobs are played again, so this costs time and is no reason to refuse.
 */
export function checkEviction(info: string, logger: Logger): void {
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1];
  if (policy === 'noeviction') return;
  logger.warn(
    { policy },
    policy === undefined
      ? 'Redis does not tell its maxmemory-policy; make sure that it is noeviction'
      : `Redis has maxmemory-policy ${policy}, and drops jobs or their locks when it is full; set it to noeviction`,
  );
}
