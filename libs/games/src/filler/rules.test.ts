import { answering } from '#test/filler.ts';
import { playLines } from '#test/lines.ts';
import { createRandom, parseOptions, positions } from '@ludus/match';
import fc from 'fast-check';
import { mersenne } from 'pure-rand/generator/mersenne';
import { describe, expect, it } from 'vitest';
import { filler } from './index.ts';
import { drawBelow, startSupply, takePiece } from './pieces.ts';
import { answerWords, pieceLines, protocol } from './protocol.ts';
import { rules } from './rules.ts';

function position(map, cells, options = {}) {
  const given = { map: `${map.replaceAll('/', '\n')}\n`, ...options };
  const state = rules.setup(2, parseOptions(rules.options, given).options, createRandom(1, 0));
  state.piece = { height: 3, width: 3, cells };
  return state;
}

describe('pieces', () => {
  const firstPieces = (height, width, seed, count) => {
    const supply = startSupply(seed);
    return Array.from({ length: count }, () =>
      pieceLines(takePiece(supply, { height, width })).slice(1).join('/'),
    );
  };

  it("draws Ruby's numbers", () => {
    const twister = mersenne(42);
    expect(Array.from({ length: 6 }, () => drawBelow(twister, 100))).toEqual([
      51, 92, 14, 71, 60, 20,
    ]);
  });

  it("makes the original's pieces for -s 42", () => {
    expect(firstPieces(15, 17, 42, 5)).toEqual(['.**', '..*/..*', '.**/...', '*../*..', '.**']);
    expect(firstPieces(24, 40, 42, 2)).toEqual(['.**....', '***/***/...']);
  });

  it('finds pieces for the smallest maps', () => {
    expect(firstPieces(1, 4, 1, 2)).toEqual(['**', '**']);
    expect(firstPieces(4, 1, 1, 2)).toEqual(['*/*', '*/*']);
  });

  it("takes its seed from the match's, unless one is set", () => {
    const heard = (seed, options) =>
      playLines(filler, ['centre', answering()], { seed, options }).heard;
    expect(heard(1, {})).not.toEqual(heard(2, {}));
    expect(heard(1, { seed: 0 })).toEqual(heard(2, { seed: 0 }));
  });
});

