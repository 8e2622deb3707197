import { createRandom, parseOptions, randomBelow } from '@ludus/match';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { GAMES } from './index.ts';

describe.each(GAMES)('$rules.name', ({ rules, builtinBots, drawText }) => {
  const { options } = parseOptions(rules.options, {});

  function playAtRandom(seed, between = (state) => state) {
    const [chance, choice] = [createRandom(seed, 0), createRandom(seed, 1)];
    let state = rules.setup(rules.seats.min, options, chance);
    while (!rules.outcome(state)) {
      const turn = new Array(rules.seats.min).fill(null);
      for (const seat of rules.toAct(state)) {
        const legal = rules.legalActions(state, seat);
        turn[seat] = legal[randomBelow(choice, legal.length)];
        if (rules.whyIllegal(state, seat, turn[seat]))
          throw new Error('a listed action is illegal');
      }
      rules.apply(state, turn, chance);
      state = between(state);
    }
    return state;
  }

  it('ends with ranks that count the seats ahead, and can be drawn', () => {
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        const state = playAtRandom(seed);
        const ranks = rules.outcome(state).map(({ rank }) => rank);
        expect(ranks).toEqual(
          ranks.map((rank) => 1 + ranks.filter((other) => other < rank).length),
        );
        expect(drawText(state).join()).not.toMatch(/undefined|NaN/);
      }),
    );
  });

  it('plays the same when its state goes through JSON after every turn', () => {
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        expect(playAtRandom(seed, (state) => JSON.parse(JSON.stringify(state)))).toEqual(
          playAtRandom(seed),
        );
      }),
      { numRuns: 20 },
    );
  });

  it('has a built-in bot called random', () => {
    expect(builtinBots.map(({ name }) => name)).toContain('random');
  });
});
