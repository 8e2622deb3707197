import { defineGame, rankByScore } from 'ludus';

export default defineGame({
  name: 'taking-turns',
  summary: 'two bots pass by turns, so that each is timed alone and both at nearly the same time',
  options: {
    moves: { kind: 'integer', min: 1, max: 1000, default: 1, summary: 'that each bot makes' },
  },
  setup: (_seats, { moves }) => ({ left: 2 * moves }),
  toAct: ({ left }) => [left % 2],
  legalActions: () => ['pass'],
  apply(state) {
    state.left--;
  },
  outcome: ({ left }) => (left > 0 ? undefined : rankByScore([0, 0])),
});
