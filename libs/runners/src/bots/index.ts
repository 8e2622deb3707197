export { FileBudget, readBotFiles, withoutExtension, writeBotFiles } from './files.ts';
export { makeArchive } from './make-archive.ts';
export { aboutBot, nameOfBot, packBot, packBuiltin, unpackBot, type PackedBot } from './package.ts';
export { parseSettings, settingsIn } from './settings.ts';
export { readSubmissions, type Submission } from './submissions.ts';
export { unwrapBot } from './unwrap.ts';
export { textOf } from './text.ts';
