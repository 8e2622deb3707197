// The words and figures that `compare` and `sprt` share.

import type { Hypotheses } from '@ludus/contracts';
import { describeBound, describeLos, hasSpread, inUnit, whyProvisional } from '@ludus/format';
import { perfectBoundOf, type Lead, type TestResult } from '@ludus/stats';
import { fixed, interval, signed } from '../views/numbers.ts';

type Figures = Pick<Lead, 'elo' | 'eloLow' | 'eloHigh' | 'los' | 'nElo' | 'provisional'>;

const CELLS: Record<number, string> = {
  3: 'lost, drawn, won',
  5: 'pairs of 0, ½, 1, 1½ and 2 points',
};

export const PROVISIONAL = `? provisional: ${whyProvisional()}`;

/** A perfect score has no Elo, so it gets the bound that so many samples in a row put on it. */
export function describeLead(
  { elo, eloLow, eloHigh, provisional }: Figures,
  counts: readonly number[],
  perfectBound?: number,
): string {
  const sweep = elo > 0 ? 'a perfect score' : 'no points at all';
  const cause = perfectBoundOf(counts) === undefined ? 'a perfect or zero score' : sweep;
  if (perfectBound !== undefined)
    return `${describeBound(elo > 0 ? 'lower' : 'upper', perfectBound, signed)}? (95%), from ${cause}`;
  if (!hasSpread(counts)) return `${signed(elo, 1)}? (95%: -)`;
  return `${signed(elo, 1)}${provisional ? '?' : ''} (95%: ${interval(eloLow, eloHigh, 1)})`;
}

export function testRows(
  figures: Figures & Omit<TestResult, 'decision'>,
  counts: readonly number[],
  test: Hypotheses,
): string[][] {
  const { los, nElo, llr, lowerBound, upperBound } = figures;
  const [low, high] = [lowerBound.toFixed(2), upperBound.toFixed(2)];
  return [
    ['nElo', hasSpread(counts) ? signed(nElo, 1) : '-'],
    ['LOS', hasSpread(counts) ? describeLos(los) : '-'],
    [
      'LLR',
      `${fixed(llr, 2)}, with bounds ${low} for ${inUnit(test.elo0, test)} and ${high} for ${inUnit(test.elo1, test)}`,
    ],
  ];
}

export function countsRow(counts: readonly number[]): string[][] {
  const cells = CELLS[counts.length];
  return cells ? [['Counts', `${counts.join(' ')} (${cells})`]] : [];
}
