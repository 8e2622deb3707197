// Moves to where it can reach the most cells. Where that makes no difference, it mostly rides straight on.
const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

function roomFrom(rows, start) {
  const free = rows.map((row) => [...row].map((mark) => mark === '.'));
  const waiting = [start];
  let room = 0;
  for (const [x, y] of waiting) {
    if (!free[y]?.[x]) continue;
    free[y][x] = false;
    room++;
    for (const [dx, dy] of Object.values(STEPS)) waiting.push([x + dx, y + dy]);
  }
  return room;
}

export function act({ seat, view: { rows, riders }, legal }) {
  const { x, y, heading } = riders[seat];
  const worth = legal.map((way) => {
    const whim = way === heading ? 0.47 : Math.random() / 2;
    return roomFrom(rows, [x + STEPS[way][0], y + STEPS[way][1]]) + whim;
  });
  return legal[worth.indexOf(Math.max(...worth))];
}
