// Moves to where it would be the first to reach the most cells, and keeps out of head-on crashes.
const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

/** All heads spread by a cell a turn. The rivals are listed first, so they win a tie. */
function territory(rows, rivals, mine) {
  const free = rows.map((row) => [...row].map((mark) => mark === '.'));
  const around = ([x, y, isMine]) =>
    Object.values(STEPS).map(([dx, dy]) => [x + dx, y + dy, isMine]);
  const waiting = [...rivals.flatMap(({ x, y }) => around([x, y, false])), [...mine, true]];
  let cells = 0;
  for (const cell of waiting) {
    const [x, y, isMine] = cell;
    if (!free[y]?.[x]) continue;
    free[y][x] = false;
    if (isMine) cells++;
    waiting.push(...around(cell));
  }
  return cells;
}

export function act({ seat, view: { rows, riders }, legal }) {
  const rivals = riders.filter(({ crashed }, other) => other !== seat && !crashed);
  const worth = legal.map((way) => {
    const [x, y] = [riders[seat].x + STEPS[way][0], riders[seat].y + STEPS[way][1]];
    const walls = Object.values(STEPS).filter(([dx, dy]) => rows[y + dy]?.[x + dx] !== '.');
    return territory(rows, rivals, [x, y]) + walls.length / 10;
  });
  return legal[worth.indexOf(Math.max(...worth))];
}
