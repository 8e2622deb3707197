// Uses none of the API, so the bare loop can run the very same script.
function make_move() {
  return 1 + Math.floor(Math.random() * 5);
}
