import {
  BUGS,
  BUG_NAMES,
  colourOf,
  handOf,
  parseCell,
  type Action,
  type Cell,
  type Piece,
} from './position.ts';
import type { State } from './rules.ts';

/** Of a hexagon, in characters. Each row lies half of that further right than the one above. */
const WIDTH = 6;

export function describeAction([kind, what, to]: Action): string {
  if (kind === 'pass') return 'pass';
  return kind === 'play' ? `${BUG_NAMES[what]} on ${to}` : `${what} to ${to}`;
}

const nameOf = ([owner, bug]: Piece) => `${owner === 0 ? 'w' : 'b'}${bug}`;

/** A hexagon's four lines share the first and last with the rows above and below. */
function hexagon(cell: Cell, stack: readonly Piece[], isLatest: boolean): string[] {
  const top = stack.slice(-1).map(nameOf).join('') + (stack.length > 1 ? String(stack.length) : '');
  const centred = (text: string) =>
    text.padStart(Math.floor((WIDTH - 1 + text.length) / 2)).padEnd(WIDTH - 1);
  return [
    ".--'--.",
    `|${centred(isLatest ? `[${top}]` : top)}|`,
    `|${centred(cell.length < WIDTH ? cell : '')}|`,
    "'--.--'",
  ];
}

function drawHive({ position: { board }, history }: State): string[] {
  const latest = history.at(-1)?.[2];
  const placed = Object.entries(board).map(([cell, stack]) => {
    const [q, r] = parseCell(cell);
    return { x: WIDTH * (q + r / 2), y: 3 * r, lines: hexagon(cell, stack, cell === latest) };
  });
  const left = Math.min(...placed.map(({ x }) => x));
  const top = Math.min(...placed.map(({ y }) => y));
  const canvas: ((string | undefined)[] | undefined)[] = [];
  for (const { x, y, lines } of placed)
    for (const [down, line] of lines.entries())
      for (const [right, mark] of line.split('').entries())
        if (mark !== ' ') (canvas[y - top + down] ??= [])[x - left + right] = mark;
  return Array.from(canvas, (row) => Array.from(row ?? [], (mark) => mark ?? ' ').join(''));
}

/** The hive with each top piece and its cell, then the stacks and the hands. */
export function drawText(state: State): string[] {
  const { position } = state;
  const stacks = Object.entries(position.board)
    .filter(([, stack]) => stack.length > 1)
    .map(([cell, stack]) => `${cell}: ${stack.map(nameOf).reverse().join(' on ')}`);
  const hands = [0, 1].map((seat) => {
    const held = BUGS.map((bug) => bug.repeat(handOf(position, seat)[bug])).filter(Boolean);
    return `${'AB'.charAt(seat)} (${colourOf(seat)}) holds ${held.join(' ') || 'nothing'}`;
  });
  return [...drawHive(state), ...stacks, ...hands];
}
