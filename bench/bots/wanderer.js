function make_move() {
  return 1 + Math.floor(Math.random() * 5);
}
