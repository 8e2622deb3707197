export type { BatchRecord } from './batch-table.ts';
export type { Sources } from './attribute-key-table.ts';
export type { ColumnSnapshot, SegmentPart } from './column-table.ts';
export type { Deletion } from './deletion-table.ts';
export { isDiskFull } from './disk.ts';
export { versionOf, type BotKey, type Entry, type UnfinishedEvaluation } from './entry-table.ts';
export { noEvaluation, type EvaluationChanges, type StoredEvaluation } from './evaluation-table.ts';
export {
  newBatchLease,
  type BatchLease,
  type BatchRange,
  type CheckLease,
  type CheckRange,
  type Lease,
} from './lease-table.ts';
export type { StoredLine, StoredOptions } from './list-table.ts';
export { toPage } from './page.ts';
export type { NewPairing, QuickPairings, StoredPairing } from './pairing-table.ts';
export { parsePostgresUrl } from './postgres-url.ts';
export type { SeatedResult, StoredResult } from './result-table.ts';
export type { MatchSet } from './result-search.ts';
export {
  GAME,
  parseOutcome,
  samplesIn,
  type AttributeColumn,
  type Figure,
  type Run,
} from './segments.ts';
export { Store, describeStore, sqliteFileIn, type StoreLocation } from './store.ts';
export type { EntrantTag, PairingGroup } from './work-left.ts';
export { covers, type StoredVoiding, type WorkerCount } from './worker-table.ts';
export type { StoredRepeat } from './repeat-table.ts';
