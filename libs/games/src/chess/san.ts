// Moves as people and PGN write them.

import {
  KING,
  LETTERS,
  PAWN,
  canMove,
  candidateMoves,
  fileOf,
  isCastling,
  isInCheck,
  nameOf,
  pieceOn,
  play,
  rankOf,
  squareNamed,
  type Move,
  type Position,
} from './board.ts';
import { NotationError, letterOf, makeUci, quoted, type Played } from './fen.ts';

const CASTLING = /^[O0o]-?[O0o](-?[O0o])?[+#!?]*$/;
const MOVE = /^([PNBRQK])?([a-h])?([1-8])?[-x:]?([a-h][1-8])(?:=?([NBRQnbrq]))?[+#!?]*$/;

const kindOf = (letter: string) => LETTERS.indexOf(letter.toLowerCase());

function candidatesFor(position: Position, text: string): Move[] {
  const castling = CASTLING.exec(text);
  if (castling) {
    return candidateMoves(position, KING).filter(
      (move) => isCastling(position, move) && move.to < move.from === Boolean(castling[1]),
    );
  }
  const [, letter, file, rank, target, promoted] = MOVE.exec(text) ?? [];
  if (target === undefined) throw new NotationError(`${quoted(text)} is no move`);
  // With both squares and no letter, as in g1f3, it may be any piece.
  const kind = letter ? kindOf(letter) : file && rank ? undefined : PAWN;
  const fromFile = file ?? (kind === PAWN ? target.charAt(0) : undefined);
  const [to, promotion] = [squareNamed(target), promoted ? kindOf(promoted) : 0];
  return candidateMoves(position, kind).filter((move) => {
    if (isCastling(position, move) && makeUci(position, move, false) === text) return true;
    if (move.to !== to || move.promotion !== promotion) return false;
    const from = nameOf(move.from);
    return from.startsWith(fromFile ?? '') && from.endsWith(rank ?? '');
  });
}

/** Throws a NotationError unless it names one legal move. */
export function playSan(position: Position, text: string): Played {
  const [played, rival] = candidatesFor(position, text).flatMap((move) => {
    const next = play(position, move);
    return next ? { move, next } : [];
  });
  if (played && !rival) return played;
  const move = `${position.fullmove}${position.turn === 0 ? '.' : '...'} ${text}`;
  throw new NotationError(`the move ${quoted(move)} is ${played ? 'ambiguous' : 'not legal'}`);
}

function withoutCheck(position: Position, move: Move): string {
  const { from, to, promotion } = move;
  if (isCastling(position, move)) return to > from ? 'O-O' : 'O-O-O';
  const kind = Math.abs(pieceOn(position, from));
  const [file = '', rank = ''] = nameOf(from);
  if (kind === PAWN) {
    const capture = fileOf(from) === fileOf(to) ? '' : `${file}x`;
    return capture + nameOf(to) + (promotion ? `=${letterOf(promotion)}` : '');
  }
  const rivals = candidateMoves(position, kind).filter(
    (other) => other.to === to && other.from !== from && play(position, other),
  );
  const shares = (partOf: typeof fileOf) =>
    rivals.some((other) => partOf(other.from) === partOf(from));
  const origin = !shares(fileOf) ? file : shares(rankOf) ? file + rank : rank;
  const capture = pieceOn(position, to) === 0 ? '' : 'x';
  return letterOf(kind) + (rivals.length > 0 ? origin : '') + capture + nameOf(to);
}

export function makeSan(position: Position, { move, next }: Played): string {
  return withoutCheck(position, move) + (!isInCheck(next) ? '' : canMove(next) ? '+' : '#');
}
