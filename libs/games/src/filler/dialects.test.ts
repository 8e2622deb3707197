// The expected pieces are those of 01-edu's engine, and the numbers those of Go's math/rand.

import { answering } from '#test/filler.ts';
import { bundledGame } from '#test/games.ts';
import { playLines } from '#test/lines.ts';
import { parseOptions, positions } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { checkConformance } from '../index.ts';
import { firstDrawBelow, takeEduPiece } from './edu-pieces.ts';
import { filler } from './index.ts';
import { rowsOf } from './maps.ts';
import { pieceLines } from './protocol.ts';

const dialect = '01-edu';
const optionsOf = (given) => parseOptions(filler.rules.options, given);

describe('options', () => {
  it("are as they always were in 42's dialect, named or not", () => {
    const before = '{"map":"map00","scoring":"pieces","seed":null,"lowercase":false,"wrap":true}';
    for (const given of [{}, { dialect: 42 }, { dialect: null }])
      expect(JSON.stringify(optionsOf(given).options)).toBe(before);
  });

  it("take 01-edu's defaults, which those that are given replace", () => {
    expect(optionsOf({ wrap: true, scoring: null, Dialect: '01-EDU' }).options).toEqual({
      dialect,
      map: 'map00',
      scoring: 'cells',
      seed: null,
      lowercase: true,
      wrap: true,
    });
  });

  it("know a standard map by its text, in that map's dialect only", () => {
    const text = `${rowsOf('map01', dialect).join('\n')}\n`;
    const map = text.replace('O', '@').replace('X', '$');
    expect(optionsOf({ dialect, map }).options.map).toBe('map01');
    expect(optionsOf({ map }).options.map).toBe(text);
    const original = `${rowsOf('map01').join('\n')}\n`;
    expect(optionsOf({ dialect, map: original }).options.map).toBe(original);
  });

  it("keep @ and $ as walls of 42's maps, and refuse walls in 01-edu's", () => {
    expect(optionsOf({ map: 'O@$X\n' }).options.map).toBe('O@$X\n');
    expect(optionsOf({ dialect, map: 'O@$X\n' }).problem).toContain('no walls');
  });
});

describe("01-edu's pieces", () => {
  it.each([
    [0, 100, 74],
    [42, 100, 5],
    [2 ** 31 - 1, 100, 74],
    [2 ** 32 - 1, 100, 81],
    [3, 1_500_000_000, 1_401_513_977],
  ])('draw with the seed %i below %i what Go draws', (seed, bound, drawn) => {
    expect(firstDrawBelow(seed, bound)).toBe(drawn);
  });

  it.each([
    [15, 20, ['OO../OO../O...', 'OO', 'OOO/OOO/.OO', '..OO/..OO', 'O/O/.']],
    [30, 40, ['....O.../...OO.../....O.../....O.../.OOO..../........', 'OO.', '.OO.']],
    [100, 99, ['.../O../OO./OO./OO./O..']],
  ])("are the engine's for -s 42 on %i by %i", (height, width, pieces) => {
    const supply = { nextSeed: 42 };
    const next = () => pieceLines(takeEduPiece(supply, { height, width }), dialect);
    expect(pieces.map(() => next().slice(1).join('/'))).toEqual(pieces);
  });
});

describe("01-edu's rules", () => {
  // On a map this small, every piece is one cell above another.
  const MAP = '@...\n....\n...$\n';
  const CRASH = { kind: 'crash', message: 'it exited' };
  const TIMEOUT = { kind: 'timeout', message: 'it is late' };

  function play(first, second, map = MAP) {
    const bots = [answering(...first), answering(...second)];
    const match = playLines(filler, bots, { options: { dialect, map } });
    const setup = { seats: 2, options: match.options, seed: 1 };
    const { state } = [...positions(filler.rules, setup, match.replay)].at(-1);
    expect(filler.rules.outcome(state)).toEqual(match.outcome);
    const result = match.outcome.map(({ rank, score }) => `#${rank} ${score}`).join(', ');
    return { ...match, state, result, faults: match.replay.faults };
  }

  it("send the width first, and each player's last piece in lower case until its next answer", () => {
    const { heard, result } = play(['0 0', '9 9'], ['3 1', '3 0', '0 0']);
    const turn = (...rows) => ['Anfield 4 3:', '    0123', ...rows, 'Piece 1 2:', 'O', 'O'];
    expect(heard[0].slice(9)).toEqual(turn('000 a...', '001 a..s', '002 ...s'));
    expect(heard[1].slice(17)).toEqual(turn('000 @..s', '001 @..s', '002 ...$'));
    expect(result).toBe('#2 2, #1 3');
  });

  it('do not wrap, and name cells by x and y', () => {
    expect(play(['0 -1'], ['0 0']).faults[0].message).toBe(
      'the piece at x 0, y -1 is off the board',
    );
  });

  it.each([[CRASH], [TIMEOUT], ['no move'], ['0 1 '], ['0 1\r'], ['+0 1']])(
    'take the match from the leader for %j, even after the other is out',
    (failure) => {
      const { result, faults } = play(['0 0', '0 1', failure], ['0 0']);
      expect(result).toBe('#2 3, #1 1');
      expect(faults.at(-1)).toMatchObject({ seat: 0 });
      expect(faults.at(-1).excused).toBeUndefined();
    },
  );

  it('end the match at once for a timeout', () => {
    const { result, heard } = play(['0 0'], [TIMEOUT]);
    expect([result, heard[0].length]).toEqual(['#1 2, #2 1', 9]);
  });

  it('count "no move" as giving up where there was one, and as nothing where there was none', () => {
    const { faults } = play(['0 0', '0 1', '0 0'], ['3 1', '0 0']);
    expect(faults.map(({ seat, excused, gaveUp }) => [seat, excused, gaveUp])).toEqual([
      [1, true, true],
      [0, true, undefined],
    ]);
  });

  it('are drawn in their own letters and order', () => {
    const { state, options, replay } = play(['0 0', CRASH], ['3 1']);
    expect(filler.describeAction(replay.turns[1][1], options)).toBe('3 1');
    expect(filler.drawText(state).slice(1, 3)).toEqual([
      '000 @...   A (@)      1      2  forfeited',
      '001 @..s   B ($)      1      2  out',
    ]);
  });

  it('conform', () => {
    const bench = { game: bundledGame('filler'), seats: 2, ...optionsOf({ dialect }) };
    const { findings } = checkConformance(bench, { orderly: [] });
    expect(findings.filter(({ problem }) => problem !== null)).toEqual([]);
  });
});
