/* exported engineWith, unmake */

// The board wraps round at 32 by 32, which no hive can span, so a cell is one small number.
const wrap = (cell) => cell & 1023;
const cellAt = (q, r) => wrap(q * 32 + r);
const STEPS = [32, 31, -1, -32, -31, 1];
const AROUND = [...STEPS, ...STEPS];
const MARKS = ['X-', 'X/', '\\X', '-X', '/X', 'X\\'];
const IN_HAND = -1;
const ABSENT = -2;
const PASS = { piece: null };

const heights = new Uint8Array(1024);
const tops = new Array(1024).fill(null);
const stamps = new Int32Array(1024);
let stamp = 0;

const pieces = ['w', 'b'].flatMap((colour, side) =>
  'Q B1 B2 S1 S2 A1 A2 A3 G1 G2 G3'.split(' ').map((label) => ({
    name: colour + label,
    side,
    bug: label[0],
    cell: IN_HAND,
    below: null,
    pinned: false,
    order: 0,
  })),
);
const board = { mover: 0, pieces, queens: [pieces[0], pieces[11]] };
const named = (name) => pieces.find((piece) => piece.name === name);

function relocate(piece, cell) {
  if (piece.cell >= 0) {
    tops[piece.cell] = piece.below;
    heights[piece.cell]--;
  }
  piece.cell = cell;
  if (cell < 0) return;
  piece.below = tops[cell];
  tops[cell] = piece;
  heights[cell]++;
}

function make({ piece, to }) {
  if (piece) relocate(piece, to);
  board.mover ^= 1;
}

function unmake({ piece, from }) {
  if (piece) relocate(piece, from);
  board.mover ^= 1;
}

function earliestFrom(piece, order) {
  let earliest = (piece.order = order);
  let parts = order > 1 ? 1 : 0;
  for (let way = 0; way < 6; way++) {
    const next = tops[wrap(piece.cell + STEPS[way])];
    if (next === null) continue;
    let reached = next.order;
    if (reached === 0 && (reached = earliestFrom(next, order + 1)) >= order) parts++;
    if (reached < earliest) earliest = reached;
  }
  piece.pinned = parts > 1 && piece.below === null;
  return earliest;
}

/** Marks the pieces that are covered, or that hold the hive together. */
function findPinned() {
  for (const piece of pieces) {
    piece.order = 0;
    piece.pinned = true;
  }
  for (const piece of pieces)
    if (piece.order === 0 && piece.cell >= 0 && tops[piece.cell] === piece) earliestFrom(piece, 1);
}

function canStep(cell, way, mayClimb) {
  const there = heights[wrap(cell + STEPS[way])];
  if (there > 0 && !mayClimb) return false;
  const left = heights[wrap(cell + AROUND[way + 1])];
  const right = heights[wrap(cell + AROUND[way + 5])];
  const level = Math.max(there, heights[cell]);
  return level === 0 ? left > 0 !== right > 0 : left <= level || right <= level;
}

function crawl(cell, stepsLeft, bug, ends) {
  stamps[cell] = stamp;
  for (let way = 0; way < 6; way++) {
    const next = wrap(cell + STEPS[way]);
    if (stamps[next] === stamp || !canStep(cell, way, bug === 'B')) continue;
    if (bug === 'A' || (stepsLeft === 1 && !ends.includes(next))) ends.push(next);
    if (stepsLeft > 1) crawl(next, stepsLeft - 1, bug, ends);
  }
  // A spider may come here again by another path.
  if (bug === 'S') stamps[cell] = 0;
}

function addMoves(piece, moves) {
  const { cell: from, bug } = piece;
  const ends = [];
  relocate(piece, IN_HAND);
  stamp++;
  if (bug === 'G') {
    for (const step of STEPS) {
      let cell = wrap(from + step);
      if (heights[cell] === 0) continue;
      while (heights[cell] > 0) cell = wrap(cell + step);
      ends.push(cell);
    }
  } else crawl(from, bug === 'A' ? 1024 : bug === 'S' ? 3 : 1, bug, ends);
  relocate(piece, from);
  for (const to of ends) moves.push({ piece, from, to });
}

