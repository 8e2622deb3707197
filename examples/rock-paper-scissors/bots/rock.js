export function act() {
  return 'rock';
}
