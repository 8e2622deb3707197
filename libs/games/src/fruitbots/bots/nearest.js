// The stock opponent searches breadth first, trying north, south, west and east. On an open grid
// that is the first of those steps which brings some nearest fruit closer.
const STEPS = [
  [NORTH, 0, -1],
  [SOUTH, 0, 1],
  [WEST, -1, 0],
  [EAST, 1, 0],
];

function make_move() {
  const fruit = [];
  get_board().forEach((column, x) => {
    for (let y = 0; y < HEIGHT; y++) if (column[y] > 0) fruit.push({ x, y });
  });
  const stepsToFruit = (x, y) =>
    Math.min(...fruit.map((at) => Math.abs(at.x - x) + Math.abs(at.y - y)));

  const [x, y] = [get_my_x(), get_my_y()];
  const now = stepsToFruit(x, y);
  if (now === 0) return TAKE;
  return STEPS.find(([, dx, dy]) => stepsToFruit(x + dx, y + dy) < now)[0];
}
