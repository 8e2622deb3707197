import { createRandom, randomBelow } from '@ludus/match';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deal, joinsEdges } from './board.ts';
import { drawText } from './drawing.ts';
import { rules } from './rules.ts';

function start(seed = 1, coin = 0) {
  const random = createRandom(seed, 0);
  const state = { ...rules.setup(2, {}, random), coin };
  const view = () => rules.view(state, 0);
  /** A number is a bid for a tile on offer: the first for humans, the second for ogres. */
  function play(...bids) {
    const { round } = state;
    const turn = bids.map((bid, seat) =>
      typeof bid === 'number' ? { gold: bid, tile: view().offered[seat] } : bid,
    );
    rules.apply(state, turn, random);
    return round.turns.at(-1);
  }
  function winRound(seat) {
    const { round } = state;
    const last = round.tiles.find(({ id }) => id === view().offered[0]);
    const across = seat === 0 ? 'y' : 'x';
    for (const tile of round.tiles)
      if (tile !== last && tile[across] === last[across]) tile.owner = rules.sides[seat];
    play(...[0, 1].map((bidder) => (bidder === seat ? { gold: 1, tile: last.id } : 'pass')));
  }
  const drawRound = () => Array.from({ length: 7 }, () => play('pass', 'pass'));
  return { state, view, play, winRound, drawRound };
}

const winnersOf = ({ bids }) => bids.map(({ won }) => won);

it('deals by inserting before the end and popping, so that (0, 0) is in group A', () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = createRandom(randomBelow(createRandom(seed, 0), 2 ** 48), 0);
    const list = [];
    for (let i = 0; i < 49; i++)
      list.splice(Math.floor(random() * list.length), 0, 'ABCDEFG'[Math.floor(i / 7)]);
    const tiles = deal(createRandom(seed, 0));
    expect(tiles.map(({ group }) => group)).toEqual(list.reverse());
    expect([tiles[0].group, tiles[1].id, tiles[7].id]).toEqual(['A', '0.1', '1.0']);
  }
});

it.each([
  ['a zigzag', 'humans', '0.0 1.1 2.0 3.1 4.2 5.3 6.2', true],
  ["the other team's edges", 'ogres', '0.0 1.1 2.0 3.1 4.2 5.3 6.2', false],
  ['a chain that doubles back', 'ogres', '0.0 0.1 0.2 1.3 2.2 3.1 4.2 4.3 4.4 5.5 6.6', true],
  ['a gap', 'humans', '0.0 1.0 2.0 3.2 4.2 5.2 6.2', false],
  ['a step round the edge', 'humans', '0.6 1.6 2.0 3.0 4.0 5.0 6.0', false],
])('judges %s', (_name, owner, text, joined) => {
  const ids = text.split(' ');
  const tiles = deal(() => 0).map((tile) => (ids.includes(tile.id) ? { ...tile, owner } : tile));
  const [first] = tiles.filter((tile) => tile.owner);
  expect(joinsEdges(tiles, first)).toBe(joined);
});

describe('an auction', () => {
  it('sells one tile to the higher rounded bid, and charges only the buyer', () => {
    const { play, view } = start();
    const [, wanted] = view().offered;
    expect(play(10.4, 10.5)).toMatchObject({
      bids: [
        { gold: 10, won: false },
        { gold: 11, won: true },
      ],
      gold: [128, 117],
    });
    expect(view().tiles.filter(({ owner }) => owner)).toMatchObject([
      { id: wanted, owner: 'ogres' },
    ]);
    expect(view().group).toBe('B');
  });

  it.each([0, 0.49, 128.5, 1e300])('drops a bid of %d', (gold) => {
    expect(start().play(gold, 1).bids).toMatchObject([
      { invalidBid: true, invalidTile: false, won: false },
      { won: true },
    ]);
  });

  it('drops a bid for no tile, for one of another group and for one that is sold', () => {
    const { play } = start();
    const dropped = { invalidBid: false, invalidTile: true, won: false };
    expect(play({ gold: 9, tile: null }, { gold: 1, tile: '0.0' }).bids[0]).toMatchObject(dropped);
    expect(
      start().play(
        {
          gold: 9,
          tile: start()
            .view()
            .tiles.find(({ group }) => group === 'B').id,
        },
        1,
      ).bids[0],
    ).toMatchObject(dropped);
    for (let turn = 1; turn < 7; turn++) play('pass', 'pass');
    expect(play({ gold: 9, tile: '0.0' }, 1).bids[0]).toMatchObject(dropped);
  });

  it.each([0, 1])('passes the priority on only after a tie of valid bids, from seat %i', (coin) => {
    const { play, winRound } = start(1, coin);
    const first = [coin === 0, coin === 1];
    expect(winnersOf(play(5, 5))).toEqual(first);
    expect(winnersOf(play(200, 200))).toEqual([false, false]);
    play(6, 5);
    winRound(0);
    expect(winnersOf(play(5, 5))).toEqual(first.toReversed());
    expect(winnersOf(play(5, 5))).toEqual(first);
  });
});

