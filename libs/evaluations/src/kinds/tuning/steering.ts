// A generation's pairings are added when the last result of the one before is in. All that is kept
// between generations is the state, so neither a step nor the summary costs more as the run goes on.

import type { ParameterValues } from '@ludus/contracts';
import type { Store, StoredEvaluation, StoredResult } from '@ludus/store';
import { planComparisonOf } from '../comparison/plan.ts';
import { addPairings, storePlan } from '../../plan.ts';
import { seedsOfCandidate } from '../../seeds.ts';
import type { Steered, Steering } from '../../scheduling/kind.ts';
import { Search } from './search.ts';

function startComparison(
  store: Store,
  { id, spec: { closing }, cancelAt, requestHash, owner }: Steered<'tune'>,
  parameters: ParameterValues,
): Promise<string | undefined> {
  const entrants = closing.entrants.map((bot, index) => (index ? bot : { ...bot, parameters }));
  const [tuned] = entrants;
  const seeds = closing.seedRule === 'standard' && tuned && seedsOfCandidate(tuned);
  const spec = { ...closing, ...seeds, entrants, tuning: id };
  const plan = planComparisonOf(spec, closing.maxMatches, Infinity);
  return storePlan(
    store,
    { ...plan, spec },
    { cancelAt, requestHash, owner, idempotencyKey: null },
  );
}

/** A pairing of unknown pace would begin with a batch of one sample. */
async function addGeneration(
  store: Store,
  evaluation: Steered<'tune'>,
  search: Search,
): Promise<void> {
  const pairings = search.pairings();
  const last = await store.pairings.find(evaluation.number, (pairings[0]?.pairing ?? 0) - 1);
  await addPairings(
    store,
    evaluation,
    pairings.map((pairing) => ({ ...pairing, sampleMs: last?.sampleMs })),
  );
}

export const tuning: Steering<'tune'> = {
  talliesInOrder: true,

  async advance(store, evaluation) {
    const { id, number, spec, state, played, planned } = evaluation;
    const search = new Search(spec, state);
    if (played < (search.generations + 1) * (planned / spec.generations)) return undefined;
    const results = new Map<number, StoredResult[]>();
    for (const { pairing, samples } of search.pairings())
      results.set(pairing, await store.results.range({ evaluation: number, pairing }, 0, samples));
    search.advance(id, results);
    if (search.generations < spec.generations) await addGeneration(store, evaluation, search);
    else search.close((await startComparison(store, evaluation, search.describe().values)) ?? null);
    await store.evaluations.update(number, { state: search.toText() });
    return undefined;
  },

  summarize: (_, { spec, state, played }) =>
    Promise.resolve({
      matches: played,
      copies: 0,
      standings: [],
      crossTable: [],
      tuning: new Search(spec, state).describe(),
    }),
};

/** A tuning's closing comparison, which is cancelled and resumed with it. */
export async function loadClosing(store: Store, id: string): Promise<StoredEvaluation | undefined> {
  const row = await store.evaluations.find('id', id);
  if (row?.spec.kind !== 'tune') return undefined;
  const { comparison } = new Search(row.spec, row.state).describe();
  return comparison === null ? undefined : store.evaluations.find('id', comparison);
}
