import { Matrix } from 'ml-matrix';
import { addAt, invert, solve } from './algebra.ts';
import { groupsOf, type Meetings } from './groups.ts';
import { Likelihood } from './likelihood.ts';
import { Ties } from './ties.ts';

export const DEFAULT_PRIOR_DRAWS = 2;
const CONVERGED_ELO = 1e-6;
const MAX_STEPS = 200;

interface Fit {
  /** Before any shift of the zero point. A fitted advantage of the first seat comes last. */
  readonly ratings: readonly number[];
  /** The inverse of the information matrix, which takes all games as independent. */
  readonly covariance: Matrix;
}

/**
 * The most likely ratings, by Newton's method. Each player also gets `priorDraws` drawn games against
 * a phantom rated 0, which keeps the optimum finite for perfect scores. So does the seat's advantage.
 * With none, the optimum must be finite as it is, and the first player of each group is held at 0.
 */
export function fitBradleyTerry(
  players: number,
  meetings: Meetings,
  priorDraws = DEFAULT_PRIOR_DRAWS,
  withAdvantage = false,
  ties = new Ties(players, meetings),
): Fit {
  const unknowns = players + Number(withAdvantage);
  const firsts = priorDraws > 0 ? [] : groupsOf(players, meetings).map(([first = 0]) => first);
  const held = [...firsts, ...ties.followers];
  const likelihood = new Likelihood(players, meetings, priorDraws);

  let at = likelihood.visit(ties.start(players + 1));
  for (let count = 0; count < MAX_STEPS; count++) {
    const { ratings, value, gradient, diagonal } = at;
    const scales = ties
      .gather(diagonal)
      .map((weight) => 1 / weight)
      .fill(0, unknowns);
    for (const player of held) scales[player] = 0;
    const times = (vector: Float64Array) => ties.gather(likelihood.times(ties.spread(vector)));
    const step = ties.spread(solve(times, scales, ties.gather(gradient)));
    const longest = step.reduce((most, move) => Math.max(most, Math.abs(move)), 0);
    for (let share = 1; ; share /= 2) {
      at = likelihood.visit(ratings.map((rating, index) => rating + share * (step[index] ?? 0)));
      // Near the optimum, rounding in the sum outweighs the gain, so only long steps are questioned.
      if (!(share * longest > 1 && at.value < value)) break;
    }
    if (longest < CONVERGED_ELO) break;
  }

  const rows = likelihood.information(unknowns);
  ties.gatherMatrix(rows);
  // To be certain of a rating leaves zeros in its row and column of the inverse.
  for (const player of held) addAt(rows[player], player, Infinity);
  invert(rows);
  const covariance = rows.map((row, unknown) => ties.spread(rows[ties.leaderOf(unknown)] ?? row));
  return { ratings: [...at.ratings.subarray(0, unknowns)], covariance: new Matrix(covariance) };
}
