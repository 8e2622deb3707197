import { Matrix } from 'ml-matrix';
import { MIN_SAMPLES } from './pool.ts';
import { marginOf } from './quantile.ts';
import { evidenceOf, playersOf, variancesBySeed, type Series } from './spread.ts';

export interface Mean {
  readonly samples: number;
  readonly mean: number;
  /** Half the width of the 95% interval; null while the samples cannot show their spread. */
  readonly margin: number | null;
}

/**
 * Each player's mean value over its samples in all pairings, or undefined if it has none. With several
 * seats at one table, its value in a sample is the mean of theirs.
 */
export function meansOf(players: number, all: readonly Series[]): (Mean | undefined)[] {
  const totals = new Array<number>(players).fill(0);
  for (const series of all) {
    for (const { player, own, total } of playersOf(series))
      totals[player] = (totals[player] ?? 0) + total / own;
  }
  const variances = variancesBySeed(
    players,
    all,
    (own) => 1 / own,
    (covariance) =>
      covariance instanceof Matrix
        ? covariance.diag()
        : totals.map((_, player) =>
            covariance.reduce((sum, vector) => sum + (vector[player] ?? 0) ** 2, 0),
          ),
  );
  return evidenceOf(players, all).map(({ samples, seeds, varies }, player) => {
    if (samples === 0) return undefined;
    // A few equal samples may be chance. Many are a tie between like bots, or a fixed toll.
    const known = varies || seeds >= MIN_SAMPLES;
    return {
      samples,
      mean: (totals[player] ?? 0) / samples,
      margin: known ? marginOf(variances[player] ?? 0, seeds) / samples : null,
    };
  });
}
