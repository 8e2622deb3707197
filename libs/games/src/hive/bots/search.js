/* global engineWith, STEPS, wrap, board, heights, generate, make, unmake, findPinned */

const DEFAULT_DEPTH = 2;
/** It reads no clock, and a fifth ply can take minutes. */
const MAX_DEPTH = 4;
const WIN = 1e6;
const REPETITION_COST = 100;
/** By the number of a queen's neighbours. */
const DANGER = [0, 0, 40, 90, 150, 230];
/** A piece on the board that is free to move. */
const WORTH = { Q: 16, A: 14, B: 9, G: 6, S: 5 };

function crowdAround({ cell }) {
  let crowd = 0;
  if (cell >= 0) for (let way = 0; way < 6; way++) if (heights[wrap(cell + STEPS[way])]) crowd++;
  return crowd;
}

/** For the side to move, by negamax with alpha-beta pruning. */
function value(depth, alpha, beta) {
  const { mover, queens, pieces } = board;
  const mine = crowdAround(queens[mover]);
  const theirs = crowdAround(queens[mover ^ 1]);
  // With more depth left, the end comes sooner.
  if (mine === 6 || theirs === 6) return Math.sign(theirs - mine) * (WIN + depth);
  if (depth === 0) {
    findPinned();
    let score = DANGER[theirs] - DANGER[mine];
    for (const { pinned, side, bug } of pieces)
      if (!pinned) score += side === mover ? WORTH[bug] : -WORTH[bug];
    return score;
  }
  for (const move of depth > 1 ? bestFirst(generate()) : generate()) {
    alpha = Math.max(alpha, valueAfter(move, depth, alpha, beta));
    if (alpha >= beta) break;
  }
  return alpha;
}

function valueAfter(move, depth, alpha, beta) {
  make(move);
  const score = -value(depth - 1, -beta, -alpha);
  unmake(move);
  return score;
}

/** Good moves first prune the most. Chance orders equal ones. */
function bestFirst(moves) {
  return moves
    .map((move) => ({ move, score: valueAfter(move, 1, -Infinity, Infinity) + Math.random() }))
    .sort((one, other) => other.score - one.score)
    .map(({ move }) => move);
}

/** The positions that its own moves have made. A third occurrence would be a draw. */
const made = new Set();

function positionAfter(move) {
  make(move);
  const position = board.pieces.map(({ cell }) => cell).join();
  unmake(move);
  return position;
}

const onLine = engineWith((moves, depth = DEFAULT_DEPTH) => {
  let best;
  let alpha = -Infinity;
  for (const move of bestFirst(moves)) {
    let score = valueAfter(move, Math.min(depth, MAX_DEPTH), alpha, Infinity);
    if (score > alpha && made.has(positionAfter(move))) score -= REPETITION_COST;
    if (score > alpha) [best, alpha] = [move, score];
  }
  made.add(positionAfter(best));
  return best;
});
