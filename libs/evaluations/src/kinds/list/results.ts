import type { Match } from '@ludus/contracts';
import type { Store, StoredEvaluation } from '@ludus/store';

/** Gives the matches of a list their lines' numbers and tags. */
export async function withLines(
  store: Store,
  { number, spec }: StoredEvaluation,
  matches: Match[],
): Promise<Match[]> {
  if (spec.kind !== 'list') return matches;
  const bySample = new Map<number, Map<number, Match>>();
  for (const match of matches) {
    const own = bySample.get(match.pairing) ?? new Map<number, Match>();
    bySample.set(match.pairing, own.set(match.sample, match));
  }
  for (const [pairing, own] of bySample) {
    for (const { sample, line, tag } of await store.lists.find(number, pairing, [...own.keys()]))
      Object.assign(own.get(sample) ?? {}, { line, tag });
  }
  return matches;
}

/** The same for one match, with its options too. Pages go without, as an option may be a whole map. */
export async function withLineAndOptions(
  store: Store,
  { number, spec }: StoredEvaluation,
  match: Match,
): Promise<Match> {
  const [listed] =
    spec.kind === 'list' ? await store.lists.find(number, match.pairing, [match.sample]) : [];
  if (!listed) return match;
  const { line, tag, optionSet } = listed;
  return { ...match, line, tag, options: await store.lists.options(number, optionSet) };
}
