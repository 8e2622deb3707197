import { bundledGame } from '#test/games.ts';
import { Timeline, parseOptions, positions } from '@ludus/match';
import { expect, it } from 'vitest';
import { playAtRandom } from './conformance/matches.ts';

it('reaches any position in any order, with the deals and faults of the match', () => {
  const game = bundledGame('poker-table');
  const { options } = parseOptions(game.rules.options, { hands: 12 });
  const match = playAtRandom({ game, seats: 4, options }, { seed: 1, garbage: 0.4, faults: 0.05 });
  expect(match.replay.faults.length).toBeGreaterThan(0);
  const inOrder = Array.from(positions(game.rules, match, match.replay), ({ state }) =>
    structuredClone(state),
  );
  const timeline = new Timeline(game.rules, match, match.replay);
  for (const turn of [...inOrder.keys()].reverse())
    expect(timeline.at(turn)).toEqual({ state: inOrder[turn], previous: inOrder[turn - 1] });
  expect(() => timeline.at(inOrder.length)).toThrow('the match has no turn');
});
