// Reads a Hanze request, with the habits of the PHP game that sends it.

import { excerpt, type Seat } from '@ludus/match';
import { MAX_SPAN } from '../grid.ts';
import { tidyWord } from '../hanze.ts';
import {
  BUGS,
  BUG_NAMES,
  START,
  colourOf,
  isBug,
  isCell,
  parseCell,
  surrounded,
  unplaced,
  type Board,
  type Bug,
  type Cell,
  type Hand,
  type Piece,
  type Position,
} from '../position.ts';

class BadRequest extends Error {}

const quote = (text: string) => JSON.stringify(excerpt(text, 40));

/** PHP writes an empty map as a list, and a list with a gap as a map. */
function entriesOf(value: unknown, problem: string): [string, unknown][] {
  if (typeof value !== 'object' || value === null) throw new BadRequest(problem);
  return Object.entries(value);
}

/** A number from a database often arrives as a string. */
function countOf(value: unknown): number | undefined {
  const text = typeof value === 'number' || typeof value === 'string' ? String(value) : '';
  return /^\s*\d{1,9}\s*$/.test(text) ? Number(text) : undefined;
}

function readStack(cell: Cell, given: unknown): Piece[] {
  const form = `board: ${cell} must hold a list of pieces such as [0,"Q"], each with player 0 or 1 and one of ${BUGS.join(', ')}`;
  return entriesOf(given, form).map(([, piece], level) => {
    const [player, letter] = Array.isArray(piece) ? (piece as unknown[]) : [];
    const owner = countOf(player);
    const bug = tidyWord(letter);
    if (owner === undefined || owner > 1 || !isBug(bug)) throw new BadRequest(form);
    if (level > 0 && bug !== 'B')
      throw new BadRequest(`board: the ${BUG_NAMES[bug]} on ${cell} is on top of another piece`);
    return [owner, bug];
  });
}

function readBoard(given: unknown): Board {
  const board: Record<Cell, Piece[]> = {};
  for (const [key, value] of entriesOf(given, 'board must map cells to stacks')) {
    const cell = tidyWord(key);
    if (!isCell(cell)) throw new BadRequest(`board: ${quote(key)} is not a cell such as "1,-2"`);
    const stack = readStack(cell, value);
    // The web game leaves an empty stack where a piece has moved away.
    if (stack.length === 0) continue;
    if (cell in board) throw new BadRequest(`board: ${cell} is given twice`);
    board[cell] = stack;
  }
  for (const axis of [0, 1]) {
    const places = Object.keys(board).map((cell) => parseCell(cell)[axis] ?? 0);
    if (Math.max(...places) - Math.min(...places) >= MAX_SPAN)
      throw new BadRequest('board: the pieces lie further apart than any hive can');
  }
  return board;
}

/** A hand may hold less than the board leaves for it, but what is on the board is not in hand. */
function readHand(given: unknown, seat: Seat, board: Board): Hand {
  const colour = colourOf(seat);
  const hand: Record<Bug, number> = { ...unplaced({ ...START, board }, seat) };
  const extra = BUGS.find((bug) => hand[bug] < 0);
  if (extra) throw new BadRequest(`board: ${colour} has too many ${BUG_NAMES[extra]}s`);
  const form = `hand must be [white, black], each mapping ${BUGS.join(', ')} to a count`;
  for (const [key, value] of entriesOf(given, form)) {
    const bug = tidyWord(key);
    const count = countOf(value);
    if (!isBug(bug) || count === undefined)
      throw new BadRequest(`${form}; see ${colour}'s ${quote(key)}`);
    hand[bug] = Math.min(hand[bug], count);
  }
  return hand;
}

function readPosition(body: unknown): Position {
  const fields = new Map(entriesOf(body, 'the body must be a JSON object'));
  const missing = ['move_number', 'hand', 'board'].filter((name) => !fields.has(name));
  if (missing.length > 0) throw new BadRequest(`the body lacks ${missing.join(', ')}`);
  const ply = countOf(fields.get('move_number'));
  if (ply === undefined) throw new BadRequest('move_number must be a whole number from 0 up');
  const board = readBoard(fields.get('board'));
  const hands = new Map(entriesOf(fields.get('hand'), 'hand must be [white, black]'));
  const position: Position = {
    ply,
    hands: [readHand(hands.get('0'), 0, board), readHand(hands.get('1'), 1, board)],
    board,
  };
  const [loser] = surrounded(position);
  if (loser === undefined) return position;
  throw new BadRequest(`the game is over: ${colourOf(loser)}'s queen is surrounded`);
}

export function parseRequest(body: unknown): { position: Position } | { problem: string } {
  try {
    return { position: readPosition(body) };
  } catch (error) {
    if (error instanceof BadRequest) return { problem: error.message };
    throw error;
  }
}
