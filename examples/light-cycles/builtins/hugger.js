// Moves to the cell with the fewest free neighbours, unless that is a dead end.
const STEPS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

export function act({ seat, view: { rows, riders }, legal }) {
  const exitsAfter = (way) => {
    const [x, y] = [riders[seat].x + STEPS[way][0], riders[seat].y + STEPS[way][1]];
    const exits = Object.values(STEPS).filter(([dx, dy]) => rows[y + dy]?.[x + dx] === '.');
    return exits.length || Infinity;
  };
  return legal.reduce((best, way) => (exitsAfter(way) < exitsAfter(best) ? way : best));
}
