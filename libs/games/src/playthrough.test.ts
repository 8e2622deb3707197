import { bundledGame } from '#test/games.ts';
import { parseOptions, positions } from '@ludus/match';
import { expect, it } from 'vitest';
import { playAtRandom } from './conformance/matches.ts';
import { Playthrough } from './playthrough.ts';

const game = bundledGame('poker-table');

/** How a hand ends in a match that stops after it. */
function endOfHand(match, replay, hands) {
  const shorter = { ...match, options: { ...match.options, hands } };
  for (const { state } of positions(game.rules, shorter, replay))
    if (state.actor === null) return state.lastHand;
}

it.each([
  ['the blinds decide', { stack: 12, hands: 30 }, {}],
  ['bots fail', { stack: 40, hands: 30 }, { garbage: 0.3, faults: 0.1 }],
])('ends every hand as the rules do, when %s', (_, given, mischief) => {
  const { options } = parseOptions(game.rules.options, given);
  for (let seed = 1; seed <= 20; seed++) {
    const match = playAtRandom({ game, seats: 3, options }, { seed, ...mischief });
    const playthrough = new Playthrough(game, match, match.replay);
    const states = playthrough.steps.map((step) => playthrough.at(step).state);
    expect(states.filter(({ actor }) => actor === null).map(({ lastHand }) => lastHand)).toEqual(
      Array.from({ length: states.at(-1).hand }, (_, index) =>
        endOfHand(match, match.replay, index + 1),
      ),
    );
  }
});

it('shows the hand that a crash at start-up ends, as the start', () => {
  const { options } = parseOptions(game.rules.options, {});
  const replay = {
    turns: [],
    faults: [
      { seat: 0, turn: 0, kind: 'crash' },
      { seat: 1, turn: 0, kind: 'illegal' },
    ],
  };
  const playthrough = new Playthrough(game, { seats: 3, options, seed: 1 }, replay);
  const [first, second] = playthrough.steps.map((step) => playthrough.at(step).state);
  expect(first.lastHand).toMatchObject({ hand: 1, awards: [{ winners: [2] }] });
  expect(first.players.map(({ forfeited }) => forfeited)).toEqual([true, false, false]);
  expect(second.hand).toBe(2);
});
