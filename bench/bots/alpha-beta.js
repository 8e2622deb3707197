// Connect 4 by alpha-beta to a fixed depth, which scores a leaf by every line of four cells.
const DEPTH = 5;
const [WIDTH, HEIGHT] = [9, 5];
const [EMPTY, ME, OPPONENT] = [0, 1, -1];
const WIN = 1e6;
const WORTH = [0, 1, 5, 20];
const MIDDLE_FIRST = [4, 3, 5, 2, 6, 1, 7, 0, 8];
const DIRECTIONS = [
  { dx: 1, dy: 0 },
  { dx: 0, dy: 1 },
  { dx: 1, dy: 1 },
  { dx: 1, dy: -1 },
];

const board = Array.from({ length: WIDTH }, () => new Array(HEIGHT).fill(EMPTY));
const heights = new Array(WIDTH).fill(0);

const isInside = (x, y) => x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;

function drop(x, side) {
  board[x][heights[x]++] = side;
}

function lift(x) {
  board[x][--heights[x]] = EMPTY;
}

function runFrom(x, y, dx, dy, side) {
  let length = 0;
  for (x += dx, y += dy; isInside(x, y) && board[x][y] === side; x += dx, y += dy) length++;
  return length;
}

function wins(x, side) {
  const y = heights[x];
  for (const { dx, dy } of DIRECTIONS)
    if (runFrom(x, y, dx, dy, side) + runFrom(x, y, -dx, -dy, side) >= 3) return true;
  return false;
}

function worthOfLine(x, y, dx, dy, side) {
  let own = 0;
  let other = 0;
  for (let step = 0; step < 4; step++) {
    const cell = board[x + step * dx][y + step * dy];
    if (cell === side) own++;
    else if (cell !== EMPTY) other++;
  }
  if (own > 0 && other > 0) return 0;
  return WORTH[own] - WORTH[other];
}

function evaluate(side) {
  let worth = 0;
  for (const { dx, dy } of DIRECTIONS) {
    for (let x = 0; x < WIDTH; x++) {
      for (let y = 0; y < HEIGHT; y++)
        if (isInside(x + 3 * dx, y + 3 * dy)) worth += worthOfLine(x, y, dx, dy, side);
    }
  }
  return worth;
}

function valueOfMove(x, side, depth, alpha, beta) {
  if (wins(x, side)) return WIN + depth;
  drop(x, side);
  const value = -search(-side, depth - 1, -beta, -alpha);
  lift(x);
  return value;
}

function search(side, depth, alpha, beta) {
  if (depth === 0) return evaluate(side);
  const open = MIDDLE_FIRST.filter((x) => heights[x] < HEIGHT);
  if (open.length === 0) return 0;
  for (const x of open) {
    alpha = Math.max(alpha, valueOfMove(x, side, depth, alpha, beta));
    if (alpha >= beta) break;
  }
  return alpha;
}

/** Chance decides among moves of nearly the same value, so that matches differ. */
function choose() {
  let best = { x: -1, value: -2 * WIN };
  for (const x of MIDDLE_FIRST) {
    if (heights[x] === HEIGHT) continue;
    const luck = Math.floor(Math.random() * 4);
    const value = luck + valueOfMove(x, ME, DEPTH, best.value - luck, 2 * WIN);
    if (value > best.value) best = { x, value };
  }
  return best.x;
}

function onLine(line) {
  // The result. A process that stays up goes on to its next match.
  if (line.length > 1) {
    for (let x = 0; x < WIDTH; x++) while (heights[x] > 0) lift(x);
    return undefined;
  }
  if (line !== '0') drop(line - 1, OPPONENT);
  const x = choose();
  drop(x, ME);
  return x + 1;
}
