import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { afterMoves, newGame, positionOf, randomGame } from '#test/hive.ts';
import { drawText } from './drawing.ts';
import { whyIllegalIn } from './illegal.ts';
import { actionsIn } from './moves.ts';
import { BUGS, PASS, START, after, neighboursOf, surrounded } from './position.ts';
import { rules, stateAt } from './rules.ts';

const DEPTH = process.env.LUDUS_TEST_DEEP ? 6 : 5;

/** The number of move sequences of each length up to `depth`. */
function perft(start, depth, tournament) {
  const counts = new Array(depth).fill(0);
  const visit = (position, level) => {
    // It takes seven pieces to surround a queen.
    if (position.ply >= 7 && surrounded(position).length > 0) return;
    const actions = actionsIn(position, tournament);
    counts[level] += actions.length;
    if (level + 1 < depth) for (const action of actions) visit(after(position, action), level + 1);
  };
  visit(start, 0);
  return counts;
}

describe('perft', () => {
  it("matches Mzinga's published series under the tournament opening", () => {
    const series = [4, 96, 1440, 21_600, 516_240, 12_219_480];
    expect(perft(START, DEPTH, true)).toEqual(series.slice(0, DEPTH));
  });

  it('matches with the queen allowed first', () => {
    const series = [5, 150, 2220, 32_856, 775_896, 18_046_806];
    expect(perft(START, DEPTH, false)).toEqual(series.slice(0, DEPTH));
  });

  it.each([
    [
      [29, 516, 17_042],
      String.raw`wB1;bS1 \wB1;wQ wB1-;bB1 -bS1;wQ wB1/;bB2 \bS1;wB1 bB1\;bQ bB2/;wB1 bB1;bG1 -bQ;wB1 bB2;bB1 wB1;wB2 wQ-;bB1 bS1;wB2 wQ;bB1 wB1;wB2 wQ/;bB1 bQ\;wB2 wQ`,
    ],
    [
      [42, 2196, 102_028],
      String.raw`wB1;bG1 -wB1;wA1 wB1/;bB1 -bG1;wB2 \wA1;bA1 bB1\;wQ wA1\;bQ /bA1;wS1 wQ\;bB2 bA1\;wB2 wA1/;bB1 bG1;wA2 -wB2;bB2 bA1;wB2 wA2;bG2 -bB2;wB2 wA2/;bB2 bB1;wB2 wA2;bB2 bA1;wB2 wA1/;bB2 bB1;wB2 wA2;bB2 wB1;wB2 wA1`,
    ],
  ])('gives %j in a position with a beetle gate', (series, moves) => {
    expect(perft(afterMoves(moves).position, 3, true)).toEqual(series);
  });
});

describe('an illegal action', () => {
  const LINE = 'wA@-2,0 wQ@-1,0 wB@0,0 bG@1,0 bQ@2,0';
  /** Five pieces round 0,0, which is open to the east. */
  const CAVE = 'bQ@1,-1 bA@0,-1 wQ@-1,0 bG@-1,1 bS@0,1';

  it.each([
    ['', 'play A 1,0', 'the first piece goes on 0,0'],
    [LINE, 'play Q -3,0', 'none left in hand'],
    [LINE, 'play G -1,0', 'on an empty cell'],
    [LINE, 'play G 9,9', 'must touch the hive'],
    [LINE, 'play G 0,1', 'only its own colour'],
    ['wA@0,0 wAbB@-1,0 wQ@1,0', 'play G -2,0', 'only its own colour'],
    ['wA@-2,0 wA@-1,0 wA@0,0 bG@1,0', 'play G -3,0', 'by the fourth turn'],
    ['wA@0,0 bG@1,0', 'move 0,0 0,1', 'before its queen is placed'],
    [LINE, 'move 5,5 0,1', 'no piece on 5,5'],
    [LINE, 'move 2,0 2,-1', "it is Black's"],
    [LINE, 'move 0,0 0,1', 'would split the hive'],
    [LINE, 'move -2,0 -2,0', 'must leave its cell'],
    [LINE, 'move -2,0 -1,0', 'only a beetle climbs'],
    [LINE, 'move -2,0 -3,0', 'would not touch the others'],
    [`${CAVE} wA@-2,0`, 'move -2,0 0,0', 'too narrow to slide through'],
    [`${CAVE} wB@0,0`, 'move 0,0 1,0', 'cannot slide between 1,-1 and 0,1'],
    ['wQ@0,0 bG@1,0 bQ@2,0', 'move 0,0 2,-1', 'a queen moves one cell'],
    ['wG@0,0 wQ@1,0 bQ@2,0', 'move 0,0 0,1', 'first empty cell; this one reaches only 3,0'],
    ['wQ@0,0 bA@0,-1 bA@1,-2 bA@2,-2 bQ@2,-1', 'move 0,0 1,0', 'lose contact'],
    ['wQwB@0,0 bAbB@1,-1 bQbB@0,1', 'move 0,0 1,0', 'beetle gate'],
    // A move that the original HTTP bot made.
    [
      'wQ@0,0 wS@-1,0 wS@0,-1 wB@-1,-1 bS@1,0 bG@1,1 bQ@2,1 bA@3,0',
      'move 0,-1 3,-1',
      'exactly three slides, never turning back; this one reaches only 2,0 and -2,-1',
    ],
  ])('in "%s", %s names its rule', (board, action, rule) => {
    expect(whyIllegalIn(positionOf(board), action.split(' '), false)).toContain(rule);
  });

  it('is the queen on a first turn only under the tournament opening', () => {
    expect(afterMoves('wQ;bQ wQ-').position.ply).toBe(2);
    for (const moves of ['wQ', 'wA1;bQ wA1-'])
      expect(() => afterMoves(moves, { tournamentOpening: true })).toThrow('tournament opening');
  });

  it('is a pass, unless nothing else is possible', () => {
    expect(whyIllegalIn(positionOf(LINE), PASS, false)).toContain('may pass only when');
    const buried = positionOf('wQbB@0,0 bQ@1,0');
    expect(actionsIn(buried, false)).toEqual([PASS]);
    expect(whyIllegalIn(buried, PASS, false)).toBeUndefined();
  });

  it('is any JSON value that is not listed as legal', () => {
    const word = fc.oneof(
      fc.constantFrom('play', 'move', 'pass', 'A', '__proto__', '-2,0', '-0,1', ' -3,0', null),
      fc.jsonValue({ maxDepth: 1 }),
    );
    const position = positionOf(LINE);
    const legal = actionsIn(position, false).map((action) => JSON.stringify(action));
    fc.assert(
      fc.property(fc.oneof(word, fc.array(word), fc.tuple(word, word, word)), (value) => {
        const isRefused = Boolean(whyIllegalIn(position, value, false));
        expect(isRefused).toBe(!legal.includes(JSON.stringify(value)));
      }),
      { numRuns: 500 },
    );
  });

  it('is every other placement or move near the hive', () => {
    for (const { state, legal } of randomGame(3, { maxPlies: 100 })) {
      if (state.position.ply % 20 !== 7) continue;
      const cells = Object.keys(state.position.board);
      const allowed = [...new Set(cells.flatMap(neighboursOf))]
        .flatMap((to) => [
          ...BUGS.map((bug) => ['play', bug, to]),
          ...cells.map((from) => ['move', from, to]),
        ])
        .filter((action) => rules.whyIllegal(state, 1, action) === undefined);
      expect(allowed.sort()).toEqual(legal.toSorted());
    }
  });
});

