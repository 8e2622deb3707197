import { deletedIn, type Summary } from '@ludus/contracts';
import type { Store, StoredEvaluation } from '@ludus/store';
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Opened } from './kinds/kind.ts';

/** Of every match's seed, actions and ranks, in schedule order. */
async function digestOf(store: Store, evaluation: Opened): Promise<string> {
  const endSample = evaluation.kind.endSample(evaluation);
  const digest = createHash('sha256');
  for await (const results of store.results.scan(evaluation.number, endSample)) {
    const lines = results.map(
      ({ seed, actionHash, seats }) =>
        `${seed} ${actionHash} ${seats.map(({ rank }) => rank).join()}\n`,
    );
    digest.update(lines.join(''));
    // SQLite answers without yielding, and a server has other things to do.
    await nextTurn();
  }
  return digest.digest('hex');
}

const isComplete = ({ kind: { schedule }, played, planned }: Opened) =>
  played === planned && schedule !== 'endless' && schedule !== 'none';

const isAtRest = (evaluation: Opened) => isComplete(evaluation) || evaluation.status !== 'running';

const setAsideIn = ({ setAside }: StoredEvaluation) => setAside.length > 0 && { setAside };

/** It has stopped, and its stored summary is from before that. */
export function lacksLastWord({
  kind,
  status,
  stale,
  summary,
}: Opened & { stale: boolean; summary: Summary }): boolean {
  return (
    status !== 'running' && (stale || (summary.digest === null && kind.schedule !== 'endless'))
  );
}

/** Refits the ratings, and writes nothing. */
export async function makeSummary(
  store: Store,
  evaluation: Opened,
  knownDigest: string | null = null,
): Promise<Summary> {
  const { kind } = evaluation;
  const figures = await kind.summarize(store, evaluation);
  const hasDigest = isAtRest(evaluation) && kind.schedule !== 'endless';
  const digest = hasDigest ? (knownDigest ?? (await digestOf(store, evaluation))) : null;
  return { ...figures, digest, ...setAsideIn(evaluation) };
}

/**
 * Saves a new summary, and finishes an evaluation whose last result is in. The slow part runs outside
 * any transaction, so the summary stays marked as stale if the evaluation has moved on meanwhile.
 */
export async function refreshSummary(
  store: Store,
  seen: Opened,
  knownDigest: string | null = null,
): Promise<void> {
  const summary = await makeSummary(store, { ...seen, setAside: [] }, knownDigest);
  await store.withEvaluation(seen.id, async (store, now) => {
    // What has been voided or erased since must not come back.
    if (now.voided !== seen.voided || deletedIn(now.spec).length !== deletedIn(seen.spec).length)
      return;
    const current =
      now.played === seen.played && now.planned === seen.planned && now.status === seen.status;
    // A slow refit must not overwrite the last word of a quicker one.
    if (!current && (isAtRest(seen) || now.status !== 'running')) return;
    if (current && isComplete(seen))
      await store.evaluations.update(now.number, { status: 'finished', error: null });
    await seen.kind.onSummary(store, { ...seen, ...now }, summary, seen.played);
    await store.evaluations.saveSummary(now.number, { ...summary, ...setAsideIn(now) }, !current);
  });
}
