import { expect, it } from 'vitest';
import { createRandom, randomBelow, sampleSeed } from './random.ts';

it('is uniform in its first draw over neighbouring seeds and streams', () => {
  const cells = new Array(20).fill(0);
  for (let index = 0; index < 20_000; index++)
    cells[randomBelow(createRandom(index >> 2, index & 3), 20)]++;
  const chiSquared = cells.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
  // The 99.9th percentile for 19 degrees of freedom.
  expect(chiSquared).toBeLessThan(43.82);
});

it('uses the bits of a seed above the 32nd', () => {
  expect(createRandom(2 ** 40 + 5, 0)()).not.toBe(createRandom(5, 0)());
});

it('gives neighbouring evaluations no sample in common', () => {
  const seeds = [1, 2, 3].flatMap((seed) =>
    Array.from({ length: 5000 }, (_, sample) => sampleSeed(seed, sample)),
  );
  expect(new Set(seeds).size).toBe(15_000);
});
