function make_move() {
  return 6;
}
