import { defineGame, rankByScore } from 'ludus';

const HANDS = ['rock', 'paper', 'scissors'] as const;
const BEATS = { rock: 'scissors', paper: 'rock', scissors: 'paper' };

type Hand = (typeof HANDS)[number];

export default defineGame({
  name: 'rock-paper-scissors',
  summary: 'both show a hand at once; whoever wins more rounds wins',
  options: {
    rounds: { kind: 'integer', min: 1, max: 1000, default: 3, summary: 'rounds in a match' },
  },

  // Bots see all of this as their `view`. `history` has each round's hands, by seat.
  setup: (_seats, { rounds }) => ({ rounds, history: [] as Hand[][] }),
  toAct: () => [0, 1],
  legalActions: () => HANDS,

  apply(state, hands) {
    state.history.push(hands as Hand[]);
  },

  outcome({ rounds, history }) {
    if (history.length < rounds) return undefined;
    const wins = (seat: number) =>
      history.filter((hands) => BEATS[hands[seat]] === hands[1 - seat]).length;
    return rankByScore([wins(0), wins(1)]);
  },

  drawText: ({ rounds, history }) => [
    `${history.length} of ${rounds} rounds played`,
    ...history.map(([first, second]) => `A ${first.padEnd(8)}  B ${second}`),
  ],
});
