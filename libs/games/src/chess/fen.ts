// Positions and moves as UCI writes them. The built-in bot is packed with this file too.

import {
  KING,
  LETTERS,
  PAWN,
  ROOK,
  SQUARES,
  candidateMoves,
  castledSquares,
  fileOf,
  isAttacked,
  isCastling,
  nameOf,
  otherSide,
  pieceOn,
  play,
  rankOf,
  signOf,
  squareNamed,
  withEnPassant,
  type Move,
  type Position,
  type Side,
  type Square,
} from './board.ts';

export const START_FEN = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
export const SIDES = ['White', 'Black'] as const;

/** Text that is no position, or no move in one. */
export class NotationError extends Error {}

export const quoted = (text: string) =>
  JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);

export const letterOf = (piece: number) =>
  piece > 0 ? LETTERS.charAt(piece).toUpperCase() : LETTERS.charAt(-piece);

const PIECES = new Map(
  [1, 2, 3, 4, 5, 6].flatMap((kind) => [kind, -kind]).map((piece) => [letterOf(piece), piece]),
);

function parseBoard(text: string): number[] {
  const ranks = text.split('/');
  if (ranks.length !== 8)
    throw new NotationError(`a position has 8 ranks, and ${quoted(text)} has ${ranks.length}`);
  const board = new Array<number>(128).fill(0);
  ranks.forEach((row, fromTop) => {
    let file = 0;
    for (const letter of row) {
      const piece = PIECES.get(letter);
      if (piece === undefined && (letter < '1' || letter > '8'))
        throw new NotationError(`${quoted(letter)} is no piece`);
      if (piece !== undefined && file < 8) board[16 * (7 - fromTop) + file] = piece;
      file += piece === undefined ? Number(letter) : 1;
    }
    if (file !== 8) throw new NotationError(`rank ${8 - fromTop} has ${file} squares`);
  });
  return board;
}

/** Engines may crash on men that no game can lead to, and that would count as their fault. */
function kingAmongMen(board: readonly number[], side: Side): Square {
  const sign = signOf(side);
  let [men, pawns, kings, king] = [0, 0, 0, 0];
  for (const square of SQUARES) {
    const kind = (board[square] ?? 0) * sign;
    if (kind > 0) men++;
    if (kind === KING) [kings, king] = [kings + 1, square];
    if (kind !== PAWN) continue;
    pawns++;
    if (rankOf(square) % 7 === 0) throw new NotationError(`there is a pawn on ${nameOf(square)}`);
  }
  if (kings !== 1) throw new NotationError(`${SIDES[side]} has ${kings} kings`);
  if (men > 16 || pawns > 8) throw new NotationError(`${SIDES[side]} has too many men`);
  return king;
}

/** `K` and `Q` mean the outermost rook, and Chess960 may also name a rook's file. */
function castlingRook({ board, kings }: Position, letter: string, chess960: boolean): Square {
  const name = letter.toLowerCase();
  const side = name === letter ? 1 : 0;
  const king = kings[side];
  const rooks = SQUARES.slice(56 * side, 56 * side + 8).filter(
    (square) => board[square] === ROOK * signOf(side),
  );
  const rook =
    name === 'k'
      ? rooks.findLast((square) => square > king)
      : rooks.find((square) => (name === 'q' ? square < king : nameOf(square).startsWith(name)));
  if (rook === undefined || rankOf(king) !== 7 * side)
    throw new NotationError(`the right to castle "${letter}" lacks its king or its rook`);
  if (!chess960 && (fileOf(king) !== 4 || fileOf(rook) % 7 > 0))
    throw new NotationError(`the right to castle "${letter}" needs --set variant=chess960`);
  return rook;
}

function counterIn(text: string, name: string): number {
  if (/^\d{1,4}$/.test(text)) return Number(text);
  throw new NotationError(`${quoted(text)} is no ${name}`);
}

/** The two counters may be left out. Throws a NotationError. */
export function parseFen(text: string, chess960: boolean): Position {
  const [men = '', mover, rights = '', passed, halfmoves = '0', fullmove = '1', more] = text
    .trim()
    .split(/\s+/);
  const board = parseBoard(men);
  if (passed === undefined || more !== undefined)
    throw new NotationError(
      'a position has its men, a side to move, castling rights, a square or "-", and perhaps two counters',
    );
  if (mover !== 'w' && mover !== 'b')
    throw new NotationError(`the side to move is "w" or "b", not ${quoted(mover ?? '')}`);
  if (!/^(-|[KQA-Hkqa-h]{1,4})$/.test(rights))
    throw new NotationError(`${quoted(rights)} are no castling rights`);
  const turn = mover === 'w' ? 0 : 1;
  const bare: Position = {
    board,
    turn,
    kings: [kingAmongMen(board, 0), kingAmongMen(board, 1)],
    castling: [],
    enPassant: null,
    halfmoves: counterIn(halfmoves, 'count of plies'),
    fullmove: Math.max(1, counterIn(fullmove, 'number of a move')),
  };
  if (isAttacked(board, bare.kings[otherSide(turn)], turn))
    throw new NotationError(`${SIDES[otherSide(turn)]} is in check, and it is not its turn`);
  const castling = (rights.match(/\w/g) ?? [])
    .map((letter) => castlingRook(bare, letter, chess960))
    .sort((one, other) => rankOf(one) - rankOf(other) || other - one);
  if (new Set(castling.map((rook) => wingOf(bare, rook))).size < castling.length)
    throw new NotationError(`${quoted(rights)} gives a right to castle twice`);
  const position = { ...bare, castling };
  if (passed === '-') return position;

  const [square, step] = [squareNamed(passed), 16 * signOf(turn)];
  const isBehindPawn =
    (turn === 0 ? /^[a-h]6$/ : /^[a-h]3$/).test(passed) &&
    board[square - step] === -signOf(turn) &&
    board[square] === 0 &&
    board[square + step] === 0;
  if (!isBehindPawn) throw new NotationError(`no pawn has just passed ${quoted(passed)}`);
  return withEnPassant(position, square);
}

