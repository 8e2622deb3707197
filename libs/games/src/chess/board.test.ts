import { describe, expect, it } from 'vitest';
import { candidateMoves, legalMoves, play } from './board.ts';
import { START_FEN, makeChess960Fen, makeFen, makeUci, parseFen, playUci } from './fen.ts';
import { makeSan, playSan } from './san.ts';

const MOST_LEAVES = process.env.LUDUS_TEST_DEEP ? Infinity : 700_000;

/** The Chess Programming Wiki's "Perft Results" and "Chess960 Perft Results", from depth 1. */
const STANDARD = {
  [START_FEN]: [20, 400, 8902, 197_281, 4_865_609],
  'r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1': [
    48, 2039, 97_862, 4_085_603,
  ],
  '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1': [14, 191, 2812, 43_238, 674_624, 11_030_083],
  'r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1': [
    6, 264, 9467, 422_333, 15_833_292,
  ],
  'rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8': [44, 1486, 62_379, 2_103_487],
  'r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10': [
    46, 2079, 89_890, 3_894_594,
  ],
};
const CHESS_960 = {
  'bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9': [
    21, 528, 12_189, 326_672, 8_146_062,
  ],
  '2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9': [
    21, 807, 18_002, 667_366, 16_253_601,
  ],
  'b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9': [
    20, 479, 10_471, 273_318, 6_417_013,
  ],
  'qbbnnrkr/2pp2pp/p7/1p2pp2/8/P3PP2/1PPP1KPP/QBBNNR1R w hf - 0 9': [
    22, 593, 13_440, 382_958, 9_183_776,
  ],
  '1nbbnrkr/p1p1ppp1/3p4/1p3P1p/3Pq2P/8/PPP1P1P1/QNBBNRKR w HFhf - 0 9': [
    28, 1120, 31_058, 1_171_749,
  ],
};
const POSITIONS = [STANDARD, CHESS_960].flatMap((table) =>
  Object.entries(table).map(([fen, counts]) => ({ fen, counts, chess960: table === CHESS_960 })),
);

function perft(position, depth) {
  let leaves = 0;
  for (const move of candidateMoves(position)) {
    const next = play(position, move);
    if (next) leaves += depth === 1 ? 1 : perft(next, depth - 1);
  }
  return leaves;
}

describe.each(POSITIONS)('$fen', ({ fen, counts, chess960 }) => {
  const position = parseFen(fen, chess960);

  it('has the published counts of move sequences', () => {
    const wanted = counts.filter((count) => count <= MOST_LEAVES);
    expect(wanted.map((_, index) => perft(position, index + 1))).toEqual(wanted);
  });

  it('is written as it was read', () => {
    expect(makeFen(position, chess960)).toBe(fen);
  });

  it('has one name for each move of two plies, in both notations', () => {
    for (const from of [position, ...legalMoves(position).map((move) => play(position, move))]) {
      const played = legalMoves(from).map((move) => ({ move, next: play(from, move) }));
      const moves = played.map(({ move }) => move);
      expect(played.map((each) => playSan(from, makeSan(from, each)).move)).toEqual(moves);
      expect(
        moves.map((move) => playUci(from, makeUci(from, move, chess960), chess960).move),
      ).toEqual(moves);
    }
  });
});

it.each([
  ['4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1', 'e1g1', 'O-O'],
  ['3k4/8/8/8/8/8/8/R3K2R w KQ - 0 1', 'e1c1', 'O-O-O+'],
  ['4k3/8/8/8/8/8/4K3/R6R w - - 0 1', 'a1d1', 'Rad1'],
  ['4k3/8/8/R7/8/8/4K3/R7 w - - 0 1', 'a1a3', 'R1a3'],
  ['7k/8/8/8/Q2Q4/8/8/Q3K3 b - - 0 1', 'h8g8', 'Kg8'],
  ['8/7k/8/8/Q2Q4/8/8/Q3K3 w - - 0 1', 'a4d1', 'Qa4d1'],
  // The other knight is pinned, so there is nothing to tell apart.
  ['4r1k1/8/8/8/8/8/4N3/1N2K3 w - - 0 1', 'b1c3', 'Nc3'],
  ['4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2', 'e5d6', 'exd6'],
  ['1n5k/P5pp/8/8/8/8/8/4K3 w - - 0 1', 'a7b8r', 'axb8=R#'],
])('writes a move of %s, %s, as %s', (fen, uci, san) => {
  const position = parseFen(fen, false);
  expect(makeSan(position, playUci(position, uci, false))).toBe(san);
});

it('keeps a square for en passant only where the capture is legal', () => {
  const after = (fen) => makeFen(playUci(parseFen(fen, false), 'e2e4', false).next, false);
  expect(after('4k3/8/8/8/3p4/8/4P3/4K3 w - - 0 1')).toContain(' e3 ');
  expect(after('8/8/8/8/k2p3R/8/4P3/4K3 w - - 0 1')).not.toContain(' e3 ');
});

it("numbers Chess960's first ranks as Scharnagl does", () => {
  const ranks = Array.from({ length: 960 }, (_, number) => makeChess960Fen(number).slice(0, 8));
  expect([ranks[0], ranks[518], ranks[959]]).toEqual(['bbqnnrkr', 'rnbqkbnr', 'rkrnnqbb']);
  expect(new Set(ranks).size).toBe(960);
  expect(ranks.filter((rank) => !/r.*k.*r/.test(rank) || !/b(..)*b/.test(rank))).toEqual([]);
});
