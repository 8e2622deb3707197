import type { Column, State } from './rules.ts';

export const describeAction = (column: Column) => `column ${column}`;

/** The board above its columns' numbers, with the latest disc in brackets. */
export function drawText({ columns, height, lastMove }: State): string[] {
  const row = (y: number) =>
    columns.map((discs, x) => {
      const owner = discs[y];
      const mark = owner === undefined ? '.' : 'AB'.charAt(owner);
      return x + 1 === lastMove && y === discs.length - 1 ? `[${mark}]` : ` ${mark} `;
    });
  return [
    ...Array.from({ length: height }, (_, fromTop) => row(height - 1 - fromTop)),
    columns.map((_, x) => ` ${x + 1} `),
  ].map((cells) => cells.join('').trimEnd());
}