describe('the end', () => {
  const RING = 'bQ@0,0 wA@1,-1 wA@0,-1 bA@-1,0 bA@-1,1';
  function ranksAfter(board, action, ply, maxPlies = 300) {
    const state = stateAt(positionOf(board, ply), [], { maxPlies });
    expect(rules.whyIllegal(state, ply % 2, action)).toBeUndefined();
    rules.apply(state, [action, action]);
    return rules.outcome(state)?.map(({ rank }) => rank);
  }

  it('is a loss for a surrounded queen, whoever moved, and even on the last ply', () => {
    const closing = ['move', '1,1', '1,0'];
    expect(ranksAfter(`${RING} wQ@0,1 wB@1,1`, closing, 20, 21)).toEqual([1, 2]);
    expect(ranksAfter(`${RING} wQ@0,1 bB@1,1`, closing, 21)).toEqual([1, 2]);
  });

  it('is a draw when one move surrounds both queens', () => {
    const board = `${RING} wQ@0,1 bG@-1,2 bG@0,2 wSwB@1,1`;
    expect(ranksAfter(board, ['move', '1,1', '1,0'], 20)).toEqual([1, 1]);
  });

  it('is a draw at the cap', () => {
    const step = ['move', '0,1', '1,0'];
    expect(ranksAfter('bQ@0,0 wQ@0,1', step, 20, 21)).toEqual([1, 1]);
    expect(ranksAfter('bQ@0,0 wQ@0,1', step, 20, 22)).toBeUndefined();
  });

  it("is a draw at a position's third occurrence", () => {
    const opening = 'wA1;bA1 wA1-;wQ -wA1;bQ bA1-';
    const shuffle = String.raw`;wQ \wA1;bQ bA1/;wQ -wA1;bQ bA1-`;
    const moves = opening + shuffle + shuffle;
    expect(rules.outcome(afterMoves(moves.replace(/;[^;]*$/, '')))).toBeUndefined();
    expect(rules.outcome(afterMoves(moves)).map(({ rank }) => rank)).toEqual([1, 1]);
  });
});

it('draws openings from the seed, legal and without a queen', () => {
  const openings = Array.from({ length: 30 }, (_, seed) => newGame({ openingPlies: 6 }, seed));
  expect(new Set(openings.map(({ history }) => String(history))).size).toBe(30);
  for (const { history } of openings) {
    expect(history.map(([, bug]) => bug).join('')).toMatch(/^[BSAG]{6}$/);
    history.reduce((position, action) => {
      expect(whyIllegalIn(position, action, true)).toBeUndefined();
      return after(position, action);
    }, START);
  }
});

it('draws hexagons, with the latest piece in brackets and each stack spelt out', () => {
  const state = afterMoves('wQ;bQ wQ-;wB1 /wQ;bA1 bQ/;wB1 wQ;bG1 bQ\\');
  expect(`\n${drawText(state).join('\n')}`).toBe(`
         .--'--.
         | bA  |
         |2,-1 |
.--'--.--'--.--'
| wB2 | bQ  |
| 0,0 | 1,0 |
'--.--'--.--'--.
         |[bG] |
         | 1,1 |
         '--.--'
0,0: wB on wQ
A (White) holds B SS AAA GGG
B (Black) holds BB SS AA GG`);
});
