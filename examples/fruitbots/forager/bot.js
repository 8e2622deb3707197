// Walks to the fruit that is worth most for the way there. bot.yaml says how it weighs them.
const { distance, rarity, caution } = PARAMETERS;

let fruit = [];

function new_game() {
  get_board().forEach((column, x) => {
    column.forEach((type, y) => {
      if (has_item(type)) fruit.push({ x, y, type });
    });
  });
}

function isDecided(type) {
  const most = Math.max(get_my_item_count(type), get_opponent_item_count(type));
  return most > get_total_item_count(type) / 2;
}

function make_move() {
  const board = get_board();
  const [x, y] = [get_my_x(), get_my_y()];
  fruit = fruit.filter((piece) => has_item(board[piece.x][piece.y]) && !isDecided(piece.type));

  let target;
  let best = -1;
  for (const piece of fruit) {
    const mine = Math.abs(piece.x - x) + Math.abs(piece.y - y);
    const theirs = Math.abs(piece.x - get_opponent_x()) + Math.abs(piece.y - get_opponent_y());
    const worth =
      get_total_item_count(piece.type) ** -rarity *
      (1 + mine) ** -distance *
      (theirs < mine ? 1 - caution : 1);
    if (worth > best) [target, best] = [piece, worth];
  }

  if (!target) return PASS;
  if (target.x !== x) return target.x > x ? EAST : WEST;
  if (target.y !== y) return target.y > y ? SOUTH : NORTH;
  return TAKE;
}
