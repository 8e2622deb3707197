export type { BatchRecord } from './batch-table.ts';
export type { Deletion } from './deletion-table.ts';
export { isDiskFull } from './disk.ts';
export {
  BUILD_ONLY,
  versionOf,
  type BotKey,
  type Entry,
  type UnfinishedEvaluation,
} from './entry-table.ts';
export type { EvaluationChanges, StoredEvaluation } from './evaluation-table.ts';
export type { Lease } from './lease-table.ts';
export type { StoredLine, StoredOptions } from './list-table.ts';
export { toPage } from './page.ts';
export type { NewPairing, PairingSetup, StoredPairing } from './pairing-table.ts';
export { parsePostgresUrl } from './postgres-url.ts';
export type { SeatedResult, StoredResult } from './result-table.ts';
export { Store, describeStore, sqliteFileIn, type StoreLocation } from './store.ts';
export type { StoredVoiding, WorkerCount } from './worker-table.ts';
export type { StoredRepeat } from './repeat-table.ts';
