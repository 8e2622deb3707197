export const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

export type Direction = keyof typeof STEPS;
export type Cell = [x: number, y: number];

export interface Rider {
  /** From its start to its head. */
  trail: Cell[];
  heading: Direction;
  crash: { into: Cell } | null;
}

export interface State {
  rows: string[];
  riders: Rider[];
}

export const headOf = ({ trail }: Rider) => trail[trail.length - 1];

export const ahead = ([x, y]: Cell, way: Direction): Cell => [x + STEPS[way][0], y + STEPS[way][1]];

export const isFree = (rows: string[], [x, y]: Cell) => rows[y]?.[x] === '.';

export function paint(rows: string[], [x, y]: Cell, mark: string): void {
  rows[y] = rows[y].slice(0, x) + mark + rows[y].slice(x + 1);
}
