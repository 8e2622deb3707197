import type { Match, Standing } from '@ludus/contracts';
import type { OptionValues } from '@ludus/match';
import type { PairingKey } from '@ludus/scheduling';
import { entryOfSeed } from '@ludus/match/node';
import { noMoments } from '@ludus/stats';
import type { BatchRange, Store } from '@ludus/store';
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { summarize, type Figures } from '../../scoring/standings.ts';
import { sum, type TalliedPairing } from '../../scoring/tally.ts';
import { FIXED_SCHEDULE, loadTallies, namesIn } from '../fixed-schedule.ts';
import type { Kind, Opened, SpecOf } from '../kind.ts';
import { planList, type StreamedList } from './plan.ts';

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

function withRecordsOnly(pairing: TalliedPairing): TalliedPairing {
  const { matches, members, table, sides } = pairing.tally;
  const tally = {
    matches,
    copies: 0,
    members,
    counts: [],
    ...(table && { table: { above: table.above, halfPoints: [], moments: noMoments() } }),
    ...(sides && { sides: { played: sides.played, rated: [] } }),
  };
  return { ...pairing, tally };
}

const LINES_AT_ONCE = 2000;

/** In a game for one, scores are set against each other where the options and the seed or case are the same. */
async function keyByLine(store: Store, evaluation: Opened, pairings: readonly TalliedPairing[]) {
  const { number, spec } = evaluation;
  const { cases } = spec.conditions;
  const digests = new Map<number, string>();
  for (const { pairing, tally } of pairings) {
    const end = [...(tally.scores?.keys() ?? [])].reduce((most, at) => Math.max(most, at + 1), 0);
    for (let first = 0; first < end; first += LINES_AT_ONCE) {
      const lines = await store.lists.range(number, pairing, first, LINES_AT_ONCE);
      for (const [index, { seed, optionSet }] of lines.entries()) {
        const scored = tally.scores?.get(first + index);
        if (!scored) continue;
        const options =
          digests.get(optionSet) ??
          hash('sha256', JSON.stringify(await store.lists.options(number, optionSet)), 'base64');
        digests.set(optionSet, options);
        scored.key = `${cases ? entryOfSeed(seed, cases.count) : seed} ${options}`;
      }
    }
  }
}

const scoreOf = ({ wins, draws, losses }: Standing) =>
  (wins + draws / 2) / Math.max(1, wins + draws + losses);

/** Nothing cancels the seats out. Where their effect cannot be fitted along with the ratings, it has only records. */
async function rate(
  store: Store,
  evaluation: Opened,
  pairings: readonly TalliedPairing[],
): Promise<Figures> {
  const { id, spec, scoring } = evaluation;
  if (scoring.needsScores) {
    await keyByLine(store, evaluation, pairings);
    return summarize(id, namesIn(spec), pairings, scoring);
  }
  const rated = scoring.ratesSingleMatches;
  const isEvidence = ({ members: [first, second] }: TalliedPairing) => rated && first !== second;
  const evidence = pairings.map((pairing) =>
    isEvidence(pairing) ? pairing : withRecordsOnly(pairing),
  );
  const summary = summarize(id, namesIn(spec), evidence, scoring);
  const copies = sum(pairings.map(({ tally }) => tally.copies));
  if (rated) return { ...summary, copies };
  const { matches, standings, crossTable, moveTimes } = summary;
  standings.sort((one, other) => scoreOf(other) - scoreOf(one));
  return { matches, copies, standings, crossTable, moveTimes, unrated: true };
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
    rate(store, evaluation, await loadTallies(store, evaluation)),
  rate,

  /** An option may be a whole map, so pages go without. */
  async annotate(store, { number }, matches, whole) {
    const bySample = new Map<number, Map<number, Match>>();
    for (const match of matches) {
      const own = bySample.get(match.pairing) ?? new Map<number, Match>();
      bySample.set(match.pairing, own.set(match.sample, match));
    }
    for (const [pairing, own] of bySample) {
      for (const { sample, line, tag, optionSet } of await store.lists.find(number, pairing, [
        ...own.keys(),
      ])) {
        const options = whole && { options: await store.lists.options(number, optionSet) };
        Object.assign(own.get(sample) ?? {}, { line, tag, ...options });
      }
    }
  },
};
