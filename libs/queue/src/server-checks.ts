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

/** By a line of the answer to INFO. Each of these would take a connection, and fail at the first job. */
const UNFIT: readonly (readonly [RegExp, string])[] = [
  [
    /^cluster_enabled:1/m,
    'it is in cluster mode, where one script cannot reach all the keys of a queue. Use a single primary',
  ],
  [/^(redis|server)_mode:sentinel/m, "it is a Sentinel. Give its primary's address"],
  [/^role:slave/m, "it is a replica. Give its primary's address"],
];

export function requirePrimary(info: string): void {
  const [, problem] = UNFIT.find(([line]) => line.test(info)) ?? [];
  if (problem !== undefined) throw new Error(problem);
}
