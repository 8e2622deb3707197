// Heads for the westernmost fruit.
function make_move() {
  const board = get_board();
  const [x, y] = [get_my_x(), get_my_y()];
  if (has_item(board[x][y])) return TAKE;
  const column = board.findIndex((cells) => cells.some(has_item));
  if (column !== x) return column < x ? WEST : EAST;
  return board[x].findIndex(has_item) < y ? NORTH : SOUTH;
}
