import type { Seat } from '@ludus/match';

export const SUPPLY = { Q: 1, B: 2, S: 2, A: 3, G: 3 } as const;
export type Bug = keyof typeof SUPPLY;
export const BUGS = Object.keys(SUPPLY) as readonly Bug[];
export const BUG_NAMES = { Q: 'queen', B: 'beetle', S: 'spider', A: 'ant', G: 'grasshopper' };

/** Axial coordinates, as in "1,-2". */
export type Cell = string;
export type Piece = readonly [owner: Seat, bug: Bug];
export type Hand = Readonly<Record<Bug, number>>;
/** The occupied cells, each with its stack from the bottom up. */
export type Board = Readonly<Record<Cell, readonly Piece[]>>;

export interface Position {
  /** How many have been played, so that it is even when White is to move. */
  readonly ply: number;
  readonly hands: readonly [Hand, Hand];
  readonly board: Board;
}

export type Action =
  | readonly ['play', bug: Bug, to: Cell]
  | readonly ['move', from: Cell, to: Cell]
  | readonly ['pass', null, null];

export const PASS: Action = ['pass', null, null];
export const FIRST_CELL = '0,0';
export const START: Position = { ply: 0, hands: [SUPPLY, SUPPLY], board: {} };

/** In ring order, from the east anticlockwise. */
export const DIRECTIONS = [
  [1, 0],
  [1, -1],
  [0, -1],
  [-1, 0],
  [-1, 1],
  [0, 1],
] as const;

export const isBug = (value: unknown): value is Bug => BUGS.includes(value as Bug);
/** Each cell has one spelling, since cells are compared as text. */
export const isCell = (value: unknown): value is Cell =>
  typeof value === 'string' && /^(0|-?[1-9]\d{0,8}),(0|-?[1-9]\d{0,8})$/.test(value);

export const makeCell = (q: number, r: number): Cell => `${q},${r}`;

export function parseCell(cell: Cell): [q: number, r: number] {
  const comma = cell.indexOf(',');
  return [Number(cell.slice(0, comma)), Number(cell.slice(comma + 1))];
}

/** In the order of `DIRECTIONS`. */
export function neighboursOf(cell: Cell): Cell[] {
  const [q, r] = parseCell(cell);
  return DIRECTIONS.map(([dq, dr]) => makeCell(q + dq, r + dr));
}

export const colourOf = (seat: Seat) => (seat === 0 ? 'White' : 'Black');
export const moverOf = ({ ply }: Position): Seat => ply % 2;
export const handOf = ({ hands }: Position, seat: Seat): Hand => hands[seat === 0 ? 0 : 1];

export function piecesOf({ board }: Position, seat: Seat): Bug[] {
  const bugs: Bug[] = [];
  for (const stack of Object.values(board))
    for (const [owner, bug] of stack) if (owner === seat) bugs.push(bug);
  return bugs;
}

/** The pieces that are not on the board. Below zero, the board has more than the game does. */
export function unplaced(position: Position, seat: Seat): Hand {
  const hand: Record<Bug, number> = { ...SUPPLY };
  for (const bug of piecesOf(position, seat)) hand[bug]--;
  return hand;
}

export function withHand(position: Position, seat: Seat, bug: Bug, by: number): Position['hands'] {
  const hand = handOf(position, seat);
  const changed = { ...hand, [bug]: hand[bug] + by };
  return seat === 0 ? [changed, position.hands[1]] : [position.hands[0], changed];
}

export function withoutTop(board: Board, cell: Cell): Board {
  const { [cell]: stack = [], ...rest } = board;
  return stack.length > 1 ? { ...rest, [cell]: stack.slice(0, -1) } : rest;
}

export function withMoved(board: Board, from: Cell, to: Cell): Board {
  const stack = [...(board[to] ?? []), ...(board[from] ?? []).slice(-1)];
  return { ...withoutTop(board, from), [to]: stack };
}

/** The action must be legal. */
export function after(position: Position, [kind, what, to]: Action): Position {
  const { hands, board } = position;
  const ply = position.ply + 1;
  if (kind === 'pass') return { ply, hands, board };
  if (kind === 'move') return { ply, hands, board: withMoved(board, what, to) };
  const seat = moverOf(position);
  return {
    ply,
    hands: withHand(position, seat, what, -1),
    board: { ...board, [to]: [[seat, what]] },
  };
}

/** The seats whose queens have no free neighbour. */
export function surrounded({ board }: Position): Seat[] {
  const seats = [];
  // Only beetles climb, so a queen is at the bottom of its stack.
  for (const [cell, [bottom]] of Object.entries(board))
    if (bottom?.[1] === 'Q' && neighboursOf(cell).every((next) => next in board))
      seats.push(bottom[0]);
  return seats;
}

/** Equal for positions with the same side to move and the same stacks on the same cells. */
export function keyOf(position: Position): string {
  const stacks = Object.entries(position.board).map(([cell, stack]) =>
    stack.reduce((text, [owner, bug]) => `${text}${bug}${owner}`, cell),
  );
  return `${moverOf(position)} ${stacks.sort().join(' ')}`;
}
