import type { Outcome } from '@ludus/match';
import type { Player, State } from './table.ts';

/** Survivors by chips, then the eliminated, later and richer first, then the forfeits. */
function standing({ forfeited, eliminated, stack }: Player): [stage: number, chips: number] {
  if (forfeited) return [0, 0];
  return eliminated ? [eliminated.hand, eliminated.stack] : [Infinity, stack];
}

function isAhead(one: Player, other: Player): boolean {
  const [stage, chips] = standing(one);
  const [otherStage, otherChips] = standing(other);
  return stage === otherStage ? chips > otherChips : stage > otherStage;
}

function netChips({ players, startingStack }: State, player: Player): number {
  const [first, second] = players;
  // Two seats are rated by the sign of their scores, which must then cancel and follow the ranks.
  if (players.length === 2 && first && second && (first.forfeited || second.forfeited)) {
    const other = player === first ? second : first;
    return startingStack * (Number(other.forfeited) - Number(player.forfeited));
  }
  return (player.forfeited ? 0 : player.stack) - startingStack;
}

export function outcomeOf(state: State): Outcome {
  return state.players.map((player) => ({
    rank: 1 + state.players.filter((other) => isAhead(other, player)).length,
    score: netChips(state, player),
    rounds: state.hand,
  }));
}
