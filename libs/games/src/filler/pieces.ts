// The original referee's pieces, draw for draw. It is Ruby, whose `rand` is a Mersenne Twister.

import { mersenne, mersenneFromState } from 'pure-rand/generator/mersenne';
import type { Cell } from './maps.ts';

export interface Size {
  readonly height: number;
  readonly width: number;
}

export interface Piece extends Size {
  /** The filled cells of the box, whose other cells may make up whole rows and columns. */
  readonly cells: readonly Cell[];
}

export interface Supply {
  /** The twister's state, as plain numbers. */
  twister: readonly number[];
  readonly upcoming: Piece[];
}

/** Saving and restoring the twister costs more than making a piece, so several are made at once. */
const PIECES_AT_ONCE = 16;

export function startSupply(seed: number): Supply {
  return { twister: mersenne(seed).getState(), upcoming: [] };
}

/** Ruby's `rand(bound)`, rounded down. */
export function drawBelow(twister: { next(): number }, bound: number): number {
  if (bound === 0) {
    // Ruby makes a fraction out of two outputs.
    twister.next();
    twister.next();
  }
  if (bound <= 1) return 0;
  const mask = -1 >>> Math.clz32(bound - 1);
  for (;;) {
    const value = twister.next() & mask;
    if (value < bound) return value;
  }
}

type Draw = (bound: number) => number;

const AROUND: readonly Cell[] = [
  [1, 0],
  [0, 1],
  [0, -1],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/** The original never steps back onto row or column 0. */
function canStep(from: number, step: number, size: number): boolean {
  return step > 0 ? from + 1 < size : step === 0 || from >= 2;
}

function growBlob(height: number, width: number, draw: Draw): Cell[] {
  const cells: Cell[] = [];
  const filled = new Array<boolean>(height * width).fill(false);
  const fill = (row: number, column: number) => {
    if (!filled[row * width + column]) cells.push([row, column]);
    filled[row * width + column] = true;
  };

  const [firstRow, firstColumn] = [draw(height), draw(width)];
  fill(firstRow, firstColumn);
  for (const [down, right] of AROUND) {
    if (canStep(firstRow, down, height) && canStep(firstColumn, right, width) && draw(4) === 1) {
      fill(firstRow + down, firstColumn + right);
    }
  }
  for (let tries = Math.floor((height * width) / 2) + 1; tries > 0; tries--) {
    const row = draw(height);
    const column = draw(width);
    const here = row * width + column;
    const isBeside =
      (canStep(row, 1, height) && filled[here + width]) ||
      (canStep(column, 1, width) && filled[here + 1]) ||
      (canStep(column, -1, width) && filled[here - 1]) ||
      (canStep(row, -1, height) && filled[here - width]);
    if (isBeside) fill(row, column);
  }
  return cells;
}

function makePiece(board: Size, draw: Draw): Piece {
  for (;;) {
    const isRare = draw(100) === 0;
    const side = (size: number) =>
      draw(Math.floor(isRare ? ((size - 1) * draw(100)) / 100 : (size - 1) / 5)) + 1;
    const [height, width] = [side(board.height), side(board.width)];
    const cells = growBlob(height, width, draw);
    if (cells.length > 1) return { height, width, cells };
  }
}

export function takePiece(supply: Supply, board: Size): Piece {
  const ready = supply.upcoming.shift();
  if (ready) return ready;
  const twister = mersenneFromState(supply.twister);
  const draw: Draw = (bound) => drawBelow(twister, bound);
  const piece = makePiece(board, draw);
  while (supply.upcoming.length < PIECES_AT_ONCE - 1) supply.upcoming.push(makePiece(board, draw));
  supply.twister = twister.getState();
  return piece;
}
