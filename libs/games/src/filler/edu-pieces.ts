// The pieces of 01-edu's engine, draw for draw. It seeds Go's generator anew for every number that it
// draws, each time with the next seed, so only the generator's first outputs are needed.

import type { Cell } from './maps.ts';
import type { Piece, Size } from './pieces.ts';

/** Go takes a seed modulo this, and fills its 607 words from a Lehmer generator with the same modulus. */
export const SEED_MODULUS = 2n ** 31n - 1n;
const MULTIPLIER = 48_271n;
const IN_PLACE_OF_ZERO = 89_482_311n;
const MOST_CELLS = 12;

export interface EduSupply {
  nextSeed: number;
}

/** Gives one word of the seeded state. `cooked` is the constant that Go mixes into that word. */
function word(index: number, cooked: bigint): (seed: bigint) => bigint {
  let leap: bigint | undefined;
  return (seed) => {
    leap ??= MULTIPLIER ** BigInt(21 + 3 * index) % SEED_MODULUS;
    const high = (seed * leap) % SEED_MODULUS;
    const middle = (high * MULTIPLIER) % SEED_MODULUS;
    const low = (middle * MULTIPLIER) % SEED_MODULUS;
    return (high << 40n) ^ (middle << 20n) ^ low ^ cooked;
  };
}

type Words = readonly [ReturnType<typeof word>, ReturnType<typeof word>];

const FIRST: Words = [word(333, -4633371852008891965n), word(606, 4152330101494654406n)];
const SECOND: Words = [word(332, 4287360518296753003n), word(605, 9103922860780351547n)];

const output = ([feed, tap]: Words, seed: bigint) =>
  Number(BigInt.asUintN(63, feed(seed) + tap(seed)) >> 32n);

/** Go's `rand.Seed(seed)` and then `rand.Intn(bound)`. */
export function firstDrawBelow(seed: number, bound: number): number {
  const reduced = BigInt(seed) % SEED_MODULUS || IN_PLACE_OF_ZERO;
  const first = output(FIRST, reduced);
  // Go rejects an output in the last, partial run of `bound`. Two in a row have a chance below 1e-14.
  const isFair = first < 2 ** 31 - (2 ** 31 % bound);
  return (isFair ? first : output(SECOND, reduced)) % bound;
}

const AROUND: readonly Cell[] = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [1, 1],
  [-1, -1],
  [0, 1],
  [-1, 1],
  [1, -1],
];

/** What a box's height or width stays below, on a board of five cells or more that way. */
export const sideLimit = (boardSide: number) => Math.floor(boardSide / 5) + 1;

export function takeEduPiece(supply: EduSupply, board: Size): Piece {
  // `end` is never drawn, unless it is `start` too.
  const draw = (start: number, end: number) =>
    start === end ? start : start + firstDrawBelow(supply.nextSeed++, end - start);
  const side = (size: number) => draw(1, sideLimit(size));

  const [drawnHeight, width] = [side(board.height), side(board.width)];
  // The engine means to choose which way a lone cell grows, but this draw can only give 0.
  const height = drawnHeight * width === 1 ? 2 + draw(0, 1) : drawnHeight;
  const size = draw(2, Math.min(height * width, MOST_CELLS + 1));

  const cells: Cell[] = [];
  const isFree = ([row, column]: Cell) =>
    row >= 0 &&
    row < height &&
    column >= 0 &&
    column < width &&
    !cells.some((cell) => cell[0] === row && cell[1] === column);
  // A walk that backs up at a dead end. Its start is filled only if it comes back there.
  const walkFrom = ([row, column]: Cell) => {
    while (cells.length < size) {
      const free = AROUND.map(([down, right]): Cell => [row + down, column + right]).filter(isFree);
      const next = free[draw(0, free.length)];
      if (!next) return;
      cells.push(next);
      walkFrom(next);
    }
  };
  walkFrom([draw(0, height - 1), draw(0, width - 1)]);
  return { height, width, cells };
}
