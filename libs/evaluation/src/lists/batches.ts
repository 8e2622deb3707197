import type { Job } from '@ludus/contracts';
import { membersOf, type Arena } from '@ludus/runners';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { isDeepStrictEqual } from 'node:util';

type ListedJob = Extract<Job, { kind: 'listed' }>;

// Past either limit a batch is cut short, and the rest of its lease goes out again.
const MAX_JOB = { runs: 200, optionCharacters: 2 ** 20 };
const MAX_PLAY = { ms: 2000, replayCharacters: 4 * 2 ** 20 };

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

/** The job's matches in order: all of them, or at least one. */
export async function playListed(
  arena: Arena,
  { bots, conditions, runs }: ListedJob,
  signal: AbortSignal,
  onMove?: () => void,
) {
  const members = membersOf(bots);
  const stopAt = performance.now() + MAX_PLAY.ms;
  const played = [];
  let characters = 0;
  for (const { options, seeds } of runs) {
    const run = await arena.play(
      {
        conditions: { ...conditions, options },
        ...members,
        seed: seeds,
        first: 0,
        end: seeds.length,
      },
      signal,
      onMove,
    );
    played.push(...run);
    characters += run.reduce((sum, { replay }) => sum + replay.length, 0);
    const spent = performance.now() > stopAt || characters > MAX_PLAY.replayCharacters;
    if (spent || run.length < seeds.length) break;
  }
  return played;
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
