export {
  FileBudget,
  canonicalFiles,
  normalizePath,
  readBotFiles,
  textOf,
  withoutExtension,
  writeBotFiles,
  type BotPackage,
} from './bots/files.ts';
export { admitManifest, checkBotName, packUpload, rehearseBundling } from './bots/pack-upload.ts';
export { filesOf, makeArchive, piecesOf, type StreamedFile } from './bots/package-reader.ts';
export {
  aboutBot,
  hashPackage,
  packBot,
  packBuiltin,
  unpackBot,
  type PackedBot,
} from './bots/package.ts';
export { compileProgram, requireReturn } from './bots/program.ts';
export type { Program } from './bots/script.ts';
export { isSettingsFile, parseSettings, splitPace, settingsIn } from './bots/settings.ts';
export {
  packSubmission,
  readSentSubmissions,
  readSubmissions,
  type SentFile,
} from './bots/submissions.ts';
export { unwrapBot } from './bots/unwrap.ts';
export { isForeign, isProgram, platformOf } from './languages/binaries.ts';
export {
  explainFailure,
  launchOf,
  planBuild,
  withDataAtTop,
  withoutColours,
} from './languages/index.ts';
export { mainOf, type Image, type Launch } from './languages/recipe.ts';
export { quote } from './languages/shell.ts';
export { makesFlaskApp, shallowest } from './languages/sources.ts';
export { LANGUAGE_TABLE, imageSetting } from './languages/table.ts';
export {
  CASE_LIMITS,
  packCases,
  readCases,
  findCaseAmong,
  unpackCases,
  type Case,
  type PackedCases,
} from './own-games/cases.ts';
export { GameError, UnfitOpening, evaluateGame, type GameCode } from './own-games/evaluate.ts';
export { isCodinGameProject } from './own-games/codingame.ts';
export { filesOfGame } from './own-games/export.ts';
export {
  PACKED_GAME_FILE,
  admitGame,
  admitParts,
  makeUpload,
  sealRefereeGame,
  unpackGame,
  type PackedGame,
  type WholeGame,
} from './own-games/package.ts';
export { fillPlaceholders, isBatch, takesCase } from './own-games/placeholders.ts';
export { isGameFile, readGame } from './own-games/read.ts';
export { COMMAND_ENVIRONMENT, launchReferee } from './own-games/referee-launch.ts';
export { killGroup, killWithGroup } from './process-group.ts';
export {
  AllowedHosts,
  ForbiddenHost,
  endpointOf,
  socketOptions,
  type Endpoint,
} from './urls/allowed-hosts.ts';
export { looksLikeUrl, namesOfUrl, packUrl, parseBotUrl, urlIn } from './urls/url-package.ts';
export { BOOK_LIMITS, BookPacker, BookShelf, admitBook, type PackedBook } from './books.ts';
export { readsWallClock } from './languages/wall-clock.ts';
