// For each fruit worth having, imagines going there first and then both robots racing greedily to
// the end. It reads no clock, so it plays the same on any machine.

/** How much the imagined opponent prefers scarce fruit to near fruit. */
const OPPONENT_TASTES = [0, 1];
const CANDIDATES = 7;

const distance = (from, to) => Math.abs(from.x - to.x) + Math.abs(from.y - to.y);

function readPosition() {
  const types = Array.from({ length: get_number_of_item_types() }, (_, index) => index + 1);
  const fruit = get_board().flatMap((column, x) =>
    column.map((type, y) => ({ x, y, type })).filter(({ type }) => type > 0),
  );
  const lead = [0, ...types.map((type) => get_my_item_count(type) - get_opponent_item_count(type))];
  const left = [0, ...types.map((type) => fruit.filter((piece) => piece.type === type).length)];
  return { fruit, lead, left };
}

const isOpen = ({ lead, left }, type) => Math.abs(lead[type]) <= left[type];

function cost(race, robot, piece, taste) {
  const toClinch = (race.left[piece.type] - robot.sign * race.lead[piece.type]) / 2 + 1;
  return (distance(robot, piece) + 1) * (1 + taste * toClinch);
}

function chooseTarget(race, robot, rival) {
  let best;
  let bestCost = Infinity;
  for (const piece of race.fruit) {
    if (robot.taste > 0 && !isOpen(race, piece.type)) continue;
    const beaten = piece === rival.target && rival.doneAt <= robot.doneAt + distance(robot, piece);
    const price = cost(race, robot, piece, robot.taste) + (beaten ? 1000 : 0);
    if (price < bestCost) [best, bestCost] = [piece, price];
  }
  return best;
}

function headFor(robot, piece) {
  robot.target = piece;
  robot.doneAt = piece ? robot.doneAt + distance(robot, piece) + 1 : Infinity;
  if (piece) Object.assign(robot, { x: piece.x, y: piece.y });
}

/** Types won less types lost, with a little credit for margins. */
function playOut(position, firstTarget, opponentTaste) {
  const race = { fruit: [...position.fruit], lead: [...position.lead], left: [...position.left] };
  const me = { x: get_my_x(), y: get_my_y(), sign: 1, taste: 1, doneAt: 0 };
  const rival = {
    x: get_opponent_x(),
    y: get_opponent_y(),
    sign: -1,
    taste: opponentTaste,
    doneAt: 0,
  };
  headFor(rival, chooseTarget(race, rival, me));
  headFor(me, firstTarget);

  while (me.target || rival.target) {
    const [robot, other] = me.doneAt <= rival.doneAt ? [me, rival] : [rival, me];
    const index = race.fruit.indexOf(robot.target);
    if (index >= 0) {
      const shared = other.target === robot.target && other.doneAt === robot.doneAt;
      race.fruit.splice(index, 1);
      race.left[robot.target.type]--;
      if (!shared) race.lead[robot.target.type] += robot.sign;
    }
    headFor(robot, chooseTarget(race, robot, other));
  }
  return race.lead.reduce((sum, lead) => sum + Math.sign(lead) + lead / 50, 0);
}

let previousTarget;

function make_move() {
  const position = readPosition();
  const me = { x: get_my_x(), y: get_my_y(), sign: 1 };
  const candidates = position.fruit
    .filter((piece) => isOpen(position, piece.type))
    .sort((one, other) => cost(position, me, one, 1) - cost(position, me, other, 1))
    .slice(0, CANDIDATES);

  let target;
  let bestValue = -Infinity;
  for (const piece of candidates) {
    // Without a bonus for keeping its mind made up, it can dither between two fruit for ever.
    const loyalty = previousTarget && distance(previousTarget, piece) === 0 ? 1 : 0;
    const results = OPPONENT_TASTES.map((taste) => playOut(position, piece, taste));
    const value = results.reduce((sum, result) => sum + result) + loyalty - distance(me, piece) / 4;
    if (value > bestValue) [target, bestValue] = [piece, value];
  }
  previousTarget = target;

  if (!target) return PASS;
  if (distance(me, target) === 0) return TAKE;
  if (Math.abs(target.x - me.x) >= Math.abs(target.y - me.y)) return target.x > me.x ? EAST : WEST;
  return target.y > me.y ? SOUTH : NORTH;
}
