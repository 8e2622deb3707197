export {
  FileBudget,
  canonicalFiles,
  normalizePath,
  readBotFiles,
  withoutExtension,
  writeBotFiles,
} from './bots/files.ts';
export { makeArchive } from './bots/make-archive.ts';
export { checkBotName, packUpload, rehearseBundling } from './bots/pack-upload.ts';
export { filesOf, piecesOf, type StreamedFile } from './bots/package-reader.ts';
export {
  aboutBot,
  hashPackage,
  packBot,
  packBuiltin,
  unpackBot,
  type BotPackage,
  type PackedBot,
} from './bots/package.ts';
export { compileProgram, requireReturn } from './bots/program.ts';
export { PROGRAM_FILE, joinParts, locateInStack, type Program } from './bots/script.ts';
export { isSettingsFile, parseSettings, settingsIn } from './bots/settings.ts';
export { readSubmissions } from './bots/submissions.ts';
export { textOf } from './bots/text.ts';
export { unwrapBot } from './bots/unwrap.ts';
export { isForeign, isProgram, platformOf } from './languages/binaries.ts';
export { mainOf } from './languages/built.ts';
export { withDataAtTop } from './languages/data-files.ts';
export {
  LANGUAGE_TABLE,
  explainFailure,
  launchOf,
  planBuild,
  withoutColours,
} from './languages/index.ts';
export type { Image, Launch } from './languages/language.ts';
export { shallowest } from './languages/sources.ts';
export { imageSetting } from './languages/table.ts';
export { evaluateGame, type GameCode } from './own-games/evaluate.ts';
export { GameError } from './own-games/game-error.ts';
export { readGame } from './own-games/load.ts';
export {
  admitGame,
  fetchGame,
  knowGame,
  trustGame,
  unpackGame,
  type PackedGame,
} from './own-games/package.ts';
export {
  AllowedHosts,
  ForbiddenHost,
  endpointOf,
  socketOptions,
  type Endpoint,
} from './urls/allowed-hosts.ts';
export { looksLikeUrl, namesOfUrl, packUrl, parseBotUrl, urlIn } from './urls/url-package.ts';