function openCells(placed) {
  if (placed.length === 0) return [0];
  if (placed.length === 1 && placed[0].side !== board.mover)
    return STEPS.map((step) => wrap(placed[0].cell + step));
  const cells = [];
  stamp++;
  // The enemy's neighbours are stamped first, and so are never taken.
  for (const side of [board.mover ^ 1, board.mover]) {
    for (const piece of placed) {
      if (piece.side !== side || tops[piece.cell] !== piece) continue;
      for (const step of STEPS) {
        const cell = wrap(piece.cell + step);
        if (side === board.mover && stamps[cell] !== stamp && heights[cell] === 0) cells.push(cell);
        stamps[cell] = stamp;
      }
    }
  }
  return cells;
}

/** Every legal move. As in other engines, a side's first piece is not its queen. */
function generate() {
  const queen = board.queens[board.mover];
  const placed = pieces.filter(({ cell }) => cell >= 0);
  const own = placed.filter(({ side }) => side === board.mover);
  let held = [];
  for (const piece of pieces)
    if (piece.side === board.mover && piece.cell === IN_HAND && piece.bug !== held.at(-1)?.bug)
      held.push(piece);
  const moves = [];
  if (queen.cell !== IN_HAND) {
    findPinned();
    for (const piece of own) if (!piece.pinned) addMoves(piece, moves);
  } else if (own.length >= 3) held = [queen];
  else if (own.length === 0 && held.length > 1) held.shift();
  for (const to of held.length > 0 ? openCells(placed) : [])
    for (const piece of held) moves.push({ piece, from: IN_HAND, to });
  return moves.length > 0 ? moves : [PASS];
}

function parseMove(name, target) {
  if (name === 'pass') return PASS;
  if (target === undefined) return { piece: named(name), to: 0 };
  const [reference] = /\w+/.exec(target);
  const step = STEPS[MARKS.indexOf(target.replace(reference, 'X'))] ?? 0;
  return { piece: named(name), to: wrap(named(reference).cell + step) };
}

function spell({ piece, from, to }) {
  if (!piece) return 'pass';
  relocate(piece, IN_HAND);
  const way = STEPS.findIndex((step) => tops[wrap(to - step)]);
  const target = tops[to]?.name ?? MARKS[way]?.replace('X', tops[wrap(to - STEPS[way])].name);
  relocate(piece, from);
  return target ? `${piece.name} ${target}` : piece.name;
}

function reset(cell, mover) {
  heights.fill(0);
  tops.fill(null);
  for (const piece of pieces) piece.cell = cell;
  board.mover = mover;
}

/** Each word is a piece on its cell, as in wA1@0,-1, or a kind in hand, as in wA. */
function setUp([colour, ...words]) {
  reset(ABSENT, colour === 'w' ? 0 : 1);
  for (const word of words) {
    const [label, q, r] = word.split(/[@,]/);
    const piece = pieces.find(({ name, cell }) => cell === ABSENT && name.startsWith(label));
    relocate(piece, q === undefined ? IN_HAND : cellAt(Number(q), Number(r)));
  }
}

/** Makes an onLine that speaks enough UHP to play. choose(moves, depth) returns one of the moves. */
function engineWith(choose) {
  return (line) => {
    const [command, ...words] = line.split(' ');
    if (command === 'newgame') reset(IN_HAND, 0);
    if (command === 'position') setUp(words);
    if (command === 'play') make(parseMove(...words));
    if (command === 'validmoves') return `${generate().map(spell).join(';')}\nok`;
    if (command !== 'bestmove') return 'ok';
    const depth = words[0] === 'depth' ? Number(words[1]) : undefined;
    return `${spell(choose(generate(), depth))}\nok`;
  };
}
