// A generation's pairings are added when the last result of the one before is in. All that is kept
// between generations is the state, so neither a step nor the summary costs more as the run goes on.

import { deletedIn, type ParameterValues, type TuneRequest, type TuneSpec } from '@ludus/contracts';
import { reschedule, strike } from '@ludus/scheduling';
import type { Store, StoredResult } from '@ludus/store';
import { anonymousEntrants, isVersionOf, labelsFor } from '../../bots/anonymous-names.ts';
import { comparison } from '../comparison/index.ts';
import { planComparisonOf } from '../comparison/plan.ts';
import { FIXED_SCHEDULE } from '../fixed-schedule.ts';
import type { Kind, Opened } from '../kind.ts';
import { addPairings, storePlan } from '../plans.ts';
import { seedsOfCandidate } from '../seeds.ts';
import { planTuning } from './plan.ts';
import { Search } from './search.ts';

/** A bot that was deleted during the tuning is kept for this comparison too. */
function startComparison(
  store: Store,
  evaluation: Opened<TuneSpec>,
  parameters: ParameterValues,
): Promise<string | undefined> {
  const { id, scoring, cancelAt, requestHash, owner } = evaluation;
  const { closing } = evaluation.spec;
  const entrants = closing.entrants.map((bot, index) => (index ? bot : { ...bot, parameters }));
  const [tuned] = entrants;
  const seeds = closing.seedRule === 'standard' && tuned && seedsOfCandidate(tuned);
  const spec = { ...closing, ...seeds, entrants, tuning: id };
  const plan = planComparisonOf(spec, scoring, closing.maxMatches, Infinity);
  return storePlan(
    store,
    comparison,
    { ...plan, spec },
    { cancelAt, requestHash, owner, idempotencyKey: null },
  );
}

/** A pairing of unknown pace would begin with a batch of one sample. */
async function addGeneration(
  store: Store,
  evaluation: Opened<TuneSpec>,
  search: Search,
): Promise<void> {
  const pairings = search.pairings();
  const last = await store.pairings.find(
    evaluation.number,
    search.generations * pairings.length - 1,
  );
  await addPairings(
    store,
    evaluation,
    pairings.map((pairing) => ({ ...pairing, sampleMs: last?.sampleMs })),
  );
}

async function endGeneration(
  store: Store,
  { id, number }: Opened<TuneSpec>,
  search: Search,
): Promise<void> {
  const results = new Map<number, StoredResult[]>();
  for (const { pairing, samples } of search.pairings())
    results.set(pairing, await store.results.range({ evaluation: number, pairing }, 0, samples));
  search.advance(id, results);
}

/** A search for better values of a bot's parameters, which ends by comparing them with the old ones. */
export const tuning: Kind<TuneSpec, TuneRequest> = {
  ...FIXED_SCHEDULE,
  noun: 'tuning',
  schedule: 'sequential',
  sharesSeeds: true,
  plan: planTuning,
  footprintOf: ({ closing }) => ({ spreadsSeats: false, laterMatches: closing.maxMatches }),
  successorOf: (evaluation) => new Search(evaluation).describe().comparison ?? undefined,

  /** One worker plays the whole of a short pairing, so those of the same bots are counted together. */
  countedUnder: ({ entrants }, pairing) => pairing % Math.max(1, 2 * (entrants.length - 2)),

  async onStored(store, evaluation) {
    const { number, spec, played, planned } = evaluation;
    const search = new Search(evaluation);
    if (played < (search.generations + 1) * (planned / spec.generations)) return undefined;
    await endGeneration(store, evaluation, search);
    if (search.generations < spec.generations) await addGeneration(store, evaluation, search);
    else search.close((await startComparison(store, evaluation, search.describe().values)) ?? null);
    await store.evaluations.update(number, { state: search.toText() });
    return undefined;
  },

  /** Later generations tried values that the voided results had led to, so they go too. */
  async rewind(store, evaluation, voiding, batches) {
    const { number, status, played, setAside } = evaluation;
    // A stored tuning may have lost an opponent to a deletion, and then its search cannot be followed again.
    if (status === 'finished' && tuning.successorOf(evaluation) === undefined) {
      await store.evaluations.update(number, { planned: played });
      return undefined;
    }
    const search = new Search({ ...evaluation, state: null });
    const size = search.pairings().length;
    while ((search.generations + 1) * size <= (batches[0]?.pairing ?? 0))
      await endGeneration(store, evaluation, search);
    const end = (search.generations + 1) * size;
    await strike(store, evaluation, voiding, await store.batches.ofPairings(number, end));
    await store.rewinding.dropPairings(number, end);
    await reschedule(store, evaluation, batches);
    await store.evaluations.update(number, {
      state: search.toText(),
      setAside: setAside.filter(({ pairing }) => pairing < end),
    });
    return undefined;
  },

  summarize: (_, evaluation) =>
    Promise.resolve({
      matches: evaluation.played,
      copies: 0,
      standings: [],
      crossTable: [],
      tuning: new Search(evaluation).describe(),
    }),

  anonymize(_, { spec }, { deletion }) {
    const { closing, entrants, parameters } = spec;
    const isTuned = entrants.slice(0, 1).some((bot) => isVersionOf(deletion, bot));
    const anonymous = anonymousEntrants(closing, deletion, labelsFor(closing, deletion));
    return Promise.resolve({
      spec: {
        ...spec,
        closing: { ...closing, entrants: anonymous },
        parameters: isTuned ? [] : parameters,
      },
    });
  },

  async eraseFigures(store, evaluation) {
    if (!deletedIn(evaluation.spec).includes(0)) return {};
    const search = new Search(evaluation);
    search.erase();
    await store.evaluations.update(evaluation.number, { state: search.toText() });
    return { tuning: search.describe() };
  },
};
