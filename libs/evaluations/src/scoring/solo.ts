// One seat: a match gives a score, or is a failure.

import type { Cases, Standing } from '@ludus/contracts';
import type { BestScore } from '@ludus/match';
import { entryOfSeed } from '@ludus/match/node';
import {
  MIN_SAMPLES,
  rankScores,
  type RankedRating,
  type RankedScore,
  type Score,
} from '@ludus/stats';
import { round, significant } from './figures.ts';
import type { Scoring } from './scoring.ts';
import { SampleScores, type TalliedPairing } from './tally.ts';

/** In schedule order, since sums of fractions depend on theirs. */
function scoresByEntrant(entrants: number, pairings: readonly TalliedPairing[], cases?: Cases) {
  const all = Array.from({ length: entrants }, () => new Map<number | string, Score[]>());
  for (const { pairing, members, tally } of pairings) {
    if (tally.matches === 0) continue;
    const own = all[members[0] ?? -1];
    if (!own || !tally.scores) throw new Error(`the scores of pairing ${pairing} were not loaded`);
    for (const [, { key: given, score }] of [...tally.scores].sort(
      ([one], [other]) => one - other,
    )) {
      const key = cases && typeof given === 'number' ? entryOfSeed(given, cases.count) : given;
      const earlier = own.get(key);
      if (earlier) earlier.push(score);
      else own.set(key, [score]);
    }
  }
  return all;
}

export const signOf = ({ best }: { best?: BestScore | undefined }) => (best === 'lowest' ? -1 : 1);

const trimmed = (value: number | null | undefined) =>
  typeof value === 'number' ? significant(value, 15) : null;

function figuresOf(ranked: RankedScore, best: BestScore): Standing['score'] {
  const { estimate, relative, matches, failures } = ranked;
  if (matches === 0) return undefined;
  return {
    mean: trimmed(estimate?.mean),
    low: trimmed(estimate?.low),
    high: trimmed(estimate?.high),
    relative: relative && round(relative, 6),
    matches,
    failures,
    best,
  };
}

export const solo = (best: BestScore = 'highest', cases?: Cases): Scoring => ({
  ratesSingleMatches: false,
  needsScores: true,
  add(tally, { sample, matches }) {
    tally.members.length = 1;
    (tally.scores ??= new SampleScores()).add(sample, matches);
  },
  games: (matches) => matches,
  points() {
    throw new Error('a game for one has no opponent to take points from');
  },
  standings(names, pairings, ranked) {
    const scores = scoresByEntrant(names.length, pairings, cases);
    const fit = rankScores(scores, signOf({ best }), ranked);
    return {
      ratings: fit.map(({ estimate, lead }): RankedRating => ({
        elo: 0,
        eloLow: 0,
        eloHigh: 0,
        group: 0,
        lead,
        provisional: !estimate || estimate.low === null || estimate.samples < MIN_SAMPLES,
      })),
      scores: fit.map((own) => figuresOf(own, best)),
      places: fit.map(({ place }) => place),
    };
  },
});
