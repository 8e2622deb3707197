// Takes a bot's name, parameters and words out of what one evaluation stores about itself. Entrants and
// pairings keep their numbers, and nothing is counted or fitted again.

import { ERASED, deletedIn, isDeleted, type SetAside, type Summary } from '@ludus/contracts';
import type { Deletion, Store, StoredEvaluation } from '@ludus/store';
import type { Opened } from '../kinds/kind.ts';
import { parseTally } from '../scoring/tally.ts';
import {
  WORKERS_FAILED,
  anonymousEntrants,
  labelsFor,
  withoutWords,
  type Labels,
} from './anonymous-names.ts';

/** An error may name the bot, or quote its compiler. Another bot's refusal stands. */
function anonymousError(
  { spec, status, error, culprit }: StoredEvaluation,
  labels: Labels,
): string | null {
  if (error === null) return null;
  if (status !== 'rejected') return WORKERS_FAILED;
  const refused = culprit === null ? undefined : spec.entrants[culprit];
  // With no culprit on record, it may be about this bot as well as any.
  if (!refused) return `a bot or the game cannot play: ${ERASED}`;
  const label = labels.get(refused.name);
  return label === undefined ? error : `bot "${label}": ${ERASED}`;
}

function anonymousSetAside(entries: readonly SetAside[], labels: Labels): SetAside[] {
  return entries.map((entry) =>
    entry.bots.some((bot) => labels.has(bot))
      ? { ...entry, bots: entry.bots.map((bot) => labels.get(bot) ?? bot), reason: WORKERS_FAILED }
      : entry,
  );
}

/** A summary names a bot only under these two keys, at whatever depth. */
function anonymousSummary(summary: Summary, labels: Labels): Summary {
  const renamed = JSON.parse(JSON.stringify(summary), (key, value: unknown) =>
    (key === 'bot' || key === 'opponent') && typeof value === 'string'
      ? (labels.get(value) ?? value)
      : value,
  ) as Summary;
  const { setAside } = summary;
  return { ...renamed, ...(setAside && { setAside: anonymousSetAside(setAside, labels) }) };
}

/** Within a transaction on the evaluation. */
export async function renameBot(
  store: Store,
  evaluation: Opened,
  deletion: Deletion,
): Promise<void> {
  const { id, number, kind, spec, setAside } = evaluation;
  const labels = labelsFor(spec, deletion, kind.labelsIn(spec));
  const stored = await store.evaluations.findWithSummary(id);
  if (!stored || labels.size === 0) return;
  const changes = await kind.anonymize(store, evaluation, { deletion, labels });
  await store.evaluations.update(number, {
    ...changes,
    spec: { ...changes.spec, entrants: anonymousEntrants(spec, deletion, labels) },
    error: anonymousError(evaluation, labels),
    setAside: anonymousSetAside(setAside, labels),
  });
  await store.evaluations.saveSummary(
    number,
    anonymousSummary(stored.summary, labels),
    stored.stale,
  );
}

async function eraseFromPairings(store: Store, number: number, deleted: readonly number[]) {
  for (const pairing of await store.pairings.ofEntrants(number, deleted)) {
    const isGone = pairing.members.map((entrant) => deleted.includes(entrant));
    const tally = parseTally(pairing.tally);
    for (const { firstFault, firstByKind = {} } of tally.members.filter((_, at) => isGone[at])) {
      for (const first of [firstFault, ...Object.values(firstByKind)])
        if (first) first.fault = withoutWords(first.fault);
    }
    const parameters = pairing.setup.parameters?.map((values, at) => (isGone[at] ? {} : values));
    await store.erasure.savePairing({
      ...pairing,
      setup: { ...pairing.setup, ...(parameters && { parameters }) },
      tally: pairing.tally && JSON.stringify(tally),
    });
  }
}

/**
 * Within a transaction on the evaluation. Takes its deleted bots' faults and values out of all that was summed
 * from their matches.
 */
export async function eraseFromSums(store: Store, opened: Opened): Promise<void> {
  const row = await store.evaluations.findWithSummary(opened.id);
  if (!row) return;
  const { number, spec, summary, stale } = row;
  await eraseFromPairings(store, number, deletedIn(spec));
  const labels = new Set(spec.entrants.filter(isDeleted).map(({ name }) => name));
  for (const standing of summary.standings.filter(({ bot }) => labels.has(bot)))
    standing.firstFault &&= withoutWords(standing.firstFault);
  const erased = await opened.kind.eraseFigures(store, { ...opened, ...row });
  await store.evaluations.saveSummary(number, { ...summary, ...erased }, stale);
}
