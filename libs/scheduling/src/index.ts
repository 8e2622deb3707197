export { MAX_BATCH_SAMPLES, batchSize, slotsTaken } from './batching.ts';
export { pruneReplays } from './pruning.ts';
export {
  historyOf,
  isSuspect,
  lookedAt,
  recalled,
  withHistory,
  type Attempted,
  type History,
} from './recovery/history.ts';
export {
  HEAD_START_MS,
  divide,
  fadedLead,
  leadsAfter,
  type Contender,
} from './sharing/division.ts';
