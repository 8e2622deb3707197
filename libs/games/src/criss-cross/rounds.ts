import { createRandom } from '@ludus/match';
import type { Rounds } from '../game.ts';
import { rules, type Action, type State } from './rules.ts';

export const rounds: Rounds<State, Action> = {
  numberOf: ({ round }) => round.number + 1,

  // The turn is played again, and the round is kept that the next deal replaces.
  endOf(_round, { previous, actions, state }) {
    if (!previous) throw new Error('no round ends before the first turn');
    const copy = structuredClone(previous);
    const { round } = copy;
    rules.apply(copy, actions, createRandom(0, 0));
    return { ...state, round };
  },
};
