import { describe, expect, it } from 'vitest';
import { positionOf, randomGame } from '#test/hive.ts';
import { whyIllegalIn } from '../illegal.ts';
import { actionsIn } from '../moves.ts';
import { START, SUPPLY, after, keyOf, surrounded } from '../position.ts';
import { Histories } from './histories.ts';
import { parseRequest } from './request.ts';

/** Where a history ends, if an engine would accept all of it. The first piece may lie anywhere. */
function endOf(history) {
  return history.reduce((position, action) => {
    const moved = position.ply === 0 ? [action[0], action[1], '0,0'] : action;
    expect(whyIllegalIn(position, moved, true) ?? surrounded(position)).toEqual([]);
    return after(position, action);
  }, START);
}

const shapeOf = (position) => keyOf(position).replace(/[QBSAG]/g, '');

describe('a request', () => {
  const request = (changes) => ({ move_number: 2, hand: [{}, {}], board: [], ...changes });

  it('is read as the PHP game writes it', () => {
    const board = { '0,0': [], '1, 0': [['0', 'q']], '2,0': { 0: [1, 'Q'], 2: [1, 'B'] } };
    expect(parseRequest(request({ move_number: '7', board, hand: [{ Q: 0 }, []] }))).toEqual({
      position: positionOf('wQ@1,0 bQbB@2,0', 7),
    });
    expect(parseRequest(request({ move_number: 0 }))).toEqual({ position: START });
  });

  it('holds no piece in hand that is on the board, but may hold fewer', () => {
    const hand = [SUPPLY, { ...SUPPLY, A: 1 }];
    const { position } = parseRequest(request({ hand, board: { '0,0': [[0, 'Q']] } }));
    expect(position.hands).toEqual([{ ...SUPPLY, Q: 0 }, hand[1]]);
  });

  it.each([
    [null, 'must be a JSON object'],
    [{ board: {} }, 'lacks move_number, hand'],
    [request({ move_number: -1 }), 'move_number must be'],
    [request({ board: null }), 'board must map'],
    [request({ board: { '0;0': [] } }), '"0;0" is not a cell'],
    [request({ board: { '0,0': [0, 'Q'] } }), '0,0 must hold a list of pieces'],
    [request({ board: { '0,0': [[2, 'Q']] } }), '0,0 must hold a list of pieces'],
    [request({ board: { '0,0': [[0, 'Q']], '0, 0': [[1, 'Q']] } }), 'given twice'],
    [request({ board: positionOf('wQbA@0,0').board }), 'the ant on 0,0 is on top'],
    [request({ board: positionOf('wQ@0,0 wQ@1,0').board }), 'White has too many queens'],
    [request({ board: positionOf('wQ@0,0 bQ@0,22').board }), 'further apart'],
    [request({ hand: [{}] }), 'hand must be [white, black]'],
    [request({ hand: [{}, { M: 1 }] }), `Black's "M"`],
    [
      request({ board: positionOf('bQ@0,0 wA@1,0 wA@1,-1 wA@0,-1 wG@-1,0 wG@-1,1 wQ@0,1').board }),
      "the game is over: Black's queen",
    ],
  ])('is refused with its cause: %#', (body, cause) => {
    expect(parseRequest(body).problem).toContain(cause);
  });
});

describe('the history that an engine is told', () => {
  it('is made up for an unseen position, legal and ending there', () => {
    for (const seed of [1, 2, 3]) {
      for (const { state } of randomGame(seed, { tournamentOpening: true, maxPlies: 130 })) {
        if (![0, 1, 4, 9, 30, 129].includes(state.position.ply)) continue;
        const { history } = new Histories().find(state.position);
        expect(keyOf(endOf(history))).toBe(keyOf(state.position));
      }
    }
  });

  it.each([true, false])('is the real one in a game that it follows (heeded: %s)', (heeded) => {
    const histories = new Histories();
    for (const { state, legal, action } of randomGame(4, {
      tournamentOpening: true,
      maxPlies: 20,
    })) {
      if (state.position.ply % 2 === 0) continue;
      expect(histories.find(state.position).history).toEqual(state.history);
      histories.follow(state.position, heeded ? action : legal[0]);
    }
  });

  it.each([
    ['wQ@0,0', 1, undefined],
    ['wQ@0,0 bQ@1,0', 2, 'B'],
    ['wQ@0,0 bA@1,0 wG@-1,0', 3, undefined],
    ['wQ@0,0 bQ@1,0 wB@-1,0', 3, 'B'],
    ['wQ@0,0 wG@-1,0 wG@-2,0 wG@-3,0 bG@1,0 bG@2,0 bG@3,0', 7, undefined],
  ])('renames a queen that came first in "%s"', (board, ply, queenAs) => {
    const position = positionOf(board, ply);
    const opening = new Histories().find(position);
    expect(shapeOf(endOf(opening.history))).toBe(shapeOf(position));
    expect(opening.queenAs).toBe(queenAs);
  });

  it('gives a side that moved such a queen the piece that it could have placed', () => {
    const real = positionOf('wA@0,0 wA@1,0 bQ@-1,0', 4);
    const { history } = new Histories().find(real);
    const offered = actionsIn(endOf(history), true);
    expect(history).toHaveLength(4);
    expect(offered.flatMap((action) => whyIllegalIn(real, action, false) ?? [])).toEqual([]);
  });

  it('names a queen that came first truly, once another game has the same board', () => {
    const position = positionOf('wQ@0,0 wA@-1,0 wG@-1,1 bQ@1,0 bA@2,0 bS@2,-1', 6);
    expect(keyOf(endOf(new Histories().find(position).history))).toBe(keyOf(position));
  });

  it.each([
    [positionOf('wA@0,0 bA@3,0'), 'the hive is split'],
    [{ ...START, hands: [SUPPLY, { ...SUPPLY, G: 2 }] }, "Black's G is neither in hand nor"],
    [positionOf('', 1), 'none was found'],
    [positionOf('wA@0,0 wA@1,0 wA@2,0 wG@3,0 bA@4,0'), 'none was found'],
  ])('is refused where no game leads: %#', (position, cause) => {
    expect(new Histories().find(position).problem).toContain(cause);
  });
});
