// Finds a legal game that reaches a position, by taking plies back until the board is empty.

import { createRandom, randomBelow, type Random, type Seat } from '@ludus/match';
import { Grid } from '../grid.ts';
import { MOST_BEFORE_QUEEN, actionsIn, movesOf, placementCells } from '../moves.ts';
import {
  PASS,
  handOf,
  moverOf,
  piecesOf,
  surrounded,
  withHand,
  withMoved,
  withoutTop,
  type Action,
  type Position,
} from '../position.ts';

/** A search that has gone down a blind alley seldom recovers, so several short ones do best. */
const ATTEMPTS = 10;
const POSITIONS_PER_ATTEMPT = 400;
/** Nimble pieces are taken back last, since they can make way for the rest. */
const PIECE_COSTS = { Q: 4, A: 6, B: 8, S: 10, G: 10 };

export interface Step {
  readonly earlier: Position;
  readonly action: Action;
}

interface Trail extends Step {
  readonly later: Trail | undefined;
}

/** Whether the numbers of pieces fit the tournament opening and the queen's deadline. */
function countsFit(position: Position): boolean {
  return [0, 1].every((seat) => {
    const placed = piecesOf(position, seat).length;
    if (handOf(position, seat).Q === 0) return placed > 1;
    // This side has only placed, which tells how many turns the other has had.
    const otherTurns = placed + (moverOf(position) === 0 ? 0 : seat === 0 ? -1 : 1);
    return placed <= MOST_BEFORE_QUEEN && piecesOf(position, 1 - seat).length <= otherTurns;
  });
}

function placementsBack(position: Position, grid: Grid, seat: Seat): Step[] {
  return grid.tops.flatMap((top) => {
    const { cell, bug } = top;
    if (top.owner !== seat || top.height > 1 || grid.isPinned(top)) return [];
    const board = withoutTop(position.board, cell);
    const earlier = { ply: seat, hands: withHand(position, seat, bug, 1), board };
    // UHP has no coordinates, so the first piece may lie anywhere.
    const fits = grid.tops.length === 1 || placementCells(earlier, new Grid(board)).includes(cell);
    return fits && countsFit(earlier) ? { earlier, action: ['play', bug, cell] as const } : [];
  });
}

/**
 * The plies that can have led to a whole hive under the tournament opening, if the game was not
 * over before them. Of an earlier position's `ply`, only the parity is known.
 */
export function stepsBack(position: Position): Step[] {
  if (!countsFit(position)) return [];
  const seat = 1 - moverOf(position);
  const grid = new Grid(position.board);
  const steps = placementsBack(position, grid, seat);
  const unmoved = { ...position, ply: seat };
  if (handOf(position, seat).Q > 0 || !countsFit(unmoved)) return steps;
  // Every move can be made in reverse.
  const moves = movesOf(grid, seat);
  for (const [, to, from] of moves)
    steps.push({
      earlier: { ...unmoved, board: withMoved(position.board, to, from) },
      action: ['move', from, to],
    });
  if (moves.length === 0 && actionsIn(unmoved, true)[0] === PASS)
    steps.push({ earlier: unmoved, action: PASS });
  return steps;
}

/** How hard it is to take this hive apart. Only a piece on the ground that touches no enemy can have just been placed. */
function estimateCost(grid: Grid): number {
  let cost = 0;
  for (const { spot, owner, bug, height } of grid.tops)
    cost += PIECE_COSTS[bug] + grid.enemiesAround(spot, owner) + 20 * (height - 1);
  return cost;
}

/** Best first. It gives `impossible` when it has tried everything. */
function search(goal: Position, random: Random): Action[] | 'impossible' | undefined {
  const byCost: (Trail[] | undefined)[] = [];
  const seen = new Set<string>();
  const visit = (position: Position, later?: Trail) => {
    for (const step of stepsBack(position)) {
      const cost = estimateCost(new Grid(step.earlier.board)) + randomBelow(random, 2);
      (byCost[cost] ??= []).push({ ...step, later });
    }
  };
  visit(goal);
  while (seen.size < POSITIONS_PER_ATTEMPT) {
    const trail = byCost.find((trails) => trails?.length)?.pop();
    if (!trail) return 'impossible';
    const { earlier } = trail;
    const grid = new Grid(earlier.board);
    if (grid.tops.length === 0) {
      const actions = [];
      for (let ply: Trail | undefined = trail; ply; ply = ply.later) actions.push(ply.action);
      return actions;
    }
    // Spots are the same wherever the hive lies.
    const shape = grid.tops.map(({ spot, cell }) => `${spot} ${String(earlier.board[cell])}`);
    const key = `${earlier.ply} ${shape.sort().join(' ')}`;
    if (seen.has(key) || surrounded(earlier).length > 0) continue;
    seen.add(key);
    visit(earlier, trail);
  }
  return undefined;
}

/** A game under the tournament opening that ends in this whole hive, if one can be found. */
export function retrace(goal: Position): Action[] | undefined {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const found = search(goal, createRandom(attempt, 0));
    if (found) return found === 'impossible' ? undefined : found;
  }
  return undefined;
}
