import { letterOf, spell, type Dialect } from './dialects.ts';
import { EMPTY, type Cell } from './maps.ts';
import type { Piece, Size } from './pieces.ts';

/** Rows are kept as text, since every turn sends all of them to a bot and changes only a few. */
export interface Board extends Size {
  readonly rows: string[];
}

/** The cells under a piece whose box has its top left corner here. Some may be negative. */
export function cellsUnder({ cells }: Piece, [top, left]: Cell): Cell[] {
  return cells.map(([row, column]) => [top + row, left + column]);
}

/** The original indexes Ruby arrays, which count from their end when given a negative number. */
export function wrapped({ height, width }: Board, [row, column]: Cell): Cell {
  return [row < 0 ? row + height : row, column < 0 ? column + width : column];
}

export function paint(rows: string[], cells: readonly Cell[], letter: string): void {
  for (const [row, column] of cells) {
    const line = rows[row] ?? '';
    rows[row] = line.slice(0, column) + letter + line.slice(column + 1);
  }
}

/** For messages, which JSON bots get too: they write the row first in either dialect. */
export const describeCell = ([row, column]: Cell, dialect: Dialect) =>
  dialect ? `x ${column}, y ${row}` : `${row} ${column}`;

export function whyUnfit(
  board: Board,
  cells: readonly Cell[],
  seat: number,
  dialect: Dialect,
): string | undefined {
  const letter = letterOf(seat);
  let overlaps = 0;
  for (const [row, column] of cells) {
    const under = board.rows[row]?.[column];
    if (under === undefined) return 'is off the board';
    if (under === letter) overlaps++;
    else if (under !== EMPTY)
      return `covers the ${spell(under, dialect)} at ${describeCell([row, column], dialect)}`;
  }
  if (overlaps === 1) return undefined;
  return `covers ${overlaps} cells of ${letterOf(seat, dialect)}, and must cover 1`;
}

/** Each corner at which the piece fits with no wrapping. */
export function* placements({ rows }: Board, { cells }: Piece, letter: string): Generator<Cell> {
  for (const [row, line] of rows.entries()) {
    for (
      let column = line.indexOf(letter);
      column >= 0;
      column = line.indexOf(letter, column + 1)
    ) {
      for (const anchor of cells) {
        const top = row - anchor[0];
        const left = column - anchor[1];
        const isFree = (cell: Cell) =>
          cell === anchor || rows[top + cell[0]]?.[left + cell[1]] === EMPTY;
        if (cells.every(isFree)) yield [top, left];
      }
    }
  }
}
