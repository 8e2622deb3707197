import { RULED_GAMES, bundledGame } from '#test/games.ts';
import { playLines } from '#test/lines.ts';
import { parseOptions } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { playAtRandom, somePositions } from './conformance/matches.ts';
import { secrecyProblems } from './conformance/checks.ts';
import { checkConformance, seatCountsOf } from './index.ts';

/** Those in which no seat holds anything that another cannot see. */
const OPEN_GAMES = ['fruitbots', 'filler', 'criss-cross', 'hive', 'connect4', 'chess'];

const benchOf = (game, seats) => ({ game, seats, ...parseOptions(game.rules.options, {}) });

function playBuiltins(game, seats, seed) {
  const { builtinBots, protocols } = game;
  const isOneScript = builtinBots.every(({ imports }) => imports === undefined);
  if (protocols[0].transport.kind !== 'lines' || !isOneScript) return [];
  const names = Array.from(
    { length: seats },
    (_, seat) => builtinBots.at(-1 - (seat % builtinBots.length)).name,
  );
  return [{ ...playLines(game, names, { seed }), seed, seats }];
}

describe.each(RULED_GAMES)('$rules.name', (game) => {
  const { rules } = game;

  it('has a built-in bot called random, and another', () => {
    const names = game.builtinBots.map(({ name }) => name);
    expect(names).toContain('random');
    expect(new Set(names).size).toBeGreaterThan(1);
  });

  it('can deal its secrets again, if it has any', () => {
    expect(rules.redeal === undefined).toBe(OPEN_GAMES.includes(rules.name));
  });

  it.each(seatCountsOf(rules))('conforms with %i seats', (seats) => {
    const { findings, substitutions } = checkConformance(benchOf(game, seats), {
      orderly: playBuiltins(game, seats, 2),
    });
    expect(findings.filter(({ problem }) => problem !== null)).toEqual([]);
    expect(substitutions).toBeGreaterThan(0);
  });
});

describe('the check for hidden cards', () => {
  const uno = bundledGame('uno');
  const problemsWith = (changes) => {
    const match = playAtRandom(benchOf(uno, 2), { seed: 1, faults: 0.02 });
    const states = somePositions(uno.rules, match);
    return secrecyProblems({ ...uno.rules, ...changes }, states, 2);
  };
  const leaking = (secretOf) => ({
    view: (state, seat) => [uno.rules.view(state, seat), secretOf(state)],
  });

  it("catches a view that shows one card of another's hand", () => {
    expect(problemsWith(leaking((state) => state.players[1].hand[0]))).toEqual([
      'seat 0 sees what is hidden',
    ]);
  });

  it('catches a view that shows the next card of the pile', () => {
    expect(problemsWith(leaking((state) => state.drawPile.at(-1)))).toHaveLength(2);
  });

  it('is not fooled by a redeal that leaves the hands alone', () => {
    const redeal = (state) => state.drawPile.reverse();
    expect(problemsWith({ ...leaking((state) => state.players), redeal })).toEqual([
      "for seat 0, another's cards are never redealt",
      "for seat 1, another's cards are never redealt",
    ]);
  });
});
