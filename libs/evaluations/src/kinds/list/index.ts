import { groupBy } from '@ludus/contracts';
import type { OptionValues } from '@ludus/match';
import type { PairingKey } from '@ludus/scheduling';
import type { BatchRange, Store } from '@ludus/store';
import { isDeepStrictEqual } from 'node:util';
import { FIXED_SCHEDULE, loadTallies } from '../fixed-schedule.ts';
import type { Kind, Opened, SpecOf } from '../kind.ts';
import { planList, type StreamedList } from './plan.ts';
import { rateList } from './ratings.ts';

/** Past either limit a batch is cut short, and the rest of its lease goes out again. */
const MAX_JOB = { runs: 200, optionCharacters: 2 ** 20 };

const loadLines = (
  store: Store,
  { number }: Opened,
  { pairing, firstSample, samples }: BatchRange,
) => store.lists.range(number, pairing, firstSample, samples);

/** For how many samples from `first` on two lists' pairings have the same seeds and options. */
async function countSameLines(
  store: Store,
  own: PairingKey,
  other: PairingKey,
  first: number,
  most: number,
): Promise<number> {
  const linesOf = ({ evaluation, pairing }: PairingKey) =>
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

/** Single matches, each with its own bots, seats, seed and options. */
export const list: Kind<SpecOf<'list'>, StreamedList> = {
  ...FIXED_SCHEDULE,
  noun: 'list',
  reuse: { needsLogs: false, countSameInputs: countSameLines },
  plan: planList,
  rotationsOf: () => [0],
  loadInputs: loadLines,
  /** Its seeds are compared line by line. */
  reuseKey: (_spec, _pairing, contents) => ({ text: `list ${contents.join()}`, shift: 0 }),

  /** A batch takes its seeds and options along, as a worker cannot work them out. */
  async completeBatch(
    store,
    evaluation,
    range,
    { ticket, lane, conditions, bots, exposed, slots, limitMs },
  ) {
    const runs: { options: OptionValues; seeds: number[] }[] = [];
    let [current, characters] = [0, 0];
    for (const { seed, optionSet } of await loadLines(store, evaluation, range)) {
      if (optionSet !== current) {
        if (runs.length === MAX_JOB.runs || characters > MAX_JOB.optionCharacters) break;
        const options = await store.lists.options(evaluation.number, optionSet);
        runs.push({ options, seeds: [] });
        characters += JSON.stringify(options).length;
        current = optionSet;
      }
      runs.at(-1)?.seeds.push(seed);
    }
    return { kind: 'listed', ticket, lane, conditions, bots, exposed, slots, limitMs, runs };
  },

  summarize: async (store, evaluation) =>
    rateList(store, evaluation, await loadTallies(store, evaluation)),
  rate: rateList,

  /** An option may be a whole map, so pages go without. */
  async annotate(store, { number }, matches, whole) {
    for (const [pairing, own] of groupBy(matches, (match) => match.pairing)) {
      const bySample = new Map(own.map((match) => [match.sample, match]));
      const lines = await store.lists.find(number, pairing, [...bySample.keys()]);
      for (const { sample, line, tag, optionSet } of lines) {
        const options = whole && { options: await store.lists.options(number, optionSet) };
        Object.assign(bySample.get(sample) ?? {}, { line, tag, ...options });
      }
    }
  },
};
