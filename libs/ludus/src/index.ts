export { Tokens } from './accounts/tokens.ts';
export { createStoredApi } from './stored-api.ts';
export type { BotTrial } from './bots/bots.ts';
export type { Advice } from './bots/consultant.ts';
export type {
  ComparisonReport,
  JudgingReport,
  EvaluationReport,
  TuningReport,
} from './evaluations/documents.ts';
export { isStrangersGame } from './games/games.ts';
export { describeGaps, keptLogs } from './matches/repeat.ts';
export type { PastMatch } from './matches/replays.ts';
export {
  describeAction,
  drawAfter,
  matchLines,
  seatLetter,
  type ShownMatch,
} from './matches/transcript.ts';
export { isSameMatch, type Verification } from './matches/verify.ts';
export { openLudus, type Ludus } from './open.ts';
export type { Conclusion } from './playing/follow.ts';
export type { Settings } from './settings.ts';
export type { Workspace } from './ludus.ts';
