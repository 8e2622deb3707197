import type { Seat } from '@ludus/match';
import { Grid } from '../grid.ts';
import { whyIllegalIn } from '../illegal.ts';
import { MOST_BEFORE_QUEEN } from '../moves.ts';
import {
  BUGS,
  after,
  colourOf,
  handOf,
  keyOf,
  moverOf,
  piecesOf,
  surrounded,
  unplaced,
  type Action,
  type Bug,
  type Piece,
  type Position,
} from '../position.ts';
import { retrace, stepsBack } from './retrace.ts';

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
function standIns(position: Position): { position: Position; queenAs?: Bug | undefined }[] {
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

const MAX_POSITIONS = 2000;
/** An engine is told the whole game for each move, so a longer one is made up afresh. */
const MAX_PLIES = 400;

const isStart = (position: Position) =>
  moverOf(position) === 0 && Object.keys(position.board).length === 0;

/** The game that an engine is told, so that it reaches a position. */
export interface Opening {
  readonly history: readonly Action[];
  /** The history calls the mover's queen this, and has the queen still in hand. */
  readonly queenAs?: Bug | undefined;
}

function whyNoGame(position: Position): string | undefined {
  if (new Grid(position.board).isSplit()) return 'the hive is split';
  for (const seat of [0, 1]) {
    const left = unplaced(position, seat);
    const lost = BUGS.find((bug) => handOf(position, seat)[bug] < left[bug]);
    if (lost) return `one of ${colourOf(seat)}'s ${lost} is neither in hand nor on the board`;
  }
  return undefined;
}

/** A UHP engine takes only whole games, and a Hanze request holds only a position. */
export class Histories {
  /** By position, the oldest first. */
  private readonly known = new Map<string, readonly Action[]>();

  find(position: Position): Opening | { problem: string } {
    const reason = whyNoGame(position);
    const opening = reason === undefined ? this.search(position) : undefined;
    const cause = reason ?? "none was found that has no queen on a side's first turn";
    return opening ?? { problem: `a UHP engine needs a legal game that leads here, but ${cause}` };
  }

  /** Notes the move that was suggested, which the next request is likely to continue. */
  follow(position: Position, action: Action): void {
    const history = this.lookUp(position, 0);
    if (!history || whyIllegalIn(position, action, true) !== undefined) return;
    const next = after(position, action);
    if (surrounded(next).length === 0) this.remember(next, [...history, action]);
  }

  private search(position: Position): Opening | undefined {
    // Two plies are unseen when the client has not played the move that was suggested.
    const real =
      this.lookUp(position, 0) ??
      this.lookUp(position, 1) ??
      this.lookUp(position, 2) ??
      retrace(position);
    if (real) {
      this.remember(position, real);
      return { history: real };
    }
    for (const standIn of standIns(position)) {
      const history = retrace(standIn.position);
      if (history) return { history, queenAs: standIn.queenAs };
    }
    return undefined;
  }

  /** A game that reaches the position so many plies after a known one. */
  private lookUp(position: Position, plies: number): readonly Action[] | undefined {
    if (plies === 0) return this.known.get(keyOf(position)) ?? (isStart(position) ? [] : undefined);
    if (surrounded(position).length > 0) return undefined;
    for (const { earlier, action } of stepsBack(position)) {
      const history = this.lookUp(earlier, plies - 1);
      if (history) return [...history, action];
    }
    return undefined;
  }

  /** A position keeps its first history, so that no engine is told of a draw by repetition. */
  private remember(position: Position, history: readonly Action[]): void {
    const key = keyOf(position);
    if (this.known.has(key) || history.length > MAX_PLIES) return;
    this.known.set(key, history);
    const [oldest = ''] = this.known.keys();
    if (this.known.size > MAX_POSITIONS) this.known.delete(oldest);
  }
}
