export { describeActivity } from './activity.ts';
export { Bots } from './bots/bots.ts';
export { finishDeletions } from './bots/deletion.ts';
export { BotRegistry, requireBuiltin, withBuiltins } from './bots/registry.ts';
export { Evaluations } from './evaluations.ts';
export {
  describeGame,
  describeVersion,
  requireGame,
  resolveConditions,
} from './games/conditions.ts';
export { dialectIn, refuseMisfits, speakerOf } from './games/dialects.ts';
export { GameRegistry } from './games/registry.ts';
export { listRegressions } from './kinds/comparison/regressions.ts';
export { listVerdicts } from './kinds/judging/marks.ts';
export { Ladders } from './kinds/ladder/ladders.ts';
export { readLeaders } from './kinds/ladder/leaders.ts';
export { openTemporaryFile } from './kinds/list/spool.ts';
export { planRoundRobin, seatsAt } from './kinds/tournament/round-robin.ts';
export { loadClosing } from './kinds/tuning/steering.ts';
export { Matches } from './matches.ts';
export { Member } from './members/member.ts';
export { openStore } from './recount.ts';
export { Repeats } from './repeats.ts';
export { ResultKeeper } from './result-keeper.ts';
export { measureBacklog } from './scheduling/backlog.ts';
export { readWorkerRecords } from './scheduling/recovery/suspects.ts';
export { Workers } from './scheduling/recovery/voiding.ts';
export { Scheduler, type Healing } from './scheduling/scheduler.ts';
