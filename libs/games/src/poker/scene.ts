import type { PictureProps } from '../picture.ts';
import { FOLD, replyFor, type Action } from './actions.ts';
import { act } from './dealer.ts';
import { matchedLevel } from './pots.ts';
import { playerAt, type State } from './table.ts';

/**
 * The hand that this turn belongs to; it is over if it has no actor. A turn that ends a hand also
 * deals the next, so it is played again in a match that stops there.
 */
export function handShown({ state, previous, actions }: PictureProps<State, Action>): State {
  if (!previous || previous.hand === state.hand || state.actor === null) return state;
  const ended = { ...structuredClone(previous), maxHands: previous.hand };
  for (const player of ended.players) {
    if (player.forfeited || !playerAt(state, player.seat).forfeited) continue;
    player.forfeited = true;
    if (!player.folded && player.stack > 0) act(ended, player, FOLD);
  }
  if (ended.actor !== null) {
    const player = playerAt(ended, ended.actor);
    const action = actions[player.seat];
    // An illegal move leaves no action, and folds.
    act(ended, player, action ? replyFor(action, player.stack) : FOLD);
  }
  return ended;
}

/** Main pot first. While the betting goes on, only an all-in that others have passed cuts it. */
export function potsInPlay({ players }: State): number[] {
  const matched = matchedLevel(players);
  const cuts = players
    .filter(({ folded, stack, paid }) => !folded && stack === 0 && paid < matched)
    .map(({ paid }) => paid);
  const tops = [...new Set(cuts), Infinity].sort((one, other) => one - other);
  const paidUpTo = (level: number) =>
    players.reduce((sum, { paid }) => sum + Math.min(paid, level), 0);
  return tops.map((top, layer) => paidUpTo(top) - paidUpTo(tops[layer - 1] ?? 0));
}
