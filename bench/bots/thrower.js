export function act() {
  return ['rock', 'paper', 'scissors'][Math.floor(Math.random() * 3)];
}
