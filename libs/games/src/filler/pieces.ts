// The original referee's pieces, draw for draw. It is Ruby, whose `rand` is a Mersenne Twister.

import { mersenne, mersenneFromState } from 'pure-rand/generator/mersenne';
import type { Cell } from './maps.ts';

export interface Piece {
  readonly height: number;
  readonly width: number;
  /** The filled cells of the box, whose other cells may make up whole rows and columns. */
  readonly cells: readonly Cell[];
}

/** The twister's state, as plain numbers. */
export type Stream = readonly number[];

export function startStream(seed: number): Stream {
  return mersenne(seed).getState();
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

const STRAIGHT: readonly Cell[] = [
  [1, 0],
  [0, 1],
  [0, -1],
  [-1, 0],
];
const AROUND: readonly Cell[] = [...STRAIGHT, [1, 1], [-1, 1], [1, -1], [-1, -1]];

/** The original never steps back onto row or column 0. */
function canStep(from: number, step: number, size: number): boolean {
  return step > 0 ? from + 1 < size : step === 0 || from >= 2;
}

/** The filled cells of a box, as `row * width + column`. */
function growBlob(height: number, width: number, draw: Draw): Set<number> {
  const isOpen = (row: number, column: number, step: Cell) =>
    canStep(row, step[0], height) && canStep(column, step[1], width);
  const at = (row: number, column: number, step: Cell) =>
    (row + step[0]) * width + column + step[1];

  const [firstRow, firstColumn] = [draw(height), draw(width)];
  const filled = new Set([firstRow * width + firstColumn]);
  for (const step of AROUND) {
    if (isOpen(firstRow, firstColumn, step) && draw(4) === 1) {
      filled.add(at(firstRow, firstColumn, step));
    }
  }
  for (let tries = Math.floor((height * width) / 2) + 1; tries > 0; tries--) {
    const row = draw(height);
    const column = draw(width);
    if (STRAIGHT.some((step) => isOpen(row, column, step) && filled.has(at(row, column, step)))) {
      filled.add(row * width + column);
    }
  }
  return filled;
}

export function nextPiece(
  board: { readonly height: number; readonly width: number },
  stream: Stream,
): { piece: Piece; stream: Stream } {
  const twister = mersenneFromState(stream);
  const draw: Draw = (bound) => drawBelow(twister, bound);
  for (;;) {
    const isRare = draw(100) === 0;
    const side = (size: number) =>
      draw(Math.floor(isRare ? ((size - 1) * draw(100)) / 100 : (size - 1) / 5)) + 1;
    const [height, width] = [side(board.height), side(board.width)];
    const filled = growBlob(height, width, draw);
    if (filled.size < 2) continue;
    const cells = [...filled].map((index): Cell => [Math.floor(index / width), index % width]);
    return { piece: { height, width, cells }, stream: twister.getState() };
  }
}
