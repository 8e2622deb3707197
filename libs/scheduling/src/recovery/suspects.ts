// Bots differ far more than workers do, so a worker is compared with the others pairing by pairing,
// and the differences are summed as in the Cochran-Mantel-Haenszel test.

import type { WorkerInfo, WorkerRecord } from '@ludus/contracts';
import type { Store, WorkerCount } from '@ludus/store';

const WINDOW_MS = 24 * 3_600_000;
const MAX_COUNTS = 20_000;
const MAX_RECORDS = 1000;
/** Far out, since it is asked of every worker at every scrape. */
const LEAST_Z = 5;
/** The matches of a sample share a seed, and often their faults. */
const VARIANCE_FACTOR = 2;
/** Over millions of matches, a slightly slower machine would stand out too. */
const LEAST_RATIO = 1.5;
const LEAST_EXCESS = 10;

const noSums = () => ({
  matches: 0,
  faults: 0,
  lastAt: 0,
  // Of the pairings that others have played too.
  compared: 0,
  expected: 0,
  excess: 0,
  variance: 0,
});

function sumsOf(counts: readonly WorkerCount[]) {
  const keyOf = ({ evaluation, pairing }: WorkerCount) => `${evaluation} ${pairing}`;
  const totals = new Map<string, [matches: number, faults: number]>();
  for (const count of counts) {
    const [matches, faults] = totals.get(keyOf(count)) ?? [0, 0];
    totals.set(keyOf(count), [matches + count.matches, faults + count.faults]);
  }
  const byWorker = new Map<string, ReturnType<typeof noSums>>();
  for (const count of counts) {
    const { worker, matches, faults, lastAt } = count;
    const sums = byWorker.get(worker) ?? noSums();
    byWorker.set(worker, sums);
    sums.matches += matches;
    sums.faults += faults;
    sums.lastAt = Math.max(sums.lastAt, lastAt);
    const [all, allFaults] = totals.get(keyOf(count)) ?? [0, 0];
    if (all === matches) continue;
    const rate = allFaults / all;
    sums.compared += faults;
    sums.expected += (matches * (allFaults - faults)) / (all - matches);
    sums.excess += faults - matches * rate;
    sums.variance += (matches * (all - matches) * rate * (1 - rate)) / (all - 1);
  }
  return byWorker;
}

export function recordsOf(
  counts: readonly WorkerCount[],
  present: readonly Pick<WorkerInfo, 'name'>[],
): WorkerRecord[] {
  const byWorker = sumsOf(counts);
  const names = new Set(present.map(({ name }) => name));
  const records = [...new Set([...names, ...byWorker.keys()])].map((name) => {
    const { matches, faults, lastAt, compared, expected, excess, variance } =
      byWorker.get(name) ?? noSums();
    return {
      name,
      present: names.has(name),
      matches,
      faults,
      // Where nobody else has played, its own faults are all that there is to go by.
      expectedFaults: Math.round(10 * (expected + faults - compared)) / 10,
      suspect:
        compared >= Math.max(expected + LEAST_EXCESS, expected * LEAST_RATIO) &&
        excess >= LEAST_Z * Math.sqrt(VARIANCE_FACTOR * variance),
      lastResultAt: lastAt > 0 ? new Date(lastAt).toISOString() : null,
    };
  });
  const rank = (record: WorkerRecord) => 2 * Number(record.suspect) + Number(record.present);
  return records.sort((one, other) => rank(other) - rank(one)).slice(0, MAX_RECORDS);
}

/** Suspects first, then those that are present, then the rest by their last result. */
export async function readWorkerRecords(
  store: Store,
  present: readonly WorkerInfo[] = [],
): Promise<WorkerRecord[]> {
  return recordsOf(await store.workers.counts(Date.now() - WINDOW_MS, MAX_COUNTS), present);
}
