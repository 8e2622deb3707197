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

  // Bots get all of this as their `view` in every turn, so keep it small: they can remember the rest.
  setup: (_seats, { rounds }) => ({ rounds, played: 0, wins: [0, 0], last: [] as Hand[] }),
  toAct: () => [0, 1],
  legalActions: () => HANDS,

  apply(state, turn) {
    const hands = turn as Hand[];
    for (const seat of [0, 1]) if (BEATS[hands[seat]] === hands[1 - seat]) state.wins[seat]++;
    state.last = hands;
    state.played++;
  },

  outcome: ({ rounds, played, wins }) => (played < rounds ? undefined : rankByScore(wins)),

  drawText: ({ rounds, played, wins, last }) => [
    `${played} of ${rounds} rounds played`,
    ...last.map((hand, seat) => `${'AB'[seat]} showed ${hand}, and has won ${wins[seat]}`),
  ],
});