describe('placing', () => {
  const MAP = 'O..O/.#../OOX./....';
  // The middle row of the box, less its first cell.
  const DOMINO = [
    [1, 1],
    [1, 2],
  ];

  it.each([
    ['empty cells of the box above and left of the board', [-1, -1], undefined],
    ['a piece wrapped whole', [-1, -5], undefined],
    ['no overlap', [2, 0], 'covers 0 cells of O'],
    ['two overlaps', [1, -1], 'covers 2 cells of O'],
    ['the enemy', [1, 0], 'covers the X at 2 2'],
    ['a wall', [0, -1], 'covers the # at 1 1'],
    ['a cell past the right edge', [-1, 2], 'off the board'],
    ['a cell past the bottom', [3, 0], 'off the board'],
    ['a cell too far left to wrap', [-1, -6], 'off the board'],
    ['an empty row too far up to wrap', [-5, -1], 'off the board'],
  ])('judges %s', (_, corner, reason) => {
    expect(rules.whyIllegal(position(MAP, DOMINO), 0, corner)).toEqual(
      reason && expect.stringContaining(reason),
    );
  });

  it('wraps a piece across an edge, unless told not to', () => {
    const state = position('O.../..X.', DOMINO);
    expect(rules.whyIllegal(state, 0, [-1, -2])).toBeUndefined();
    rules.apply(state, [[-1, -2], null]);
    expect(state.board.rows).toEqual(['O..O', '..X.']);
    expect(filler.drawText(state)[1]).toMatch(/^000 o\.\.O {3}A \(O\) +1 +2$/);
    const strict = position('O.../..X.', DOMINO, { wrap: false });
    expect(rules.whyIllegal(strict, 0, [-1, -2])).toContain('off the board');
  });

  it('lists exactly the corners that are legal with no wrapping', () => {
    const row = fc.stringMatching(/^[.OX#]{5}$/);
    const cells = fc.subarray(
      [0, 1, 2].flatMap((y) => [0, 1, 2].map((x) => [y, x])),
      { minLength: 2, maxLength: 3 },
    );
    const corners = [-3, -2, -1, 0, 1, 2, 3, 4].flatMap((y, _, all) => all.map((x) => [y, x]));
    fc.assert(
      fc.property(row, row, cells, (one, other, piece) => {
        const state = position(`O...X/${one}/${other}/.....`, piece, { wrap: false });
        const legal = [...corners, 'stuck'].filter((action) => !rules.whyIllegal(state, 0, action));
        expect(rules.legalActions(state, 0).map(String).sort()).toEqual(legal.map(String).sort());
      }),
    );
  });
});

describe('going out', () => {
  const WALLED_IN = { map: 'O#....\n##....\n.....X\n' };
  const failing = (kind) => answering({ kind, message: kind });

  it.each([
    ['a wrong move', answering('0 0'), true],
    ['words', answering('I give up'), true],
    ['a crash', failing('crash'), true],
    ['a timeout', failing('timeout'), undefined],
  ])('with no room, by %s', (_, bot, excused) => {
    const { replay, outcome } = playLines(filler, [bot, 'centre'], { options: WALLED_IN });
    expect(replay.faults[0]).toMatchObject({ seat: 0, turn: 1 });
    expect(replay.faults[0].excused).toBe(excused);
    expect(replay.faults[0].gaveUp).toBeUndefined();
    expect(outcome.map(({ rank }) => rank)).toEqual([2, 1]);
  });

  it('is a fault while there is room, but the points stay and can win', () => {
    const crashing = answering('8 1', { kind: 'crash', message: 'gone' });
    const { replay, outcome } = playLines(filler, [crashing, answering('0 0')], {
      options: { seed: 42 },
    });
    expect(replay.faults.map(({ kind, excused }) => [kind, excused])).toEqual([
      ['illegal', undefined],
      ['crash', undefined],
    ]);
    expect(outcome).toEqual([
      { rank: 1, score: 1 },
      { rank: 2, score: 0 },
    ]);
  });

  it.each([
    ['0 0', true],
    ['-1 -1', true],
    ["Can't play", true],
    ['3 3', undefined],
    ['oops', undefined],
  ])('by %j, after a move and with room, is giving up: %s', (answer, gaveUp) => {
    const { replay } = playLines(filler, [answering('8 1', answer), 'centre'], {
      options: { seed: 42 },
    });
    const [{ seat, turn, excused, ...fault }] = replay.faults;
    expect([seat, turn, excused, fault.gaveUp]).toEqual([0, 3, gaveUp, gaveUp]);
  });

  it('is giving up on the first turn only where the box would hang over an edge', () => {
    const givesUp = (map) =>
      rules.givesUp(
        position(map, [
          [1, 0],
          [1, 1],
        ]),
        0,
        [0, 0],
      );
    expect(givesUp('O.../..../...X')).toBe(true);
    expect(givesUp('..../...O/...X')).toBe(true);
    expect(givesUp('..../..O./...X')).toBe(false);
  });

  it('leaves the other the same pieces whether a bot dies at start-up or on its first turn', () => {
    const dead = () => {
      throw { kind: 'crash', message: 'gone' };
    };
    const heard = (bot) => playLines(filler, ['centre', bot]).heard[0];
    expect(heard(dead)).toEqual(heard(failing('crash')));
  });

  it('happens under substitute only when there is no room', () => {
    const { replay, outcome } = playLines(filler, [answering(), answering()], {
      onIllegal: 'substitute',
    });
    expect(replay.faults.map(({ excused }) => excused)).toEqual([true, true]);
    expect(replay.substitutions).toHaveLength(outcome[0].score + outcome[1].score);
  });
});

it('scores the cells on the final board under scoring=cells', () => {
  const { outcome, options, replay } = playLines(filler, ['random', 'centre'], {
    options: { scoring: 'cells' },
  });
  const { state } = [...positions(rules, { seats: 2, options, seed: 1 }, replay)].at(-1);
  const board = state.board.rows.join('');
  expect(outcome.map(({ score }) => score)).toEqual(
    [/O/g, /X/g].map((own) => board.match(own).length),
  );
});

describe('the protocol', () => {
  it('greets a bot by its alias, and sends upper case unless asked', () => {
    const heard = (lowercase) =>
      playLines(filler, ['centre', answering()], {
        options: { map: 'O....X\n', seed: 1, lowercase },
        aliases: [undefined, './login.filler'],
      }).heard;
    expect(heard(false)[0][0]).toBe('$$$ exec p1 : [./bot.filler]');
    expect(heard(false)[1].slice(0, 4)).toEqual([
      '$$$ exec p2 : [./login.filler]',
      'Plateau 1 6:',
      '    012345',
      '000 OO...X',
    ]);
    expect(heard(true)[1][3]).toBe('000 oo...X');
  });

  it.each([
    [' +5\t05\r', [5, 5]],
    ['5abc 1_0', [5, 10]],
    ['foo -0', [0, 0]],
    ['\0-3 1__0\0', [-3, 1]],
  ])('reads %j as Ruby does', (reply, action) => {
    expect(protocol.converse({ seat: 0, options: {} }).read(reply)).toEqual({ action });
  });

  it.each(['', '8', '8,2', '8 2 0'])('wants two words, not %j', (reply) => {
    expect(answerWords(reply)).toBeUndefined();
  });
});

describe('the built-in bots', () => {
  it.each([
    ['centre', 'random'],
    ['heatmap', 'centre'],
  ])('%s beats %s from either seat, and neither faults', (stronger, weaker) => {
    for (let seed = 0; seed < 6; seed++) {
      const bots = seed % 2 ? [weaker, stronger] : [stronger, weaker];
      const options = { lowercase: seed > 3 };
      const { outcome, replay } = playLines(filler, bots, { seed, options });
      expect(outcome[1 - (seed % 2)].rank).toBe(2);
      expect(replay.faults.map(({ excused }) => excused)).toEqual([true, true]);
    }
  });

  it('heatmap always picks a placement of least summed distance to the enemy', () => {
    const { options, replay } = playLines(filler, ['heatmap', 'random']);
    for (const { turn, state } of positions(rules, { seats: 2, options, seed: 1 }, replay)) {
      const chosen = replay.turns[turn]?.[0];
      if (!chosen) continue;
      const enemy = state.board.rows.flatMap((row, y) =>
        [...row.matchAll(/X/g)].map(({ index }) => [y, index]),
      );
      const distance = (y, x) =>
        Math.min(...enemy.map(([ey, ex]) => Math.abs(ey - y) + Math.abs(ex - x)));
      const cost = ([top, left]) =>
        state.piece.cells.reduce((sum, [y, x]) => sum + distance(top + y, left + x), 0);
      expect(cost(chosen)).toBe(Math.min(...rules.legalActions(state, 0).map(cost)));
    }
  });
});
