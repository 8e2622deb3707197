export { FileBudget, readBotFiles, withoutExtension, writeBotFiles } from './files.ts';
export { makeArchive } from './make-archive.ts';
export { aboutBot, packBot, packBuiltin, unpackBot, type PackedBot } from './package.ts';
export { checkBotName, packUpload, rehearseBundling } from './pack-upload.ts';
export { filesOf, piecesOf, type StreamedFile } from './package-reader.ts';
export { parseSettings, settingsIn } from './settings.ts';
export { readSubmissions, type Submission } from './submissions.ts';
export { unwrapBot } from './unwrap.ts';
