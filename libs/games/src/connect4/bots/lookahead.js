const DEPTH = 4;
const WIN = 1e6;
/** Of a line of four cells that holds this many of one side's discs, and none of the other's. */
const WORTH = [0, 1, 4, 12, WIN];
/** Moves closer in value than this count as tied, and chance decides, so that matches differ. */
const TIE = 4;
const [ME, OPPONENT] = [0, 1];

let height, filled, middleFirst, linesThrough, discsInLine;

function setUp(columns, rows) {
  height = rows;
  filled = new Array(columns).fill(0);
  const offMiddle = (x) => Math.abs(2 * x + 1 - columns);
  middleFirst = [...filled.keys()].sort((one, other) => offMiddle(one) - offMiddle(other));
  linesThrough = Array.from({ length: columns * rows }, () => []);
  let lines = 0;
  for (let x = 0; x < columns; x++) {
    for (let y = 0; y < rows; y++) {
      for (const [dx, dy] of [
        [1, 0],
        [0, 1],
        [1, 1],
        [1, -1],
      ]) {
        if (x + 3 * dx >= columns || y + 3 * dy >= rows || y + 3 * dy < 0) continue;
        for (let step = 0; step < 4; step++) {
          linesThrough[(x + step * dx) * rows + y + step * dy].push(lines);
        }
        lines++;
      }
    }
  }
  discsInLine = [new Int8Array(lines), new Int8Array(lines)];
}

/** What a disc in this column would add to its side's lines and take from the other's. */
function gainOf(x, side) {
  const own = discsInLine[side];
  const other = discsInLine[1 - side];
  let gain = 0;
  for (const line of linesThrough[x * height + filled[x]]) {
    if (other[line] === 0) gain += WORTH[own[line] + 1] - WORTH[own[line]];
    else if (own[line] === 0) gain += WORTH[other[line]];
  }
  return gain;
}

function drop(x, side) {
  for (const line of linesThrough[x * height + filled[x]++]) discsInLine[side][line]++;
}

function lift(x, side) {
  for (const line of linesThrough[x * height + --filled[x]]) discsInLine[side][line]--;
}

/** Negamax with alpha-beta pruning. A sooner win is worth more. */
function valueOfMove(x, side, depth, alpha, beta) {
  const gain = gainOf(x, side);
  if (gain > WIN / 2) return WIN * depth;
  if (depth === 1) return gain;
  drop(x, side);
  let best = -Infinity;
  for (const reply of middleFirst) {
    if (filled[reply] === height) continue;
    const value = valueOfMove(
      reply,
      1 - side,
      depth - 1,
      Math.max(best, gain - beta),
      gain - alpha,
    );
    best = Math.max(best, value);
    if (best >= gain - alpha) break;
  }
  lift(x, side);
  return best === -Infinity ? gain : gain - best;
}

function choose() {
  let best = { x: -1, value: -Infinity };
  for (const x of middleFirst) {
    if (filled[x] === height) continue;
    const luck = Math.random() * TIE;
    const toBeat = best.value - luck;
    const value = valueOfMove(x, ME, DEPTH, Math.floor(toBeat), Infinity);
    if (value > toBeat) best = { x, value: value + luck };
  }
  return best.x;
}

setUp(9, 5);

function onLine(line) {
  if (line.startsWith('size')) setUp(...line.split(' ').slice(1).map(Number));
  if (!/^\d$/.test(line)) return undefined;
  if (line !== '0') drop(line - 1, OPPONENT);
  const x = choose();
  drop(x, ME);
  return x + 1;
}
