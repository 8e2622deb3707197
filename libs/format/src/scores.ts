// Standings of a game for one, in words.

import type { Standing } from '@ludus/contracts';
import { MIN_SAMPLES } from '@ludus/stats/few-samples';
import { describeScarcity } from './ratings.ts';
import { percent } from './text.ts';

type Score = NonNullable<Standing['score']>;

export const SCORE_HEADS = ['Relative', 'Mean', '95% interval'] as const;

const MOST_PLACES = 8;

/** Enough decimal places for two digits of the narrowest interval, and the same for a whole column. */
export function placesFor(standings: readonly Pick<Standing, 'score'>[]): number {
  const needed = standings.map(({ score }) => {
    const { mean = null, low = null, high = null } = score ?? {};
    if (mean === null || (low === null && Number.isInteger(mean))) return 0;
    const step = low === null || high === null ? Math.abs(mean) / 100 : (high - low) / 2;
    return 1 - Math.floor(Math.log10(step));
  });
  return Math.min(MOST_PLACES, Math.max(0, ...needed));
}

function describeScore(value: number, places: number): string {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  const isLost = value !== 0 && places === MOST_PLACES && Math.abs(value) < 10 ** (1 - places);
  if (isLost || Math.abs(value) >= 1e18) return value.toExponential(3);
  return value.toLocaleString('en', { ...digits, signDisplay: 'negative' });
}

/** A seat's score in one match. Scores have any size, so a small one keeps its digits. */
export const describeMatchScore = (score: number) =>
  score.toLocaleString('en', { ...(Math.abs(score) < 100 && { maximumSignificantDigits: 6 }) });

/** Only a bot that is the best on every case has 100%. */
export const describeRelative = ({ relative }: Pick<Score, 'relative'>) =>
  relative === null ? '-' : percent(relative < 1 ? Math.min(relative, 0.9999) : 1, 2);

/** Under `SCORE_HEADS`. */
export function scoreCells(
  { score, provisional }: Pick<Standing, 'score' | 'provisional'>,
  places: number,
): [relative: string, mean: string, interval: string] {
  if (!score) return ['-', '-', '-'];
  const { mean, low, high } = score;
  return [
    describeRelative(score),
    mean === null ? '-' : describeScore(mean, places) + (provisional ? '?' : ''),
    low === null || high === null
      ? '-'
      : `${describeScore(low, places)} to ${describeScore(high, places)}`,
  ];
}

/** Sentences without their full stops. `cases` are there if a folder took the place of seeds. */
export function scoreNotes(standings: readonly Standing[], cases?: { count: number }): string[] {
  const scores = standings.flatMap(({ score }) => score ?? []);
  const [first] = scores;
  if (!first) return [];
  const unit = cases ? 'case' : 'seed';
  const isWhole = cases && scores.every(({ matches }) => matches >= cases.count);
  return [
    `Relative: the mean share of the best (${first.best}) score on each ${unit}, which decides the order`,
    scores.some(({ failures }) => failures > 0) &&
      'A match with a fault has a share of 0, and is left out of the mean',
    standings.some(({ aheadOf }) => aheadOf) &&
      "Over next: how sure it is that the bot's relative score is above that of the one below",
    isWhole &&
      scores.some(({ low }) => low !== null) &&
      'Every case was played, so the interval is for the mean over more cases like these',
    standings.some(({ score, provisional }) => provisional && score && score.mean !== null) &&
      `? provisional: fewer than ${MIN_SAMPLES} different ${unit}s with a score, or the same score on all of them`,
    ...(cases ? [] : describeScarcity(standings)),
  ].filter((note) => typeof note === 'string');
}
