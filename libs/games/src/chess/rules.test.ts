import { bundledGame } from '#test/games.ts';
import { SILENCE, parseOptions, playSync, positions } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { describeEnding } from './drawing.ts';
import { pgnOfMatch } from './pgn-writer.ts';

const { rules, protocols } = bundledGame('chess');

/** Each ply is a move, perhaps with `:` and its score, or a fault. It throws if the game needs more. */
function playScript(plies, { fen, ...given } = {}) {
  const script = typeof plies === 'string' ? plies.split(' ') : [...plies];
  const options = {
    ...parseOptions(rules.options, given).options,
    ...(fen && { opening: `fen ${fen}` }),
  };
  const setup = { game: rules, options, seed: 1, onIllegal: 'forfeit', maxLogLength: 0 };
  const played = playSync({ ...setup, protocols: [protocols[0], protocols[0]] }, ({ message }) => {
    if (message.reply.untilWord !== 'bestmove') return SILENCE;
    const ply = script.shift();
    if (typeof ply !== 'string') return { ...SILENCE, fault: { kind: ply.kind, message: '' } };
    const [move, score] = ply.split(':');
    const info = score
      ? `info depth 5 score ${score.replace(/^M/, 'mate ').replace(/^(?!mate)/, 'cp ')}\n`
      : '';
    return { ...SILENCE, cpuMs: 12, reply: `${info}bestmove ${move}` };
  });
  const replay = JSON.parse(JSON.stringify(played.replay));
  const { state } = [...positions(rules, { seats: 2, options, seed: 1 }, replay)].at(-1);
  expect(rules.outcome(state)).toEqual(played.outcome);
  return {
    words: describeEnding(state.ending),
    ending: played.attributes.match.ending,
    scores: played.outcome.map(({ score }) => score),
    unplayed: script.length,
    pgn: pgnOfMatch({ White: 'a "b"\\\n' }, { options, seed: 1 }, replay),
  };
}

const [WHITE, BLACK, DRAW] = [
  [1, 0],
  [0, 1],
  [0.5, 0.5],
];
const SHUFFLE = 'g1f3 g8f6 f3g1 f6g8';
const scored = (moves, ...scores) =>
  moves.split(' ').map((move, ply) => move + (scores[ply] === undefined ? '' : `:${scores[ply]}`));
const QUIET = 'g1f3 g8f6 b1c3 b8c6 a1b1 a8b8 h1g1 h8g8';

describe('a game ends', () => {
  it.each([
    ['checkmate', 'f2f3 e7e5 g2g4 d8h4', {}, BLACK],
    ['stalemate', 'c1c7', { fen: 'k7/8/8/8/8/8/8/2Q1K3 w - - 0 1' }, DRAW],
    ['repetition', `${SHUFFLE} ${SHUFFLE}`, {}, DRAW],
    ['fifty-moves', 'a1a2 h8g8', { fen: '7k/8/8/8/8/8/8/R3K3 w - - 98 80' }, DRAW],
    ['checkmate', 'a1a8', { fen: '7k/8/6K1/8/8/8/8/R7 w - - 99 80' }, WHITE],
    ['material', 'e1e2', { fen: '7k/8/8/8/8/8/4r3/4K3 w - - 0 1' }, DRAW],
    ['material', 'e1e2', { fen: '7k/8/8/8/8/8/4r3/1N2K3 w - - 0 1' }, DRAW],
    ['material', 'e1e2', { fen: '1b5k/8/8/8/8/8/4r3/2B1K3 w - - 0 1' }, DRAW],
    ['max-moves', 'e2e4 e7e5 d2d4 d7d5', { maxMoves: 2 }, DRAW],
    [
      'resignation',
      scored('e2e4 e7e5 d2d4 d7d5', 0, -400, 0, 'M-9'),
      { resignScore: 400, resignMoves: 2 },
      WHITE,
    ],
    [
      'level-scores',
      scored('g1f3 g8f6 b1c3 b8c6', 10, -10, 0, 5),
      { drawScore: 10, drawMoves: 2, drawFrom: 2 },
      DRAW,
    ],
    ['illegal', 'e2e4 e7e4', {}, WHITE],
    ['illegal', '(none)', {}, BLACK],
    ['timeout', ['e2e4', { kind: 'timeout' }], {}, WHITE],
    ['crash', [{ kind: 'crash' }], {}, BLACK],
    ['memory', [{ kind: 'memory' }], {}, BLACK],
  ])('by %s after %j', (ending, plies, options, scores) => {
    expect(playScript(plies, options)).toMatchObject({ ending, scores, unplayed: 0 });
  });
});

describe('a game goes on', () => {
  const goesOn = (plies, options) =>
    playScript(
      [...(typeof plies === 'string' ? plies.split(' ') : plies), { kind: 'crash' }],
      options,
    );

  it.each([
    ['with bishops on both colours', 'e1e2', { fen: '2b4k/8/8/8/8/8/4r3/2B1K3 w - - 0 1' }],
    ['with two knights', 'e1e2', { fen: '7k/8/8/8/8/8/4r3/NN2K3 w - - 0 1' }],
    [
      'when a right to castle was lost since the first time',
      `g1f3 g8f6 h1g1 f6g8 g1h1 g8f6 h1g1 f6g8 g1h1 g8f6`.split(' ').slice(0, 9),
      {},
    ],
    ['after a pawn has moved', 'a2a3 h8g8', { fen: '7k/8/8/8/8/8/P7/4K3 w - - 98 80' }],
    ['however low the scores are, unless it is asked', scored(QUIET, ...Array(8).fill(-9000)), {}],
    [
      'when a losing score is not repeated in a row',
      scored(QUIET, -400, 0, -399, 0, -400, 0, undefined, 0),
      { resignScore: 400, resignMoves: 2 },
    ],
    [
      'when only the opponent sees a win',
      scored(QUIET, 900, 0, 900, 0, 'M2', 0),
      { resignScore: 400, resignMoves: 2 },
    ],
    [
      'with level scores before the move that is set',
      scored(QUIET, ...Array(8).fill(0)),
      { drawScore: 10, drawMoves: 2, drawFrom: 5 },
    ],
    [
      'with level scores across a pawn move',
      scored('g1f3 g8f6 e2e3 b8c6 b1c3', 0, 0, 0, 0, 0),
      { drawScore: 10, drawMoves: 2, drawFrom: 0 },
    ],
  ])('%s', (_, plies, options) => {
    expect(goesOn(plies, options)).toMatchObject({ ending: 'crash', unplayed: 0 });
  });
});

it('takes castling in the notation of the variant, and in no other', () => {
  const fen = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';
  const endings = ['standard', 'chess960'].flatMap((variant) =>
    ['e1g1', 'e1h1'].map((move) => playScript([move, { kind: 'crash' }], { fen, variant }).ending),
  );
  expect(endings).toEqual(['crash', 'illegal', 'illegal', 'crash']);
});

it("writes PGN with each move's score, depth and time, and the reason for the end", () => {
  const fen = 'rnbqkbnr/pppppppp/8/8/8/5P2/PPPPP1PP/RNBQKBNR b KQkq - 0 1';
  expect(playScript('e7e5:35 g2g4:-120 d8h4:M1', { fen }).pgn).toBe(String.raw`[White "a \"b\"\\ "]
[SetUp "1"]
[FEN "${fen}"]
[PlyCount "3"]
[Termination "normal"]

1... e5 {+0.35/5 0.012s} 2. g4 {-1.20/5 0.012s} Qh4#
{+M1/5 0.012s, Black wins by checkmate} 0-1

`);
});
