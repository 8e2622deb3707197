import { createRandom } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { shuffled } from '../shuffle.ts';
import { createDeck, makeCard, parseCard, pointsIn } from './cards.ts';
import { rules } from './rules.ts';

const cards = (text) => (text ? text.split(', ').map(parseCard) : []);
const names = (list) => list.map(makeCard).join(', ');
const FAULT = { kind: 'crash', message: '' };

/** The draw pile is given from its top. */
function table(top, hands, { pile = '1 G, 2 G, 3 G, 4 G, 6 G', discards = '', turns = 0 } = {}) {
  return {
    ...rules.setup(hands.length, {}, createRandom(1, 0)),
    players: hands.map((hand) => ({ hand: cards(hand), forfeited: false })),
    drawPile: cards(pile).reverse(),
    discards: cards(discards),
    top: parseCard(top),
    turns,
  };
}

const whyNot = (state, move) => rules.whyIllegal(state, state.mover, parseCard(move) ?? move);

function act(state, ...moves) {
  for (const move of moves) {
    expect(whyNot(state, move)).toBeUndefined();
    const turn = state.players.map((_, seat) =>
      seat === state.mover ? (parseCard(move) ?? move) : null,
    );
    rules.apply(state, turn, createRandom(1, 0));
  }
  return state;
}

const sizesIn = (state) => rules.view(state, 0).handSizes;
const resultOf = (state) => rules.outcome(state).map(({ rank, score }) => [rank, score]);

describe('the Uno deck', () => {
  it('has 108 cards worth 1,240 points', () => {
    const deck = createDeck();
    const copiesOf = (name) => deck.filter((card) => makeCard(card) === name).length;
    expect([deck.length, pointsIn(deck)]).toEqual([108, 1240]);
    expect(['0 R', '1 Y', '9 G', '10 B', '12 R', '13 W', '14 W'].map(copiesOf)).toEqual([
      1, 2, 2, 2, 2, 4, 4,
    ]);
  });

  it('is shuffled into every order about as often', () => {
    const random = createRandom(1, 0);
    const counts = {};
    for (let round = 0; round < 6000; round++) {
      const order = shuffled([1, 2, 3], random).join();
      counts[order] = (counts[order] ?? 0) + 1;
    }
    // Three standard deviations.
    expect(Object.values(counts).filter((count) => Math.abs(count - 1000) < 87)).toHaveLength(6);
  });

  it('deals seven each and turns up a number, putting other cards under the pile', () => {
    const passedOver = Array.from({ length: 20 }, (_, seed) => {
      const state = rules.setup(10, {}, createRandom(seed, 0));
      const left = shuffled(createDeck(), createRandom(seed, 0)).slice(0, 38).reverse();
      const at = left.findIndex(({ value }) => value <= 9);
      expect(sizesIn(state)).toEqual(Array(10).fill(7));
      expect(state.top).toEqual(left[at]);
      expect(state.drawPile.toReversed()).toEqual([...left.slice(at + 1), ...left.slice(0, at)]);
      return at;
    });
    expect(Math.max(...passedOver)).toBeGreaterThan(1);
  });
});

