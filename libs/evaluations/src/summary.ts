import { findGame } from '@ludus/games';
import { BUILD_ONLY, type Store, type StoredEvaluation } from '@ludus/store';
import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { deletedIn } from './bots/unplayable.ts';
import { summarizeList } from './kinds/list/summary.ts';
import { summarize } from './scoring/standings.ts';
import { steeringOf } from './kinds/index.ts';
import { parseTally } from './scoring/tally.ts';

/** Of every match's seed, actions and ranks, in schedule order. */
async function digestOf(store: Store, evaluation: StoredEvaluation): Promise<string> {
  const endSample = steeringOf(evaluation.spec)?.endSample?.(evaluation);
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

async function summarizeTallies(store: Store, { id, number, spec }: StoredEvaluation) {
  const pairings = await store.pairings.withResults(number);
  const { kind, entrants, conditions, seats } = spec;
  return (kind === 'list' ? summarizeList : summarize)(
    id,
    entrants.map((entrant) => entrant.name),
    pairings.map((pairing) => ({ ...pairing, tally: parseTally(pairing.tally) })),
    { seats, rules: findGame(conditions.game)?.rules, options: conditions.options },
  );
}

/**
 * Refits the ratings, and finishes an evaluation whose last result is in. The slow part runs outside
 * any transaction, so the summary stays marked as stale if the evaluation has moved on meanwhile.
 */
export async function refreshSummary(
  store: Store,
  seen: StoredEvaluation,
  knownDigest: string | null = null,
): Promise<void> {
  const openEnded = steeringOf(seen.spec)?.openEnded;
  const complete = !openEnded && seen.played === seen.planned && seen.requestHash !== BUILD_ONLY;
  const atRest = complete || seen.status !== 'running';
  const standard = () => summarizeTallies(store, seen);
  const summary = await (steeringOf(seen.spec)?.summarize(store, seen, standard) ?? standard());
  const digest = atRest && !openEnded ? (knownDigest ?? (await digestOf(store, seen))) : null;

  await store.withEvaluation(seen.id, async (store, now) => {
    // What has been voided or erased since must not come back.
    if (now.voided !== seen.voided || deletedIn(now).size !== deletedIn(seen).size) return;
    const current =
      now.played === seen.played && now.planned === seen.planned && now.status === seen.status;
    // A slow refit must not overwrite the last word of a quicker one.
    if (!current && (atRest || now.status !== 'running')) return;
    if (current && complete)
      await store.evaluations.update(now.number, { status: 'finished', error: null });
    await openEnded?.keep(store, now, summary, seen.played);
    const setAside = now.setAside.length > 0 && { setAside: now.setAside };
    await store.evaluations.saveSummary(now.number, { ...summary, digest, ...setAside }, !current);
  });
}
