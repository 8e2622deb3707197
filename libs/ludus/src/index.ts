export { Tokens } from './accounts/tokens.ts';
export { addBots, eraseBot, exportBot, listBots } from './bots/bots.ts';
export { diffBots, type BotDiff } from './bots/diff.ts';
export { offerBot, type OfferedBot } from './bots/offer.ts';
export { tryBot } from './bots/trials.ts';
export { examine } from './doctor.ts';
export * from './evaluations/documents.ts';
export { checkFeedbackFolder } from './evaluations/feedback.ts';
export { gate, gateDocument } from './evaluations/gate.ts';
export {
  findSubject,
  givenOrLatest,
  readReport,
  readReportPage,
  withBreakdown,
  wrapUp,
} from './evaluations/reports.ts';
export { compare, judge, resume, run, tune, voidWorker } from './evaluations/start.ts';
export { checkGame } from './games/check.ts';
export { exportGame, type ExportedGame } from './games/export.ts';
export { addGame, findGame, listGames, showGame } from './games/games.ts';
export {
  createLadder,
  editLadder,
  joinLadder,
  playFinal,
  playLadder,
  type ContestFields,
} from './ladders.ts';
export { Ludus, type Options } from './ludus.ts';
export { readProcessInput } from './matches/input.ts';
export { pgnWriter } from './matches/pgn.ts';
export {
  describeGaps,
  keptLogs,
  readMatch,
  readReplayPage,
  recoverMatch,
  type PastMatch,
} from './matches/replays.ts';
export { describeDifference, matchLines, type ShownMatch } from './matches/transcript.ts';
export { verifyMatch } from './matches/verify.ts';
export type { Conclusion } from './playing/follow.ts';
export { createStoredApi } from './stored-api.ts';
export { readNames, revokeTokens } from './tokens.ts';
