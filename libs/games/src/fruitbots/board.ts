import { randomBelow } from '@ludus/match';
import seedrandom from 'seedrandom';

/** The least and greatest side of a board, as in the original's size menu. */
export const SIZES = { small: [5, 15], medium: [10, 20], large: [15, 40] } as const;
export type Size = keyof typeof SIZES;

export interface Point {
  x: number;
  y: number;
}

export interface Board {
  readonly width: number;
  readonly height: number;
  /** `cells[x][y]` is a fruit's type, counted from 1, or 0 where there is none. */
  readonly cells: number[][];
  /** How many of each type there were at the start. */
  readonly totals: readonly number[];
  readonly start: Readonly<Point>;
}

export function fruitAt(cells: Board['cells'], { x, y }: Point): number {
  return cells[x]?.[y] ?? 0;
}

export function setFruit(cells: Board['cells'], { x, y }: Point, type: number): void {
  const column = cells[x];
  if (column) column[y] = type;
}

/** The original's board of that number. The order of the draws is part of the rules. */
export function generateBoard(number: number, size: Size): Board {
  // A numeric seed is keyed as its digits and a zero byte, which the types do not admit.
  const random = seedrandom(`${number}\0`);
  const [least, greatest] = SIZES[size];
  const height = least + randomBelow(random, greatest - least + 1);
  const width = least + randomBelow(random, greatest - least + 1);
  let types;
  do types = 3 + randomBelow(random, 3);
  while (types * types >= width * height);

  const cells = Array.from({ length: width }, () => new Array<number>(height).fill(0));
  const emptyCell = (): Point => {
    for (;;) {
      const point = { x: randomBelow(random, width), y: randomBelow(random, height) };
      if (fruitAt(cells, point) === 0) return point;
    }
  };
  const totals = Array.from({ length: types }, (_, index) => 2 * index + 1);
  totals.forEach((total, index) => {
    for (let piece = 0; piece < total; piece++) setFruit(cells, emptyCell(), index + 1);
  });
  return { width, height, cells, totals, start: emptyCell() };
}
