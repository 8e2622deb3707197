// Short matches come back first, and their length may depend on who wins. So the test is fed only the
// unbroken run of samples from the first. Later results are kept, but enter no figure.

import { rotationsIn } from '@ludus/contracts';
import type { Store, StoredPairing } from '@ludus/store';
import { findCopies, tallySamples, toSamples, type Sample } from '../../scheduling/batch-store.ts';
import type { Steered, Steering } from '../../scheduling/kind.ts';
import { Evidence } from './evidence.ts';

/** How many results are in memory at a time. */
const SLICE_MATCHES = 10_000;

async function firstMissingSample(
  store: Store,
  { number, setAside }: Steered<'compare'>,
  pairings: readonly StoredPairing[],
) {
  const leases = await store.leases.all(number);
  return Math.min(
    ...pairings.map(({ nextSample }) => nextSample),
    ...leases.map(({ firstSample }) => firstSample),
    ...setAside.map(({ sample }) => sample),
  );
}

interface Feed {
  readonly evaluation: Steered<'compare'>;
  readonly pairings: readonly StoredPairing[];
  readonly evidence: Evidence;
  stops(): boolean;
}

async function feedSlice(store: Store, feed: Feed, end: number): Promise<void> {
  const { evaluation, pairings, evidence } = feed;
  const first = evidence.next;
  const byPairing: Sample[][] = [];
  for (const pairing of pairings) {
    const { length } = rotationsIn(evaluation.spec, pairing.members);
    byPairing.push(toSamples(await store.results.range(pairing, first, end), length));
  }
  const offsets = Array.from({ length: end - first }, (_, offset) => offset);
  const duels = [];
  for (let index = 0; index < pairings.length; index += 2) {
    const bySeed = offsets.map((offset) =>
      byPairing.slice(index, index + 2).map((samples) => samples[offset] ?? []),
    );
    // A duel's fingerprints are kept under a number that no pairing has.
    const place = { evaluation: evaluation.number, pairing: -1 - index };
    duels.push({
      bySeed,
      copies: await findCopies(
        store,
        place,
        bySeed.map((samples) => samples.flat()),
      ),
    });
  }
  for (const offset of offsets) {
    if (feed.stops()) break;
    evidence.add(
      duels.map(({ bySeed, copies }) => ({
        samples: bySeed[offset] ?? [],
        isCopy: copies[offset] ?? false,
      })),
    );
  }
  for (const [index, pairing] of pairings.entries())
    await tallySamples(
      store,
      evaluation,
      pairing,
      first,
      byPairing[index]?.slice(0, evidence.next - first) ?? [],
    );
}

/** Feeds the samples before `end`, unless it stops sooner. */
async function feedUpTo(store: Store, feed: Feed, end: number): Promise<void> {
  const { evaluation, pairings, evidence } = feed;
  const slice = Math.ceil(SLICE_MATCHES / (pairings.length * evaluation.spec.seats));
  while (evidence.next < end && !feed.stops())
    await feedSlice(store, feed, Math.min(end, evidence.next + slice));
}

/** Feeds all that it can, and says if the test is over. */
export async function feedComparison(
  store: Store,
  evaluation: Steered<'compare'>,
): Promise<'over' | undefined> {
  const { number, spec, state } = evaluation;
  const evidence = new Evidence(spec, state);
  const pairings = await store.pairings.all(number);
  const end = await firstMissingSample(store, evaluation, pairings);
  if (evidence.next === end) return undefined;
  await feedUpTo(store, { evaluation, pairings, evidence, stops: () => evidence.isOver }, end);
  await store.evaluations.update(number, { state: evidence.toText() });
  return evidence.isOver ? 'over' : undefined;
}

/** Counts again the samples that it had read when copies were left out. They are the same ones, so its digest stands. */
export async function recountComparison(
  store: Store,
  evaluation: Steered<'compare'>,
): Promise<'over' | undefined> {
  const { number, spec, state, played, planned } = evaluation;
  const stored = new Evidence(spec, state);
  if (stored.countsCopies) return undefined;
  await store.rewinding.forgetTallies(number);
  const [evidence, pairings] = [new Evidence(spec, null), await store.pairings.all(number)];
  await feedUpTo(store, { evaluation, pairings, evidence, stops: () => false }, stored.next);
  if (played === planned) evidence.replace(stored);
  await store.evaluations.update(number, { state: evidence.toText() });
  return played < planned && evidence.isOver ? 'over' : undefined;
}

export const comparing: Steering<'compare'> = {
  talliesInOrder: true,

  advance: feedComparison,

  summarize: async (_, { spec, state }, standard) => ({
    ...(await standard()),
    comparison: new Evidence(spec, state).describe(),
  }),

  endSample: ({ spec, state }) => new Evidence(spec, state).next,
};
