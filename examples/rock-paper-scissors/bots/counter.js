// Beats the hand that its opponent has shown most often. Its variables last for one match.
const BEATEN_BY = { rock: 'paper', paper: 'scissors', scissors: 'rock' };
const shown = { rock: 0, paper: 0, scissors: 0 };

export function act({ seat, view, legal }) {
  if (view.played === 0) return legal[Math.floor(Math.random() * legal.length)];
  shown[view.last[1 - seat]]++;
  return BEATEN_BY[legal.reduce((most, hand) => (shown[hand] > shown[most] ? hand : most))];
}
