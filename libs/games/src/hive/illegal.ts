// The generator decides what is legal. This only finds the rule to name.

import { Grid, type Top } from './grid.ts';
import { actionsIn, placementCells, whyWithheld } from './moves.ts';
import {
  BUGS,
  BUG_NAMES,
  FIRST_CELL,
  colourOf,
  handOf,
  isBug,
  isCell,
  moverOf,
  neighboursOf,
  withoutTop,
  type Board,
  type Bug,
  type Cell,
  type Position,
} from './position.ts';

const FORMS = '["play", PIECE, "q,r"], ["move", "q,r", "q,r"] or ["pass", null, null]';

const touches = (board: Board, cell: Cell) => neighboursOf(cell).some((next) => next in board);

function whyNotPlaced(position: Position, bug: Bug, to: Cell, tournament: boolean) {
  const { board } = position;
  const withheld = whyWithheld(position, bug, tournament);
  if (withheld !== undefined) return withheld;
  const grid = new Grid(board);
  if (placementCells(position, grid).includes(to)) return undefined;
  if (grid.tops.length === 0) return `the first piece goes on ${FIRST_CELL}`;
  if (to in board) return 'a new piece goes on an empty cell';
  if (!touches(board, to)) return 'a new piece must touch the hive (one hive)';
  return 'a new piece may touch only its own colour';
}

/** `rest` is the board with the piece lifted. */
function whyOutOfReach(rest: Board, { cell, bug }: Top, to: Cell, reach: readonly Cell[]): string {
  if (to === cell) return 'a piece must leave its cell';
  if (to in rest && bug !== 'B') return 'that cell is occupied, and only a beetle climbs';
  if (!(to in rest) && !touches(rest, to)) return 'it would not touch the others (one hive)';
  const only = `this one reaches ${reach.length > 0 ? `only ${reach.join(' and ')}` : 'no cell'}`;
  if (bug === 'G')
    return `a grasshopper jumps straight over pieces to the first empty cell; ${only}`;
  if (bug === 'S') return `a spider makes exactly three slides, never turning back; ${only}`;
  if (bug === 'A') return 'every way there has a gap too narrow to slide through (freedom to move)';
  const around = neighboursOf(cell);
  if (!around.includes(to)) return `a ${BUG_NAMES[bug]} moves one cell`;
  const flanks = neighboursOf(to).filter((next) => around.includes(next) && next in rest);
  if (flanks.length === 0) return 'it would lose contact with the hive on the way (one hive)';
  return cell in rest || to in rest
    ? `it cannot pass between the higher stacks on ${flanks.join(' and ')} (beetle gate)`
    : `it cannot slide between ${flanks.join(' and ')} (freedom to move)`;
}

function whyNotMoved(position: Position, grid: Grid, top: Top, to: Cell): string | undefined {
  const seat = moverOf(position);
  if (top.owner !== seat) return `it is ${colourOf(top.owner)}'s`;
  if (handOf(position, seat).Q > 0) return 'no piece moves before its queen is placed';
  if (grid.isPinned(top)) return 'lifting it would split the hive (one hive)';
  const reach = grid.destinations(top);
  if (reach.includes(to)) return undefined;
  return whyOutOfReach(withoutTop(position.board, top.cell), top, to, reach);
}

/** Takes any value, since a bot may send any. */
export function whyIllegalIn(
  position: Position,
  action: unknown,
  tournament: boolean,
): string | undefined {
  const [kind, what, to] =
    Array.isArray(action) && action.length === 3 ? (action as unknown[]) : [];
  if (kind === 'pass' && what === null && to === null) {
    const [first] = actionsIn(position, tournament);
    if (first?.[0] === 'pass') return undefined;
    return `a side may pass only when it cannot place or move, and ${JSON.stringify(first)} is legal`;
  }
  if (kind !== 'play' && kind !== 'move') return `an action is ${FORMS}`;
  const notCells = 'a cell is two whole numbers in a string, such as "1,-2"';
  if (!isCell(to)) return notCells;
  if (kind === 'play') {
    if (!isBug(what)) return `a piece is one of ${BUGS.join(', ')}`;
    const rule = whyNotPlaced(position, what, to, tournament);
    return rule && `the ${BUG_NAMES[what]} cannot be placed on ${to}: ${rule}`;
  }
  if (!isCell(what)) return notCells;
  const grid = new Grid(position.board);
  const top = grid.tops.find(({ cell }) => cell === what);
  if (!top) return `there is no piece on ${what} to move`;
  const rule = whyNotMoved(position, grid, top, to);
  return rule && `the ${BUG_NAMES[top.bug]} on ${what} cannot move to ${to}: ${rule}`;
}
