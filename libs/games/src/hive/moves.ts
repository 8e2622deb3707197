import type { Seat } from '@ludus/match';
import { Grid } from './grid.ts';
import {
  BUGS,
  FIRST_CELL,
  PASS,
  handOf,
  moverOf,
  neighboursOf,
  piecesOf,
  type Action,
  type Bug,
  type Cell,
  type Position,
} from './position.ts';

/** A side without its queen can only place, so three pieces down mean that this is its fourth turn. */
export const MOST_BEFORE_QUEEN = 3;

/** The rule that keeps this piece in the mover's hand, if one does. */
export function whyWithheld(position: Position, bug: Bug, tournament: boolean): string | undefined {
  const seat = moverOf(position);
  const hand = handOf(position, seat);
  if (hand[bug] === 0) return 'there is none left in hand';
  if (hand.Q === 0) return undefined;
  const placed = piecesOf(position, seat).length;
  if (bug === 'Q' && tournament && placed === 0)
    return "the tournament opening forbids the queen on a side's first turn";
  if (bug !== 'Q' && placed >= MOST_BEFORE_QUEEN)
    return 'the queen must be placed by the fourth turn';
  return undefined;
}

export function placementCells(position: Position, grid: Grid): Cell[] {
  const seat = moverOf(position);
  const [first, second] = grid.tops;
  if (!first) return [FIRST_CELL];
  if (!second && first.owner !== seat && first.height === 1) return neighboursOf(first.cell);
  return grid.placements(seat);
}

/** Whether or not the seat's queen is down. */
export function movesOf(grid: Grid, seat: Seat): (readonly ['move', Cell, Cell])[] {
  const moves = [];
  for (const top of grid.tops)
    if (top.owner === seat && !grid.isPinned(top))
      for (const to of grid.destinations(top)) moves.push(['move', top.cell, to] as const);
  return moves;
}

/** In a game that is not over. */
export function actionsIn(position: Position, tournament: boolean): Action[] {
  const seat = moverOf(position);
  const grid = new Grid(position.board);
  const bugs = BUGS.filter((bug) => whyWithheld(position, bug, tournament) === undefined);
  const cells = bugs.length > 0 ? placementCells(position, grid) : [];
  const actions: Action[] = [];
  for (const bug of bugs) for (const cell of cells) actions.push(['play', bug, cell]);
  if (handOf(position, seat).Q === 0) actions.push(...movesOf(grid, seat));
  return actions.length > 0 ? actions : [PASS];
}
