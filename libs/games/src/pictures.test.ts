import { bundledGame } from '#test/games.ts';
import { parseOptions } from '@ludus/match';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, it } from 'vitest';
import { playAtRandom } from './conformance/matches.ts';
import { PICTURES } from './pictures.ts';
import { Playthrough } from './playthrough.ts';
import { cardName } from './poker/cards.ts';
import { potsInPlay } from './poker/scene.ts';
import { makeCard } from './uno/cards.ts';

const SHORT = { hive: { maxPlies: 80 }, poker: { hands: 12 }, 'poker-table': { hands: 12 } };

/** A seeded random match, with each position as it is drawn. */
function drawMatch(name, seats, { options: given, ...rates } = {}) {
  const bundled = bundledGame(name);
  const { rules } = bundled;
  // Chosen evenly, Uno's draws make a match endless, and Criss-Cross's bids spend the gold at once.
  const legalActions = (state, seat) => {
    const legal = rules.legalActions(state, seat);
    if (name === 'uno') return legal.slice(0, 1);
    return name === 'criss-cross' ? legal.slice(0, 25) : legal;
  };
  const game = rules.legalActions ? { ...bundled, rules: { ...rules, legalActions } } : bundled;
  const { options } = parseOptions(rules.options, { ...SHORT[name], ...given });
  const match = playAtRandom({ game, seats, options }, { seed: 1, ...rates });
  const names = Array.from({ length: seats }, (_, seat) => `<u>bot ${seat}`);
  const playthrough = new Playthrough(game, match, match.replay);
  return playthrough.steps.map((step) => {
    const props = { ...playthrough.at(step), names };
    const before = JSON.stringify(props);
    const html = renderToStaticMarkup(createElement(PICTURES[name], props));
    return { ...step, ...props, html, isIntact: JSON.stringify(props) === before };
  });
}

const marked = (html, name) =>
  [...html.matchAll(new RegExp(`data-${name}="([^"]*)"`, 'g'))].map(([, value]) => value).sort();

function checkPoker(frames) {
  const ended = [];
  for (const { state, round, html } of frames) {
    const [pots] = marked(html, 'pots');
    expect(html).toContain(`Hand ${round} of`);
    if (state.actor !== null) {
      const held = state.players.flatMap(({ cards, eliminated }) => (eliminated ? [] : cards));
      expect(marked(html, 'card')).toEqual([...held, ...state.board].map(cardName).sort());
      expect(pots.split(',').reduce((sum, chips) => sum + Number(chips), 0)).toBe(
        state.players.reduce((sum, { paid }) => sum + paid, 0),
      );
    } else {
      const { hand, board, awards } = state.lastHand;
      ended.push(hand);
      expect(pots).toBe(awards.map(({ chips }) => chips).join());
      expect(marked(html, 'card')).toEqual(expect.arrayContaining(board.map(cardName)));
      expect(html.split('>wins<').length - 1).toBe(
        new Set(awards.flatMap(({ winners }) => winners)).size,
      );
    }
  }
  expect(ended).toEqual(Array.from({ length: frames.at(-1).state.hand }, (_, index) => index + 1));
}

const CHECKS = {
  'criss-cross'(frames) {
    expect(frames.at(-1).state.winners.filter((seat) => seat !== null).length).toBeGreaterThan(1);
    for (const { state, previous = state, round, html } of frames) {
      expect(html).toContain(`Round ${round}:`);
      const owners = ({ round }) => round.tiles.flatMap(({ owner }) => owner ?? []);
      const winner = state.winners[previous.winners.length];
      expect(marked(html, 'path')).toHaveLength(typeof winner === 'number' ? 1 : 0);
      if (winner === undefined) expect(marked(html, 'owner')).toEqual(owners(state).sort());
      else if (winner !== null)
        expect(marked(html, 'owner')).toHaveLength(owners(previous).length + 1);
    }
  },
  hive(frames) {
    const stacksOf = ({ state }) => Object.values(state.position.board);
    expect(frames.flatMap(stacksOf).some((stack) => stack.length > 1)).toBe(true);
    for (const frame of frames) {
      const pieces = stacksOf(frame)
        .flat()
        .map((piece) => piece.join(''));
      expect(marked(frame.html, 'piece')).toEqual(pieces.sort());
    }
  },
  poker: checkPoker,
  'poker-table': checkPoker,
  uno(frames) {
    for (const { state, html } of frames) {
      const cards = [state.top, ...state.players.flatMap(({ hand }) => hand)];
      expect(marked(html, 'card')).toEqual(cards.map(makeCard).sort());
    }
  },
};

describe('pictures', () => {
  const tables = Object.keys(PICTURES).flatMap((name) => {
    const { min, max } = bundledGame(name).rules.seats;
    return [...new Set([min, max])].map((seats) => [name, seats]);
  });

  it.each(tables)('draws every position of %s with %i seats', (name, seats) => {
    const frames = drawMatch(name, seats);
    expect(frames.length).toBeGreaterThan(2);
    for (const { html, isIntact } of frames) {
      expect(html).toContain('aria-label=');
      expect(html).not.toMatch(/NaN|undefined|Infinity|<u>/);
      expect(isIntact).toBe(true);
    }
    CHECKS[name]?.(frames);
  });

  it.each([1, 2, 3])('shows how a hand of poker ended when bots fail (seed %i)', (seed) => {
    checkPoker(drawMatch('poker-table', 4, { seed, garbage: 0.4, faults: 0.05 }));
  });

  it.each([
    ['poker', 2, { stack: 15, hands: 30 }],
    ['poker-table', 2, { stack: 12, hands: 30 }],
    ['poker-table', 3, { stack: 12, hands: 30 }],
  ])('shows the hands of %s for %i that the blinds decide', (name, seats, options) => {
    const matches = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map((seed) =>
      drawMatch(name, seats, { seed, options }),
    );
    matches.forEach(checkPoker);
    expect(matches.flat().some(({ isUnplayed }) => isUnplayed)).toBe(true);
  });

  it('cuts a side pot at an all-in, and not at a bet that is yet to be called', () => {
    const players = [
      { paid: 30, stack: 0, folded: false },
      { paid: 100, stack: 50, folded: false },
      { paid: 60, stack: 90, folded: false },
      { paid: 10, stack: 90, folded: true },
    ];
    expect(potsInPlay({ players })).toEqual([100, 100]);
  });
});
