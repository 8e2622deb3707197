// Takes the fruit that it stands on, and otherwise walks at random.
function make_move() {
  if (has_item(get_board()[get_my_x()][get_my_y()])) return TAKE;
  return [NORTH, EAST, SOUTH, WEST][Math.floor(Math.random() * 4)];
}
