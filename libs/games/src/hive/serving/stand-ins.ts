import type { Seat } from '@ludus/match';
import { Grid } from '../grid.ts';
import { MOST_BEFORE_QUEEN } from '../moves.ts';
import {
  BUGS,
  after,
  handOf,
  moverOf,
  piecesOf,
  unplaced,
  type Bug,
  type Piece,
  type Position,
} from '../position.ts';

/** The side's queen is called `bug`. With `swap`, one such piece on the board is called the queen. */
function disguised(position: Position, seat: Seat, bug: Bug, swap: boolean): Position {
  let swapped = !swap;
  const rename = ([owner, own]: Piece, level: number): Piece => {
    if (owner === seat && own === 'Q') return [seat, bug];
    if (owner !== seat || own !== bug || swapped || level > 0) return [owner, own];
    swapped = true;
    return [seat, 'Q'];
  };
  const board = Object.fromEntries(
    Object.entries(position.board).map(([cell, stack]) => [cell, stack.map(rename)]),
  );
  const renamed = { ...position, board };
  return { ...renamed, hands: [unplaced(renamed, 0), unplaced(renamed, 1)] };
}

/** A kind in hand that can stand in for a queen that was placed before its deadline. */
function spareOf(position: Position, seat: Seat): Bug | undefined {
  const hand = handOf(position, seat);
  if (hand.Q > 0 || piecesOf(position, seat).length > MOST_BEFORE_QUEEN) return undefined;
  return BUGS.find((bug) => hand[bug] > 0);
}

/** With as many more pieces for the side that is not to move as it would have, had it only placed. */
function padded(position: Position): Position {
  const other = 1 - moverOf(position);
  const turns = piecesOf(position, 1 - other).length + moverOf(position);
  if (piecesOf(position, other).length >= turns) return position;
  const bug = BUGS.findLast((each) => handOf(position, other)[each] > 0);
  const [cell] = new Grid(position.board).placements(other);
  if (!bug || !cell) return position;
  return padded({ ...after({ ...position, ply: other }, ['play', bug, cell]), ply: position.ply });
}

/**
 * No engine accepts a queen on a first turn, and for a few plies no other game has the same board.
 * These differ from it only in ways that cannot make the engine's move illegal.
 */
export function standIns(position: Position): { position: Position; queenAs?: Bug | undefined }[] {
  const mover = moverOf(position);
  const other = 1 - mover;
  const others = piecesOf(position, other);
  const renamed = [];
  if (others.includes('Q') && others.length <= MOST_BEFORE_QUEEN + 1)
    for (const bug of new Set(others))
      if (bug !== 'Q') renamed.push(disguised(position, other, bug, true));
  const spare = spareOf(position, other);
  if (spare) renamed.push(disguised(position, other, spare, false));

  // An engine with its queen in hand only places, and more enemies only leave it fewer cells.
  const queenAs = spareOf(position, mover);
  const placing = [position, ...renamed]
    .map((each) => (queenAs ? disguised(each, mover, queenAs, false) : each))
    .filter((each) => handOf(each, mover).Q > 0);
  return [
    ...renamed.map((each) => ({ position: each })),
    ...placing.map((each) => ({ position: padded(each), queenAs })),
  ];
}
