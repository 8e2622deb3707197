// Positions and moves. The built-in bot is packed with this file, so it imports nothing.

/** 16 times the rank plus the file, both from 0. A step off the board sets a bit of 0x88. */
export type Square = number;
/** White is 0, as its seat is. */
export type Side = 0 | 1;

/** White's pieces. Black's are their negatives, and an empty square is 0. */
export const [PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING] = [1, 2, 3, 4, 5, 6];
/** By kind. */
export const LETTERS = ' pnbrqk';

export interface Position {
  readonly board: readonly number[];
  readonly turn: Side;
  readonly kings: readonly [Square, Square];
  /** The rooks that may still castle. */
  readonly castling: readonly Square[];
  /** Only where the capture is legal, so that positions which are the same compare as such. */
  readonly enPassant: Square | null;
  /** Plies since a capture or a pawn's move. */
  readonly halfmoves: number;
  readonly fullmove: number;
}

/** Castling is a move of the king onto its own rook. */
export interface Move {
  readonly from: Square;
  readonly to: Square;
  /** The kind of piece, or 0. */
  readonly promotion: number;
}

const STRAIGHT = [1, -1, 16, -16];
const DIAGONAL = [15, -15, 17, -17];
const AROUND = [...STRAIGHT, ...DIAGONAL];
const JUMPS = [14, -14, 18, -18, 31, -31, 33, -33];
/** By kind. */
const STEPS = [[], [], JUMPS, DIAGONAL, STRAIGHT, AROUND, AROUND];
const PROMOTIONS = [QUEEN, ROOK, BISHOP, KNIGHT];

export const SQUARES: readonly Square[] = Array.from({ length: 64 }, (_, at) => at + (at & ~7));
export const fileOf = (square: Square) => square & 7;
export const rankOf = (square: Square) => square >> 4;
export const nameOf = (square: Square) =>
  'abcdefgh'.charAt(fileOf(square)) + String(rankOf(square) + 1);
export const squareNamed = (name: string): Square =>
  name.charCodeAt(0) - 97 + 16 * (name.charCodeAt(1) - 49);
export const signOf = (side: Side) => 1 - 2 * side;
export const otherSide = (side: Side): Side => (side === 0 ? 1 : 0);
export const pieceOn = ({ board }: Pick<Position, 'board'>, square: Square) => board[square] ?? 0;

export function isAttacked(board: readonly number[], square: Square, by: Side): boolean {
  const sign = signOf(by);
  if (board[square - 15 * sign] === sign || board[square - 17 * sign] === sign) return true;
  for (const jump of JUMPS) if (board[square + jump] === KNIGHT * sign) return true;
  for (let way = 0; way < AROUND.length; way++) {
    const step = AROUND[way] ?? 0;
    let at = square + step;
    if (board[at] === KING * sign) return true;
    while (!(at & 0x88) && board[at] === 0) at += step;
    const kind = at & 0x88 ? 0 : (board[at] ?? 0) * sign;
    if (kind === QUEEN || kind === (way < STRAIGHT.length ? ROOK : BISHOP)) return true;
  }
  return false;
}

export const isInCheck = ({ board, kings, turn }: Position) =>
  isAttacked(board, kings[turn], otherSide(turn));

export const isCastling = (position: Position, { to }: Move) =>
  pieceOn(position, to) * signOf(position.turn) > 0;

/** Where the king and the rook end up, wherever they began. */
export function castledSquares({ from, to }: Move): [king: Square, rook: Square] {
  const corner = from & 0x70;
  return to > from ? [corner + 6, corner + 5] : [corner + 2, corner + 3];
}

function mayCastle({ board, turn }: Position, move: Move): boolean {
  const { from, to } = move;
  const [king, rook] = castledSquares(move);
  for (let at = Math.min(from, to, king, rook); at <= Math.max(from, to, king, rook); at++)
    if (at !== from && at !== to && board[at] !== 0) return false;
  for (let at = Math.min(from, king); at <= Math.max(from, king); at++)
    if (isAttacked(board, at, otherSide(turn))) return false;
  return true;
}