describe('a turn of Uno', () => {
  it('takes the colour, the value, a Wild or a draw', () => {
    const state = table('5 R', ['1 R, 1 R, 5 B, 6 B, 13 W, 14 W', '1 Y']);
    expect(names(rules.legalActions(state, 0).slice(0, -1))).toBe(
      '1 R, 5 B, 13 R, 13 Y, 13 G, 13 B',
    );
    expect(whyNot(state, 'draw')).toBeUndefined();
    expect(whyNot(state, '6 B')).toContain('neither the value nor the colour of 5 R');
    expect(whyNot(state, '2 R')).toContain('not in the hand');
    expect(whyNot(state, '13 W')).toContain('a wild needs one of the colours');
  });

  it('takes a Wild Draw Four only from a hand without the colour, even on another', () => {
    expect(whyNot(table('5 R', ['14 W, 5 B, 13 W', '1 Y']), '14 B')).toBeUndefined();
    expect(whyNot(table('5 R', ['14 W, 0 R', '1 Y']), '14 B')).toContain('current colour');
    expect(whyNot(table('14 R', ['14 W, 0 R', '1 Y']), '14 B')).toContain('current colour');
  });

  it("follows a wild's named colour", () => {
    const state = act(table('5 R', ['13 W, 1 R', '1 Y, 5 R']), '13 Y');
    expect(rules.legalActions(state, 1)).toEqual([parseCard('1 Y'), 'draw']);
  });

  it.each([
    ['7 R', 4, { mover: 1, direction: 1 }, 1],
    ['10 R', 4, { mover: 2, direction: 1 }, 1],
    ['10 R', 2, { mover: 0, direction: 1 }, 1],
    ['11 R', 4, { mover: 3, direction: -1 }, 1],
    ['11 R', 2, { mover: 0, direction: -1 }, 1],
    ['12 R', 4, { mover: 2, direction: 1 }, 3],
    ['13 B', 4, { mover: 1, direction: 1 }, 1],
    ['14 B', 4, { mover: 2, direction: 1 }, 5],
  ])('after %s among %i goes to %j, and the next seat holds %i', (card, seats, expected, held) => {
    const hands = [`${card.replace('B', 'W')}, 1 Y`, ...Array(seats - 1).fill('12 Y')];
    const state = act(table('5 R', hands), card);
    expect(state).toMatchObject(expected);
    expect(sizesIn(state)[1]).toBe(held);
  });

  it('lets only a playable card just drawn follow a draw', () => {
    const drawing = (pile) => act(table('5 R', ['1 R', '1 Y'], { pile }), 'draw');
    expect(rules.legalActions(drawing('2 R'), 0)).toEqual([parseCard('2 R'), 'keep']);
    expect(whyNot(drawing('2 R'), '1 R')).toContain('only the card just drawn, 2 R');
    expect(whyNot(drawing('2 R'), 'draw')).toContain('already');
    expect(act(drawing('2 R'), '2 R')).toMatchObject({ mover: 1, turns: 1, top: parseCard('2 R') });
    expect(act(drawing('2 R'), 'keep')).toMatchObject({ mover: 1, turns: 1, hasDrawn: false });
    expect([drawing('2 B').mover, drawing('14 W').mover]).toEqual([1, 1]);
  });

  it('refills the pile from all discards but the top, and takes what there is', () => {
    const state = table('13 R', ['14 W, 1 Y', '2 Y'], { pile: '3 G', discards: '4 G' });
    const [, , ...refilled] = act(state, '14 B').players[1].hand;
    expect(names(state.players[1].hand)).toMatch(/^2 Y, 3 G/);
    expect(refilled.map(makeCard).sort()).toEqual(['13 W', '4 G']);
    expect(state).toMatchObject({ drawPile: [], discards: [], top: parseCard('14 B') });
    expect(sizesIn(act(state, 'draw'))).toEqual([1, 4]);
    expect(state.mover).toBe(1);
  });
});

describe('the end of Uno', () => {
  it('scores the other hands after a last Draw Two, and ranks them by their points', () => {
    const state = act(table('5 R', ['12 R', '10 B', '0 Y', '13 W', '0 G']), '12 R');
    expect(resultOf(state)).toEqual([
      [1, 73],
      [4, 0],
      [2, 0],
      [5, 0],
      [2, 0],
    ]);
  });

  it('comes after 2,000 turns, with a draw between those with the fewest points', () => {
    const ending = (hand) => act(table('5 R', ['1 R, 3 B', hand, '9 Y'], { turns: 1999 }), '1 R');
    expect(rules.outcome(table('5 R', ['1 R', '2 R'], { turns: 1999 }))).toBeUndefined();
    expect(resultOf(ending('2 G'))).toEqual([
      [2, 0],
      [1, 12],
      [3, 0],
    ]);
    expect(resultOf(ending('3 G'))).toEqual([
      [1, 0],
      [1, 0],
      [3, 0],
    ]);
  });

  it('puts a forfeited hand under the pile, and plays on as if its seat were gone', () => {
    const state = table('5 R', ['11 R, 12 R', '1 Y, 2 Y', '3 Y'], { pile: '1 G, 2 G' });
    rules.applyFault(state, 1, FAULT);
    expect(names(state.drawPile.slice(-2))).toBe('2 G, 1 G');
    expect(act(state, '11 R').mover).toBe(0);
    expect(sizesIn(act(state, '12 R'))).toEqual([0, 0, 3]);
    expect(resultOf(state)).toEqual([
      [1, 6],
      [3, 0],
      [2, 0],
    ]);
  });

  it('does not offer the next seat the card that a forfeiting one drew', () => {
    const state = act(table('5 R', ['1 Y', '2 Y', '3 Y'], { pile: '1 R' }), 'draw');
    rules.applyFault(state, 0, FAULT);
    expect(rules.legalActions(state, 1)).toEqual(['draw']);
  });

  it('gives a sole survivor no points, and is a draw if there is none', () => {
    const state = table('5 R', ['1 Y', '2 Y', '3 Y']);
    for (const seat of [0, 1]) rules.applyFault(state, seat, FAULT);
    expect(resultOf(state)).toEqual([
      [2, 0],
      [2, 0],
      [1, 0],
    ]);
    rules.applyFault(state, 2, FAULT);
    expect(resultOf(state)).toEqual([
      [1, 0],
      [1, 0],
      [1, 0],
    ]);
  });
});