describe('a match', () => {
  it('draws a round after seven turns without a sale, and starts afresh', () => {
    const { play, view, drawRound, state } = start();
    play(50, 'pass');
    const before = view();
    drawRound();
    expect([state.winners, before.turns.length]).toEqual([[null], 8]);
    expect(view()).toMatchObject({ round: 1, gold: 128, group: 'A', turns: [] });
    expect(view().tiles.map(({ group }) => group)).not.toEqual(
      before.tiles.map(({ group }) => group),
    );
  });

  it.each([
    [null, (match) => match.play('pass', 'pass')],
    [1, (match) => match.winRound(1)],
  ])('ends a round on its 41st turn, with the winner %s', (winner, lastTurn) => {
    const match = start();
    for (let turn = 0; turn < 40; turn++) match.play(turn % 6 === 0 ? 1 : 'pass', 'pass');
    expect(match.state.winners).toEqual([]);
    lastTurn(match);
    expect(match.state.winners).toEqual([winner]);
  });

  it.each([
    ['000', [1, 2], [3, 0]],
    ['01011', [2, 1], [2, 3]],
    ['--1--', [2, 1], [0, 1]],
    ['0-1--', [1, 1], [1, 1]],
  ])('ends after the rounds %s', (rounds, ranks, scores) => {
    const { state, winRound, drawRound } = start();
    for (const winner of rounds) {
      expect(rules.outcome(state)).toBeUndefined();
      if (winner === '-') drawRound();
      else winRound(Number(winner));
    }
    expect(rules.outcome(state)).toEqual(
      ranks.map((rank, seat) => ({ rank, score: scores[seat] })),
    );
  });

  it('switches a faulting bot off, and lets it keep its rounds', () => {
    const { state, winRound } = start();
    winRound(0);
    rules.applyFault(state, 0);
    expect([rules.toAct(state), rules.outcome(state)]).toEqual([[1], undefined]);
    expect(drawText(state)[1]).toContain('128 gold, 1 won, switched off');
    rules.applyFault(state, 1);
    expect(rules.outcome(state).map(({ rank }) => rank)).toEqual([1, 2]);
  });
});

it('shows neither team how the coin fell', () => {
  const { state } = start();
  const views = () => JSON.stringify([0, 1].map((seat) => rules.view(state, seat)));
  const before = views();
  state.coin = 1 - state.coin;
  expect(views()).toBe(before);
});

it('gives a reason for any JSON that is no action, and can apply the rest', () => {
  const near = fc.record({
    gold: fc.oneof(fc.double(), fc.jsonValue()),
    tile: fc.oneof(fc.constantFrom('0.0', '7.0', 3.1, null), fc.jsonValue()),
  });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), near), (action) => {
      const { state, play } = start();
      const reason = rules.whyIllegal(state, 0, action);
      if (reason === undefined) play(action, 'pass');
      else expect(reason).toMatch(/^an? (action|bid) /);
      expect(JSON.parse(JSON.stringify(state))).toEqual(state);
    }),
  );
  const { state } = start();
  for (const action of [[], 'PASS', { gold: 1 }, { gold: -1, tile: '0.0' }, { gold: 1, tile: 3.1 }])
    expect(rules.whyIllegal(state, 0, action)).toBeDefined();
});
