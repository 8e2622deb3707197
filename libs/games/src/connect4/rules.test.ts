import { describe, expect, it } from 'vitest';
import { drawText } from './drawing.ts';
import { rules } from './rules.ts';

/** By moves from 1: distinct boards, those of them that are won, and sequences of moves. */
const COUNTS = {
  // The boards are OEIS A212693.
  '7x6': [
    [7, 0, 7],
    [49, 0, 49],
    [238, 0, 343],
    [1120, 0, 2401],
    [4263, 0, 16_807],
    [16_422, 0, 117_649],
    [54_859, 728, 823_536],
    [184_275, 1892, 5_673_234],
    [558_186, 19_412, 39_394_572],
  ],
  '9x5': [
    [9, 0, 9],
    [81, 0, 81],
    [477, 0, 729],
    [2745, 0, 6561],
    [12_285, 0, 59_049],
    [55_980, 0, 531_432],
    [214_182, 2070, 4_782_456],
    [827_388, 6648, 42_553_080],
    [2_783_407, 78_545, 380_224_368],
  ],
};
/** Deep enough for a full column on both boards, and for wins on one. All nine take a minute. */
const DEPTHS = process.env.LUDUS_TEST_DEEP ? { '7x6': 9, '9x5': 9 } : { '7x6': 7, '9x5': 6 };

function drop(state, column) {
  const [mover] = rules.toAct(state);
  rules.apply(state, mover === 0 ? [column, null] : [null, column]);
  return state;
}

const after = (moves, size = '9x5') =>
  [...moves].map(Number).reduce(drop, rules.setup(2, { size }));
const ranksAfter = (moves, size) => rules.outcome(after(moves, size))?.map(({ rank }) => rank);

const keyOf = ({ columns }) =>
  String.fromCharCode(...columns.map((discs) => discs.reduce((code, seat) => 2 * code + seat, 1)));

/** Each board is kept as one way to reach it, which is far smaller than a state. */
function countPositions(size, depth) {
  const counts = [];
  let boards = [{ moves: '', ways: 1, isWon: false }];
  while (counts.length < depth) {
    const next = new Map();
    for (const { moves, ways } of boards.filter(({ isWon }) => !isWon)) {
      const state = after(moves, size);
      for (const column of rules.legalActions(state)) {
        const { columns, height, discs } = state;
        const copy = columns.with(column - 1, columns[column - 1].slice());
        const child = drop({ columns: copy, height, discs, lost: [false, false] }, column);
        const key = keyOf(child);
        const known = next.get(key);
        if (known) known.ways += ways;
        else next.set(key, { moves: moves + column, ways, isWon: !!rules.outcome(child) });
      }
    }
    boards = [...next.values()];
    const sequences = boards.reduce((sum, { ways }) => sum + ways, 0);
    counts.push([boards.length, boards.filter(({ isWon }) => isWon).length, sequences]);
  }
  return counts;
}

describe('the rules of Connect 4', () => {
  it.each(Object.entries(DEPTHS))('reach the known positions of %s in %i moves', (size, depth) => {
    expect(countPositions(size, depth)).toEqual(COUNTS[size].slice(0, depth));
  });

  it.each([
    ['a column', '5151515', [1, 2]],
    ['a row at the right edge', '6677889', [1, 2]],
    ['a rising diagonal', '12233434494', [1, 2]],
    ['a falling diagonal', '98877676616', [1, 2]],
    ['five, joined in the middle', '112244553', [1, 2]],
    ['a column, by the second player', '15151525', [2, 1]],
  ])('end at once with %s', (_, moves, ranks) => {
    expect(ranksAfter(moves.slice(0, -1))).toBeUndefined();
    expect(ranksAfter(moves)).toEqual(ranks);
  });

  it('let no line run round the edge of the board', () => {
    expect(ranksAfter('8899112')).toBeUndefined();
  });

  it.each([
    ['9x5', 72],
    ['7x6', 69],
  ])('know on %s the %i lines of four', (size, lines) => {
    const { columns, height } = after('', size);
    const cells = columns.flatMap((_, x) => Array.from({ length: height }, (_, y) => [x, y]));
    const steps = [-2, -1, 0, 1, 2].flatMap((dy) => [
      [0, dy],
      [1, dy],
      [2, dy],
    ]);
    const wins = cells.flatMap(([x, y]) =>
      steps.filter(([dx, dy]) => {
        const rest = [1, 2, 3].map((step) => [x + step * dx, y + step * dy]);
        if ((dx === 0 && dy >= 0) || rest.some(([a, b]) => !columns[a] || b < 0 || b >= height))
          return false;
        const state = after('', size);
        state.columns.forEach((discs, at) => discs.push(...Array(at === x ? y : height).fill(1)));
        for (const [a, b] of rest) state.columns[a][b] = 0;
        return drop(state, x + 1).lost[1];
      }),
    );
    expect(wins).toHaveLength(lines);
  });

  it('refuse a full column and one that is not there', () => {
    const [wide, classic] = [after('11111'), after('11111', '7x6')];
    expect(rules.whyIllegal(wide, 1, 1)).toBe('column 1 is full');
    expect(rules.whyIllegal(classic, 1, 1)).toBeUndefined();
    expect(rules.whyIllegal(wide, 1, 9)).toBeUndefined();
    expect(rules.whyIllegal(classic, 1, 8)).toBe('there is no column 8; they are 1 to 7');
  });

  it('draw the board with its bottom row last, and mark the latest disc', () => {
    expect(drawText(after('443', '7x6')).slice(-3)).toEqual([
      ' .  .  .  B  .  .  .',
      ' .  . [A] A  .  .  .',
      ' 1  2  3  4  5  6  7',
    ]);
  });
});
