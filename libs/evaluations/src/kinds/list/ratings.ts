// A list's standings. Its matches are single ones, so they are rated only where the seats' effect can be fitted.
import { entryOfSeed } from '@ludus/match/node';
import { noMoments } from '@ludus/stats';
import type { Store } from '@ludus/store';
import { hash } from 'node:crypto';
import { shareOfPoints } from '../../scoring/figures.ts';
import { summarize, type Figures } from '../../scoring/standings.ts';
import { sum, type TalliedPairing } from '../../scoring/tally.ts';
import { namesIn } from '../fixed-schedule.ts';
import type { Opened } from '../kind.ts';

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

export async function rateList(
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
  standings.sort((one, other) => shareOfPoints(other) - shareOfPoints(one));
  return { matches, copies, standings, crossTable, moveTimes, unrated: true };
}
