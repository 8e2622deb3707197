import { fruitAt } from './board.ts';
import { MOVES, type Move, type State } from './rules.ts';

export const FRUIT_NAMES = ['apple', 'banana', 'cherry', 'melon', 'orange'];

export function describeAction(move: Move): string {
  return Object.entries(MOVES).find(([, value]) => value === move)?.[0] ?? String(move);
}

/** The grid, with each fruit as its type's number, and beside it who holds what. */
export function drawText({ board, boardNumber, robots: [first, second] }: State): string[] {
  const cell = (x: number, y: number) => {
    const robots =
      (first.x === x && first.y === y ? 'A' : '') + (second.x === x && second.y === y ? 'B' : '');
    const fruit = fruitAt(board.cells, { x, y });
    return (fruit ? `${fruit}${robots}` : robots || '.').padEnd(3);
  };
  const row = (label: string, ...figures: (string | number)[]) =>
    label.padEnd(9) + figures.map((figure) => String(figure).padStart(5)).join('');
  const legend = [
    row('', 'A', 'B', 'left'),
    ...board.totals.map((total, index) => {
      const [a, b] = [first.held[index] ?? 0, second.held[index] ?? 0];
      return row(`${index + 1} ${FRUIT_NAMES[index] ?? ''}`, a, b, total - a - b);
    }),
    `board ${boardNumber}`,
  ];
  return Array.from({ length: Math.max(board.height, legend.length) }, (_, y) => {
    const cells = board.cells.map((_column, x) => (y < board.height ? cell(x, y) : '   '));
    return `${cells.join('')}  ${legend[y] ?? ''}`.trimEnd();
  });
}
