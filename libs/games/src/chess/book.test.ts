import { SECONDS, check, edits, mutate } from '#test/fuzz.ts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LineError } from '../book.ts';
import { book } from './book.ts';
import { legalMoves } from './board.ts';
import { NotationError, START_FEN, makeFen, parseFen } from './fen.ts';

function read(text, variant = 'standard') {
  const openings = [];
  const reader = book.createReader({ variant }, (opening) => openings.push(opening));
  text.split('\n').forEach((line, index) => reader.read(line, index + 1));
  reader.end();
  return openings;
}
const textsIn = (...given) => read(...given).map(({ text }) => text);

const SICILIAN = 'rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq';
const PGN = `[Event "One [1] \\"a\\""]
[Result "*"]

1. e4 {best by test;
 1-0 (they say)} c5 $1 2.Nf3!? (2. Nc3 Nc6 (2... e6) 3. g3) 2... d6 ; 3. h4
3. Bb5+ Bd7 4. 0-0 *

[FEN "${SICILIAN} - 0 2"]
2. Ng1-f3 1/2-1/2
1. d4 d5
[Event "?"]
1. g1f3
`;

it.each([
  [`${SICILIAN} -`, '0 1'],
  [`${SICILIAN} c6 0 2`, '0 2'],
  [`  ${SICILIAN}\t-  3   9 ; a remark`, '3 9'],
  [`${SICILIAN} - bm Nf3; id "7; 8"; hmvc 4; fmvn 12;`, '4 12'],
  [`# A title\n\n${SICILIAN} - 0 2 c0 "B20";\n\n`, '0 2'],
])('reads the EPD %j', (text, counters) => {
  expect(textsIn(text)).toEqual([`fen ${SICILIAN} - ${counters}`]);
});

it("reads a PGN's main lines, whatever stands between their moves", () => {
  expect(textsIn(PGN)).toEqual([
    'startpos moves e2e4 c7c5 g1f3 d7d6 f1b5 c8d7 e1g1',
    `fen ${SICILIAN} - 0 2 moves g1f3`,
    'startpos moves d2d4 d7d5',
    'startpos moves g1f3',
  ]);
});

it('reads an opening from each line that starts at move 1, also in UCI notation', () => {
  expect(
    textsIn('1. e4\n1. ... e5\n1. d4\n1... d5\n1.g1f3 a7a6 2.e2e3 a6a5 3.f1e2 a5a4 4.e1g1'),
  ).toEqual([
    'startpos moves e2e4 e7e5',
    'startpos moves d2d4 d7d5',
    'startpos moves g1f3 a7a6 e2e3 a6a5 f1e2 a5a4 e1g1',
  ]);
});

it('takes two ways to one position for one opening', () => {
  const [one, other, third] = read('1. e4 c5 2. Nf3 *\n1. Nf3 c5 2. e4 *\n1. e4 c5 *');
  expect(one.key).toBe(other.key);
  expect(third.key).toBe(read(`${SICILIAN} c6 0 2`)[0].key);
  expect(third.key).not.toBe(one.key);
});

it("reads both ways to write Chess960's castling rights", () => {
  const men = 'bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w';
  expect(textsIn(`${men} KQkq -\n${men} EGeg -`, 'chess960')).toEqual(
    Array(2).fill(`fen ${men} GEge - 0 1`),
  );
});

it.each([
  [`${SICILIAN} -\n\n${SICILIAN.replace('2p5', '2p4')} -`, 'line 3: rank 5 has 7 squares'],
  [`${SICILIAN} -\nrnbqkbnr/pp1p`, 'line 2: a position has 8 ranks'],
  [`My book\n${SICILIAN} -`, 'line 1: "My book" is neither a position in EPD nor'],
  [SICILIAN, 'line 1: a position has its men, a side to move'],
  [`${SICILIAN} d6`, 'line 1: no pawn has just passed "d6"'],
  [`${SICILIAN} - x1; hmvc many;`, 'line 1: "many" is no count of plies'],
  ['8/8/8/8/8/8/8/R3K3 w - -', 'line 1: Black has 0 kings'],
  ['k6P/8/8/8/8/8/8/4K3 w - -', 'line 1: there is a pawn on h8'],
  ['k7/8/8/8/8/8/8/R3K3 w - -', 'line 1: Black is in check, and it is not its turn'],
  ['1k6/8/8/8/8/8/8/R3K3 w K -', 'line 1: the right to castle "K" lacks its king or its rook'],
  ['1k6/8/8/8/8/8/8/R2K4 w Q -', 'line 1: the right to castle "Q" needs --set variant=chess960'],
  ['1. e4 e5 *\n\n1. d4 d5\n2. Ke3 *', 'line 4: the move "2. Ke3" is not legal'],
  ['1. d4 d5 2. Nf3 Nf6 3. Nd2 *', 'line 1: the move "3. Nd2" is ambiguous'],
  ['1. e4 *\n1. f3 e5 2. g4 Qh4# 0-1', 'line 2: the game is over already: Black wins by checkmate'],
  ['1. e4 {oh\n\n[Event "?"]\n1. d4 {ah} *', 'line 1: a "{" is never closed'],
  ['1. e4\n(1. d4 e5 *', 'line 2: a "(" is never closed'],
  ['[Event "?"]\n[White "Ad\n1. e4 *', 'line 2: "[White \\"Ad" is no tag'],
  ['[Variant "Chess960"]\n1. e4 *', 'line 1: the variant "Chess960" needs --set variant=chess960'],
  ['[Variant "Atomic"]\n1. e4 *', 'line 1: the variant "Atomic" is not chess'],
])('refuses %j with its line', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

describe('mangled text', { timeout: 180_000 + 1000 * SECONDS }, () => {
  const FENS = [START_FEN, `${SICILIAN} c6 0 2`, '4k2r/8/8/8/3pP3/8/8/R3K3 b Ah e3 0 9'];

  it('is refused as a FEN, or is a position that has moves and reads the same again', () => {
    const seen = new Set();
    check(3000, fc.constantFrom(...FENS), edits, fc.boolean(), (fen, changes, chess960) => {
      let position;
      try {
        position = parseFen(mutate(fen, changes), chess960);
      } catch (error) {
        seen.add('refused');
        return void expect(error).toBeInstanceOf(NotationError);
      }
      seen.add('read');
      expect(parseFen(makeFen(position, chess960), chess960)).toEqual(position);
      expect(legalMoves(position).length).toBeLessThan(219);
    });
    expect(seen.size).toBe(2);
  });

  it.each([PGN, FENS.join('\n')])(
    'is refused as a book with a line, or has only playable openings',
    (text) => {
      const seen = new Set();
      check(1500, edits, (changes) => {
        const mangled = mutate(text, changes);
        let openings;
        try {
          openings = textsIn(mangled);
        } catch (error) {
          seen.add('refused');
          expect(error).toBeInstanceOf(LineError);
          return void expect(error.line).toBeLessThanOrEqual(mangled.split('\n').length);
        }
        seen.add('read');
        expect(openings.flatMap((opening) => book.whyUnplayable(opening, {}) ?? [])).toEqual([]);
        expect(textsIn(openings.join('\n'))).toEqual(openings);
      });
      expect(seen.size).toBe(2);
    },
  );
});
