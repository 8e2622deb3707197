export { Arena, gameFor, membersOf } from './arena.ts';
export * from './bots/index.ts';
export { admitIsolates, isolatedVmVersion } from './isolate/support.ts';
export * from './own-games/index.ts';
export { makeReplayFile, parseReplayFile, splitReplayFile } from './replay-file.ts';
export { readSandboxSettings, type SandboxSettings } from './sandbox/settings.ts';
export { Sandboxes, type SandboxReport } from './sandbox/sandboxes.ts';
export { AllowedHosts } from './url/allowed-hosts.ts';
export { looksLikeUrl, namesOfUrl, packUrl, parseBotUrl, urlIn } from './url/url-package.ts';
