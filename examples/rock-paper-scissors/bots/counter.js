// Beats the hand that its opponent has shown most often.
const BEATEN_BY = { rock: 'paper', paper: 'scissors', scissors: 'rock' };

export function act({ seat, view, legal }) {
  if (view.history.length === 0) return legal[Math.floor(Math.random() * legal.length)];
  const times = (hand) => view.history.filter((hands) => hands[1 - seat] === hand).length;
  return BEATEN_BY[legal.reduce((most, hand) => (times(hand) > times(most) ? hand : most))];
}
