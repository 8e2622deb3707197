import { createRandom } from '@ludus/match';
import type { Rounds } from '../game.ts';
import type { Action } from './actions.ts';
import { matchedLevel, paidBetween } from './pots.ts';
import { setup, tableRules as rules } from './rules.ts';
import type { State } from './table.ts';

/** The same match from its start, but with no more than these hands. */
function dealAgain(state: State, hands: number): State {
  const { headsUp, players, startingStack: stack, blinds, shuffleSeed } = state;
  const options = { hands, stack, bigBlind: blinds.big, smallBlind: blinds.small };
  return setup(headsUp, players.length, options, shuffleSeed);
}

export const rounds: Rounds<State, Action> = {
  numberOf: ({ hand }) => hand,

  // The turn is played again in a match that stops after this hand.
  endOf(hand, { previous, faults, actions, state }) {
    const ended = previous
      ? { ...structuredClone(previous), maxHands: hand }
      : dealAgain(state, hand);
    // Every shuffle follows from the state's own seed.
    const unused = createRandom(0, 0);
    for (const fault of faults)
      if (ended.actor !== null) rules.applyFault(ended, fault.seat, fault, unused);
    rules.apply(ended, actions, unused);
    return { ...ended, maxHands: state.maxHands };
  },
};

/** Main pot first. While the betting goes on, only an all-in that others have passed cuts it. */
export function potsInPlay({ players }: State): number[] {
  const matched = matchedLevel(players);
  const cuts = players
    .filter(({ folded, stack, paid }) => !folded && stack === 0 && paid < matched)
    .map(({ paid }) => paid);
  const tops = [...new Set(cuts), Infinity].sort((one, other) => one - other);
  return tops.map((top, layer) => paidBetween(players, tops[layer - 1] ?? 0, top));
}
