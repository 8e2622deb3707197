import { describe, expect, it } from 'vitest';
import { generateBoard } from './board.ts';
import { MOVES, rules } from './rules.ts';

const { EAST, NORTH, WEST, SOUTH, TAKE, PASS } = MOVES;

const placesOf = ({ cells }, type) =>
  cells
    .flatMap((column, x) => column.flatMap((cell, y) => (cell === type ? `${x},${y}` : [])))
    .join(' ');

describe("the original's numbered boards", () => {
  it.each([
    [1, 7, 6, 4, { x: 4, y: 3 }, '4,1', '2,2 3,3 4,4'],
    [123, 14, 5, 5, { x: 1, y: 3 }, '11,3', '1,0 7,1 10,0'],
    [582772, 8, 9, 3, { x: 5, y: 4 }, '0,3', '2,7 6,8 7,2'],
  ])('include number %i', (number, width, height, types, start, first, second) => {
    const board = generateBoard(number, 'small');
    expect(board).toMatchObject({ width, height, start, totals: [1, 3, 5, 7, 9].slice(0, types) });
    expect([placesOf(board, 1), placesOf(board, 2)]).toEqual([first, second]);
  });

  it.each([
    ['small', 5, 15],
    ['medium', 10, 20],
    ['large', 15, 40],
  ])('have %s sides from %i to %i', (size, least, most) => {
    const sides = Array.from({ length: 300 }, (_, number) => generateBoard(number, size)).flatMap(
      ({ width, height }) => [width, height],
    );
    expect([Math.min(...sides), Math.max(...sides)]).toEqual([least, most]);
  });
});

/** Board 1 is 7 by 6, with four types, a start at 4,3 and a banana to the west of it. */
function after(turns, held = undefined) {
  const state = rules.setup(2, { board: 1, size: 'small', window: false });
  held?.forEach((amounts, seat) => Object.assign(state.robots[seat].held, amounts));
  for (const turn of turns) rules.apply(state, turn);
  return state;
}

const times = (count, turn) => new Array(count).fill(turn);
const ranksOf = (state) => rules.outcome(state)?.map(({ rank }) => rank);
const bananas = ({ robots }) => robots.map(({ held }) => held[1]);

describe('a turn', () => {
  it('splits a fruit that both take', () => {
    const state = after([
      [WEST, WEST],
      [TAKE, TAKE],
    ]);
    expect(bananas(state)).toEqual([0.5, 0.5]);
    expect(state.board.cells[3][3]).toBe(0);
  });

  it('gives a fruit to one that takes it, and none to one that only stands on it', () => {
    expect(
      bananas(
        after([
          [WEST, WEST],
          [PASS, TAKE],
          [TAKE, TAKE],
        ]),
      ),
    ).toEqual([0, 1]);
  });

  it('gives each a whole fruit on different cells', () => {
    expect(
      bananas(
        after([
          [WEST, SOUTH],
          [TAKE, TAKE],
        ]),
      ),
    ).toEqual([1, 1]);
  });

  it('stops robots at the edges', () => {
    const { robots } = after([...times(9, [EAST, WEST]), ...times(9, [SOUTH, NORTH])]);
    expect(robots).toMatchObject([
      { x: 6, y: 5 },
      { x: 0, y: 0 },
    ]);
  });
});

describe('the end', () => {
  it.each([
    ['goes on while the trailer could still draw', [1, 2, 0, 0], [0, 0, 0, 0], undefined],
    ['comes as soon as a win is certain', [1, 2, 3, 0], [0, 0, 0, 0], [1, 2]],
    ['counts a tied type for nobody', [0.5, 0, 0, 3.5], [0.5, 2, 2.5, 3.5], [2, 1]],
    ['is a draw with fruit left, if it can change nothing', [1, 2, 0, 0], [0, 0, 3, 4], [1, 1]],
  ])('%s', (_name, mine, theirs, ranks) => {
    expect(ranksOf(after([], [mine, theirs]))).toEqual(ranks);
  });

  it('comes after 100 turns without a take, and goes to whoever leads', () => {
    const opening = [
      [WEST, PASS],
      [TAKE, PASS],
    ];
    expect(ranksOf(after([...opening, ...times(99, [PASS, PASS])]))).toBeUndefined();
    expect(ranksOf(after([...opening, ...times(100, [PASS, PASS])]))).toEqual([1, 2]);
  });

  it('is a loss for a seat that fails, however far ahead, and a draw if both do', () => {
    const state = after([], [[1, 2, 0, 0]]);
    rules.applyFault(state, 0);
    expect(ranksOf(state)).toEqual([2, 1]);
    rules.applyFault(state, 1);
    expect(ranksOf(state)).toEqual([1, 1]);
  });
});
