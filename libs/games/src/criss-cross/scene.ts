import { createRandom } from '@ludus/match';
import type { Rounds } from '../game.ts';
import { SIDE, type Team, type Tile } from './board.ts';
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

/** A shortest chain of a team's tiles between its edges; empty if it has none. */
export function winningPath(tiles: readonly Tile[], team: Team): Tile[] {
  const stepOf = ({ x, y }: Tile) => (team === 'humans' ? x : y);
  const owned = tiles.filter(({ owner }) => owner === team);
  const paths = new Map(owned.filter((tile) => stepOf(tile) === 0).map((tile) => [tile, [tile]]));
  for (const [end, path] of paths) {
    if (stepOf(end) === SIDE - 1) return path;
    for (const tile of owned) {
      const touches = Math.abs(tile.x - end.x) <= 1 && Math.abs(tile.y - end.y) <= 1;
      if (touches && !paths.has(tile)) paths.set(tile, [...path, tile]);
    }
  }
  return [];
}
