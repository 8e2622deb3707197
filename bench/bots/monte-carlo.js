// Connect 4 by Monte Carlo tree search with a fixed number of playouts. It allocates at every step.
const PLAYOUTS = 1000;
const [WIDTH, HEIGHT] = [9, 5];
const EXPLORATION = 1.4;
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

class Position {
  constructor(cells = new Array(WIDTH * HEIGHT).fill(0), heights = new Array(WIDTH).fill(0)) {
    this.cells = cells;
    this.heights = heights;
    this.mover = 1;
    this.winner = 0;
  }

  copy() {
    const copy = new Position(this.cells.slice(), this.heights.slice());
    copy.mover = this.mover;
    return copy;
  }

  moves() {
    const moves = [];
    if (this.winner) return moves;
    for (let x = 0; x < WIDTH; x++) if (this.heights[x] < HEIGHT) moves.push(x);
    return moves;
  }

  runFrom(x, y, dx, dy) {
    for (let length = 0; ; length++) {
      x += dx;
      y += dy;
      if (x < 0 || y < 0 || x >= WIDTH || y >= HEIGHT) return length;
      if (this.cells[x * HEIGHT + y] !== this.mover) return length;
    }
  }

  play(x) {
    const y = this.heights[x]++;
    this.cells[x * HEIGHT + y] = this.mover;
    if (
      DIRECTIONS.some(([dx, dy]) => this.runFrom(x, y, dx, dy) + this.runFrom(x, y, -dx, -dy) >= 3)
    )
      this.winner = this.mover;
    this.mover = 3 - this.mover;
  }
}

class TreeNode {
  constructor(parent, move, position) {
    this.parent = parent;
    this.move = move;
    this.movedLast = 3 - position.mover;
    this.untried = position.moves();
    this.children = [];
    this.visits = 0;
    this.wins = 0;
  }

  mostPromising() {
    const logVisits = Math.log(this.visits);
    let best;
    let bestValue = -1;
    for (const child of this.children) {
      const value = child.wins / child.visits + EXPLORATION * Math.sqrt(logVisits / child.visits);
      if (value > bestValue) {
        best = child;
        bestValue = value;
      }
    }
    return best;
  }
}

const placeIn = (list) => Math.floor(Math.random() * list.length);

function choose(start) {
  const root = new TreeNode(null, -1, start);
  for (let playout = 0; playout < PLAYOUTS; playout++) {
    const position = start.copy();
    let node = root;
    while (node.untried.length === 0 && node.children.length > 0) {
      node = node.mostPromising();
      position.play(node.move);
    }
    if (node.untried.length > 0) {
      const [move] = node.untried.splice(placeIn(node.untried), 1);
      position.play(move);
      node = new TreeNode(node, move, position);
      node.parent.children.push(node);
    }
    for (let moves; (moves = position.moves()).length > 0;) position.play(moves[placeIn(moves)]);
    for (; node; node = node.parent) {
      node.visits++;
      if (position.winner === node.movedLast) node.wins++;
      else if (!position.winner) node.wins += 0.5;
    }
  }
  return root.children.reduce((best, child) => (child.visits > best.visits ? child : best)).move;
}

let game = new Position();

function onLine(line) {
  // The result. A process that stays up goes on to its next match.
  if (line.length > 1) {
    game = new Position();
    return undefined;
  }
  if (line !== '0') game.play(line - 1);
  const x = choose(game);
  game.play(x);
  return x + 1;
}
