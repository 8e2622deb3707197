const DIRECTIONS = [EAST, NORTH, WEST, SOUTH];

function make_move() {
  if (has_item(get_board()[get_my_x()][get_my_y()])) return TAKE;
  return DIRECTIONS[Math.floor(Math.random() * DIRECTIONS.length)];
}
