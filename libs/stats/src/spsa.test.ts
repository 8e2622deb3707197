import { createRandom } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { Spsa } from './spsa.ts';

const expectedAt = (elo) => 1 / (1 + 10 ** (-elo / 400));

/** The size of a default tuning: 46 generations of 11 probes, each of 8 games. */
function tune(axes, eloOf, seed, onProbe = () => undefined) {
  const random = createRandom(seed, 0);
  const spsa = new Spsa(axes, 46);
  let state = spsa.start();
  while (state.generations < 46) {
    const results = Array.from({ length: 11 }, () => {
      const probe = spsa.probe(state, random);
      onProbe(probe);
      const chance = expectedAt(eloOf(probe.plus) - eloOf(probe.minus));
      const wins = Array.from({ length: 8 }, random).filter((draw) => draw < chance).length;
      return { signs: probe.signs, lead: wins / 4 - 1 };
    });
    state = spsa.advance(state, results);
  }
  return spsa.valuesAt(state);
}

const SEEDS = Array.from({ length: 20 }, (_, seed) => seed);

describe('SPSA', () => {
  it.each([
    [1, 200],
    [4, 200],
    [12, 600],
  ])('wins back nine tenths of the loss of %i parameters that cost %i Elo', (count, loss) => {
    // Of very different scales. Each starts half its range from the best.
    const axes = Array.from({ length: count }, (_, at) => {
      const max = 10 ** ((at % 6) - 3);
      return { value: (at % 2 ? 0.9 : 0.1) * max, min: 0, max };
    });
    const eloOf = (values) =>
      values.reduce(
        (sum, value, at) =>
          sum - ((4 * loss) / count) * (value / axes[at].max - (at % 2 ? 0.4 : 0.6)) ** 2,
        0,
      );
    const left = SEEDS.map((seed) => -eloOf(tune(axes, eloOf, seed)) / loss);
    expect(Math.max(...left)).toBeLessThan(0.1);
  });

  it('tries only whole numbers within the range, and finds the best', () => {
    const axes = [{ value: 1, min: 1, max: 6, integer: true }];
    const tried = new Set();
    const note = ({ plus, minus }) => tried.add(plus[0]).add(minus[0]);
    const found = SEEDS.map((seed) => tune(axes, ([x]) => -40 * (x - 5) ** 2, seed, note)[0]);
    expect(new Set(found)).toEqual(new Set([5]));
    expect([...tried].sort()).toEqual([1, 2, 3, 4, 5, 6]);
  });

  it('stops at a bound when the best lies beyond it', () => {
    expect(tune([{ value: 0, min: -1, max: 1 }], ([x]) => 1000 * x, 1)).toEqual([1]);
  });
});
