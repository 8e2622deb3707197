// Apart from the schemas, so that an isolate host starts without loading Zod.

import type { Limits } from './conditions.ts';

export function processLimits({ moveMs, firstMoveMs, threads, scratchMb }: Partial<Limits>) {
  return {
    firstMoveMs: firstMoveMs ?? Math.max(moveMs ?? 0, 5000),
    threads: threads ?? 64,
    scratchMb: scratchMb ?? 64,
  };
}