function addPawnMoves(position: Position, from: Square, moves: Move[]): void {
  const { board, turn, enPassant } = position;
  const sign = signOf(turn);
  const ahead = from + 16 * sign;
  const add = (to: Square) => {
    if (rankOf(to) % 7 > 0) moves.push({ from, to, promotion: 0 });
    else for (const promotion of PROMOTIONS) moves.push({ from, to, promotion });
  };
  if (board[ahead] === 0) {
    add(ahead);
    if (rankOf(from) === (turn === 0 ? 1 : 6) && board[ahead + 16 * sign] === 0)
      add(ahead + 16 * sign);
  }
  for (let to = ahead - 1; to <= ahead + 1; to += 2)
    if (pieceOn(position, to) * sign < 0 || to === enPassant) add(to);
}

/** Those of one kind of piece, or of all. They may leave the king in check. */
export function candidateMoves(position: Position, only?: number): Move[] {
  const { turn, castling } = position;
  const sign = signOf(turn);
  const moves: Move[] = [];
  for (const from of SQUARES) {
    const kind = pieceOn(position, from) * sign;
    if (kind <= 0 || kind !== (only ?? kind)) continue;
    if (kind === PAWN) addPawnMoves(position, from, moves);
    for (const step of STEPS[kind] ?? []) {
      for (let to = from + step; !(to & 0x88); to += step) {
        const met = pieceOn(position, to) * sign;
        if (met <= 0) moves.push({ from, to, promotion: 0 });
        if (met !== 0 || kind === KNIGHT || kind === KING) break;
      }
    }
    if (kind !== KING) continue;
    for (const to of castling) {
      const move = { from, to, promotion: 0 };
      if (rankOf(to) === 7 * turn && mayCastle(position, move)) moves.push(move);
    }
  }
  return moves;
}

/** The position with this square open to a capture en passant, if there is a legal one. */
export function withEnPassant(position: Position, square: Square): Position {
  const sign = signOf(position.turn);
  const open = { ...position, enPassant: square };
  const canTake = (from: Square) =>
    pieceOn(position, from) === sign && play(open, { from, to: square, promotion: 0 });
  return canTake(square - 15 * sign) || canTake(square - 17 * sign) ? open : position;
}

/** The position after one of the candidates, unless it leaves the king in check. */
export function play(position: Position, move: Move): Position | undefined {
  const { from, to, promotion } = move;
  const { turn, kings, castling } = position;
  const sign = signOf(turn);
  const [piece, taken] = [pieceOn(position, from), pieceOn(position, to)];
  const [isPawn, isKing] = [piece === PAWN * sign, piece === KING * sign];
  const board = position.board.slice();
  let king = isKing ? to : kings[turn];
  board[from] = 0;
  if (taken * sign > 0) {
    const [kingTo, rookTo] = castledSquares(move);
    board[to] = 0;
    board[(king = kingTo)] = piece;
    board[rookTo] = taken;
  } else {
    board[to] = promotion ? promotion * sign : piece;
    if (isPawn && to === position.enPassant) board[to - 16 * sign] = 0;
  }
  if (isAttacked(board, king, otherSide(turn))) return undefined;

  const next: Position = {
    board,
    turn: otherSide(turn),
    kings: turn === 0 ? [king, kings[1]] : [kings[0], king],
    castling: castling.filter(
      (rook) => rook !== from && rook !== to && !(isKing && rankOf(rook) === 7 * turn),
    ),
    enPassant: null,
    halfmoves: isPawn || taken * sign < 0 ? 0 : position.halfmoves + 1,
    fullmove: position.fullmove + turn,
  };
  return isPawn && Math.abs(to - from) === 32 ? withEnPassant(next, (from + to) / 2) : next;
}

export const legalMoves = (position: Position) =>
  candidateMoves(position).filter((move) => play(position, move));

export const canMove = (position: Position) =>
  candidateMoves(position).some((move) => play(position, move));

/** Whether no series of moves can mate: there is a lone knight, or only bishops on squares of one colour. */
export function lacksMaterial(position: Position): boolean {
  const colours = new Set<number>();
  let knights = 0;
  for (const square of SQUARES) {
    const kind = Math.abs(pieceOn(position, square));
    if (kind === KNIGHT) knights++;
    else if (kind === BISHOP) colours.add((fileOf(square) + rankOf(square)) % 2);
    else if (kind !== 0 && kind !== KING) return false;
  }
  return knights + colours.size <= 1;
}
