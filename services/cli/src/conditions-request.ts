import type { ConditionsRequest } from '@ludus/contracts';
import type { ConditionFlags } from './flags.ts';

export function conditionsRequest(game: string, flags: ConditionFlags): ConditionsRequest {
  const { set = [], onIllegal, moveMs, memoryMb, clockScale, logKb, replyKb } = flags;
  const { firstMoveMs, threads, scratchMb } = flags;
  return {
    game,
    options: Object.fromEntries(set),
    onIllegal,
    moveMs,
    memoryMb,
    clockScale,
    logKb,
    replyKb,
    firstMoveMs,
    threads,
    scratchMb,
  };
}
