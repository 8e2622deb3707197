import { Z_95 } from './elo.ts';

/** Student's t for a two-sided 95% interval, from 1 to 28 degrees of freedom. */
const T_95 = [
  12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.16, 2.145,
  2.131, 2.12, 2.11, 2.101, 2.093, 2.086, 2.08, 2.074, 2.069, 2.064, 2.06, 2.056, 2.052, 2.048,
];

/** Half the width of a 95% interval, for a variance that was estimated from two or more seeds. */
export function marginOf(variance: number, seeds: number): number {
  return (T_95[seeds - 2] ?? Z_95) * Math.sqrt(variance);
}
