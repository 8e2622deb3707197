export { FileBudget, readBotFiles, writeBotFiles } from './files.ts';
export { withoutExtension } from './manifest.ts';
export { aboutBot, nameOfBot, packBot, packBuiltin, unpackBot, type PackedBot } from './package.ts';
export { parseSettings, settingsIn } from './settings.ts';
