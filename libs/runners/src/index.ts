export { Arena, gameFor } from './arena.ts';
export { FileBudget, readBotFiles, writeBotFiles } from './bots/files.ts';
export { withoutExtension } from './bots/manifest.ts';
export {
  aboutBot,
  nameOfBot,
  packBot,
  packBuiltin,
  unpackBot,
  type PackedBot,
} from './bots/package.ts';
export { parseSettings, settingsIn } from './bots/settings.ts';
export { admitIsolates, isolatedVmVersion } from './isolate/support.ts';
export { makeReplayFile, parseReplayFile } from './replay-file.ts';
