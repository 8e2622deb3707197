import type { Replay } from '@ludus/match';
import { makeReplayFile, splitReplayFile } from '@ludus/match/node';
import type { BatchRecord, Store } from '@ludus/store';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** No batch takes a step while an older one has yet to. What has a fault goes last. */
const STEPS = [
  { drops: 'logs', faults: false },
  { drops: 'file', faults: false },
  { drops: 'logs', faults: true },
  { drops: 'file', faults: true },
] as const;
/** Someone is likely to be reading these. In a full store they would always be the only logs left. */
const RECENT_MS = 3_600_000;
const PAGE = 20;
const ROUND_MS = 1000;
const NO_FILE = new Uint8Array();

function withoutLogs(line: string, faults: boolean): string {
  if (line.endsWith('"logs":[]}')) return line;
  const replay = JSON.parse(line) as Replay;
  const keeps = !faults && replay.faults.some(({ excused }) => !excused);
  if (keeps || replay.logs.length === 0) return line;
  return JSON.stringify({ ...replay, logsDropped: true, logs: [] });
}

/** Nothing if it has no logs to drop. */
async function stripLogs(store: Store, batch: BatchRecord, faults: boolean) {
  const key = { pairing: batch.pairing, sample: batch.firstSample, rotation: 0 };
  const stored = await store.results.findReplayFile(batch.evaluation, key);
  if (!stored) return undefined;
  let lines: string[], stripped: string[];
  try {
    lines = await splitReplayFile(stored.file);
    stripped = lines.map((line) => withoutLogs(line, faults));
  } catch {
    // A damaged file must not hold up the rest. A later step removes it.
    return undefined;
  }
  return stripped.some((line, index) => line !== lines[index])
    ? makeReplayFile(stripped)
    : undefined;
}

/** Takes a batch through its next step, and returns the bytes that this frees. */
async function pruneBatch(store: Store, id: string, batch: BatchRecord): Promise<number> {
  const step = STEPS[batch.pruned];
  if (!step) return 0;
  const removed = step.drops === 'file' && (step.faults || batch.faults === 0);
  let file: Uint8Array | undefined = removed ? NO_FILE : undefined;
  if (step.drops === 'logs') file = await stripLogs(store, batch, step.faults);
  const freed = await store.withEvaluation(id, async (store) => {
    const now = await store.batches.find(batch);
    // Another results service has got there first, or it was voided and played again.
    if (now?.pruned !== batch.pruned || now.storedAt !== batch.storedAt) return 0;
    // A deleted bot's words have been erased from it, and this file still has them.
    if (now.bytes !== batch.bytes) return 0;
    await store.batches.prune(now, removed ? STEPS.length : batch.pruned + 1, file);
    return now.bytes - (file?.length ?? now.bytes);
  });
  return freed ?? 0;
}

/** Those of the owner who holds most, so that nobody's replays push out another's. */
async function nextToPrune(store: Store, now: number) {
  const passes = [
    ...[0, 1].map((step) => ({ step, before: now - RECENT_MS })),
    ...STEPS.map((_, step) => ({ step, before: now + 1 })),
  ];
  for (const owner of await store.batches.ownersByBytes()) {
    for (const { step, before } of passes) {
      const page = await store.batches.oldest(owner, step, before, PAGE);
      if (page.length > 0) return page;
    }
  }
  return [];
}

/**
 * Works for up to a second to bring the replays within the budget, and says if there is more to do.
 * Build output is no batch, and so is neither counted nor touched.
 */
export async function pruneReplays(
  store: Store,
  budgetBytes: number,
  onFreed?: (bytes: number) => void,
): Promise<{ more: boolean }> {
  const [now, stopAt] = [Date.now(), performance.now() + ROUND_MS];
  for (;;) {
    let excess = (await store.batches.replayBytes()) - budgetBytes;
    const page = excess > 0 ? await nextToPrune(store, now) : [];
    if (page.length === 0) return { more: false };
    for (const { evaluationId, ...batch } of page) {
      if (performance.now() > stopAt) return { more: true };
      const freed = await pruneBatch(store, evaluationId, batch);
      if (freed > 0) onFreed?.(freed);
      if ((excess -= freed) <= 0) break;
      // SQLite answers without yielding, and a server has other things to do.
      await nextTurn();
    }
  }
}
