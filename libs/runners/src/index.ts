export { Arena, lineupOf, type ReadPackage, type TakeCores } from './arena.ts';
export { Batch } from './batch.ts';
export { slotsThatFit } from './capacity.ts';
export { isolatedVmVersion } from './isolate/support.ts';
export { startOf } from './match-record.ts';
export { BuildCache, type FindErased } from './process/build-cache.ts';
export { readSandboxSettings, type SandboxSettings } from './sandbox/settings.ts';
export { Sandboxes, type SandboxReport } from './sandbox/sandboxes.ts';
export { Sitting, type Player } from './table/player.ts';