/** As one of `KQkq`. */
function wingOf({ kings }: Position, rook: Square): string {
  if (rankOf(rook) === 0) return rook > kings[0] ? 'K' : 'Q';
  return rook > kings[1] ? 'k' : 'q';
}

/** The first four fields of a FEN, which are all that must agree for a position to be repeated. */
export function makeEpd(position: Position, chess960: boolean): string {
  const { turn, castling, enPassant } = position;
  const parts: (string | number)[] = [];
  for (let rank = 7; rank >= 0; rank--) {
    let empty = 0;
    for (let file = 0; file < 8; file++) {
      const piece = pieceOn(position, 16 * rank + file);
      if (piece !== 0 && empty > 0) parts.push(empty);
      if (piece !== 0) parts.push(letterOf(piece));
      empty = piece === 0 ? empty + 1 : 0;
    }
    parts.push(empty || '', rank > 0 ? '/' : '');
  }
  const rights = castling.map((rook) =>
    chess960
      ? (rankOf(rook) === 0 ? 'ABCDEFGH' : 'abcdefgh')[fileOf(rook)]
      : wingOf(position, rook),
  );
  const passed = enPassant === null ? '-' : nameOf(enPassant);
  return `${parts.join('')} ${turn === 0 ? 'w' : 'b'} ${rights.join('') || '-'} ${passed}`;
}

export const makeFen = (position: Position, chess960: boolean) =>
  `${makeEpd(position, chess960)} ${position.halfmoves} ${position.fullmove}`;

/** In Chess960, where a king's step could be mistaken for castling, that is written as a move onto the rook. */
export function makeUci(position: Position, move: Move, chess960: boolean): string {
  const to = !chess960 && isCastling(position, move) ? castledSquares(move)[0] : move.to;
  return nameOf(move.from) + nameOf(to) + LETTERS.charAt(move.promotion).trim();
}

export interface Played {
  readonly move: Move;
  readonly next: Position;
}

/** Nothing unless it is a legal move. */
export function playUci(position: Position, text: string, chess960: boolean): Played | undefined {
  const from = squareNamed(text);
  const move = candidateMoves(position, Math.abs(pieceOn(position, from))).find(
    (each) => each.from === from && makeUci(position, each, chess960) === text,
  );
  const next = move && play(position, move);
  return next && { move, next };
}

/** Reads what follows `position` in UCI: `startpos` or `fen FEN`, and perhaps `moves` and those. */
export function splitOpening(text: string): { fen: string; moves: string[] } {
  const words = text.trim().split(/\s+/);
  const at = words.indexOf('moves');
  const [kind, ...fen] = at < 0 ? words : words.slice(0, at);
  return {
    fen: kind === 'startpos' ? START_FEN : fen.join(' '),
    moves: at < 0 ? [] : words.slice(at + 1),
  };
}

/** One of the 960 first ranks, by Scharnagl's number. The usual one is 518. */
export function makeChess960Fen(number: number): string {
  const rank = new Array<string>(8).fill('');
  const placeOnFree = (letter: string, nth: number) => {
    rank[[...rank.keys()].filter((file) => rank[file] === '')[nth] ?? 0] = letter;
  };
  rank[2 * (number % 4) + 1] = 'b';
  rank[2 * (Math.floor(number / 4) % 4)] = 'b';
  placeOnFree('q', Math.floor(number / 16) % 6);
  const pairs = [0, 1, 2, 3].flatMap((one) =>
    [1, 2, 3, 4].filter((other) => other > one).map((other) => [other, one]),
  );
  for (const nth of pairs[Math.floor(number / 96)] ?? []) placeOnFree('n', nth);
  for (const letter of ['r', 'k', 'r']) placeOnFree(letter, 0);
  const black = rank.join('');
  return `${black}/pppppppp/8/8/8/8/PPPPPPPP/${black.toUpperCase()} w KQkq - 0 1`;
}
