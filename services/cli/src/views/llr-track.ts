import type { TestProgress } from '@ludus/contracts';
import { fixed } from './numbers.ts';

const WIDTH = 25;

/** The log-likelihood ratio between its two bounds, as in `-2.94 [······|···●··] 2.94  LLR 1.90`. */
export function drawLlr({ llr, lowerBound, upperBound }: TestProgress): string {
  const placeOf = (value: number) =>
    Math.round(
      (WIDTH - 1) * Math.min(1, Math.max(0, (value - lowerBound) / (upperBound - lowerBound))),
    );
  const track = new Array<string>(WIDTH).fill('·');
  track[placeOf(0)] = '|';
  track[placeOf(llr)] = '●';
  return `${lowerBound.toFixed(2)} [${track.join('')}] ${upperBound.toFixed(2)}  LLR ${fixed(llr, 2)}`;
}
