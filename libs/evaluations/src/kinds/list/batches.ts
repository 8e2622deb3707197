import type { Job } from '@ludus/contracts';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { isDeepStrictEqual } from 'node:util';

type ListedJob = Extract<Job, { kind: 'listed' }>;

// Past this limit a batch is cut short, and the rest of its lease goes out again.
const MAX_JOB = { runs: 200, optionCharacters: 2 ** 20 };

/** A batch of a list takes its seeds and options along, as a worker cannot work them out. */
export async function withListedMatches(
  store: Store,
  { number, spec }: StoredEvaluation,
  { pairing, firstSample, samples }: Lease,
  job: Job,
): Promise<Job> {
  if (spec.kind !== 'list' || pairing === null) return job;
  const runs: ListedJob['runs'] = [];
  let [current, characters] = [0, 0];
  for (const { seed, optionSet } of await store.lists.range(
    number,
    pairing,
    firstSample,
    samples,
  )) {
    if (optionSet !== current) {
      if (runs.length === MAX_JOB.runs || characters > MAX_JOB.optionCharacters) break;
      const options = await store.lists.options(number, optionSet);
      runs.push({ options, seeds: [] });
      characters += JSON.stringify(options).length;
      current = optionSet;
    }
    runs.at(-1)?.seeds.push(seed);
  }
  const { ticket, runner, conditions, bots, exposed } = job;
  return { kind: 'listed', ticket, runner, conditions, bots, exposed, runs };
}

type ListPairing = Pick<StoredPairing, 'evaluation' | 'pairing'>;

/** For how many samples from `first` on two lists' pairings have the same seeds and options. */
export async function sameLines(
  store: Store,
  own: ListPairing,
  other: ListPairing,
  first: number,
  most: number,
): Promise<number> {
  const linesOf = ({ evaluation, pairing }: ListPairing) =>
    store.lists.range(evaluation, pairing, first, most);
  const [ours, theirs] = [await linesOf(own), await linesOf(other)];
  let compared = '';
  for (const [index, line] of ours.entries()) {
    const twin = theirs[index];
    if (twin?.seed !== line.seed) return index;
    if (compared === `${line.optionSet} ${twin.optionSet}`) continue;
    compared = `${line.optionSet} ${twin.optionSet}`;
    const options = await store.lists.options(own.evaluation, line.optionSet);
    if (!isDeepStrictEqual(options, await store.lists.options(other.evaluation, twin.optionSet)))
      return index;
  }
  return ours.length;
}
