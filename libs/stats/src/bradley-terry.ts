import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { LOGITS_PER_ELO, expectedScore } from './elo.ts';

export const DEFAULT_PRIOR_DRAWS = 2;
const CONVERGED_ELO = 1e-6;
const MAX_STEPS = 200;

/** Games between two players; in either seat, unless its advantage is fitted. A draw is half a point. */
export interface Meeting {
  readonly first: number;
  readonly second: number;
  readonly games: number;
  readonly firstPoints: number;
}

export interface Fit {
  /** Before any shift of the zero point. A fitted advantage of the first seat comes last. */
  readonly ratings: readonly number[];
  /** The inverse of the information matrix, which takes all games as independent. */
  readonly covariance: Matrix;
}

export function addTo(matrix: Matrix, row: number, column: number, amount: number): void {
  matrix.set(row, column, matrix.get(row, column) + amount);
}

/** ln(expectedScore), without overflow at large leads. */
function logExpected(eloLead: number): number {
  const logit = LOGITS_PER_ELO * eloLead;
  return Math.min(logit, 0) - Math.log1p(Math.exp(-Math.abs(logit)));
}

/**
 * The most likely ratings, by Newton's method. Each player also gets `priorDraws` drawn games against
 * a phantom rated 0, which keeps the optimum finite for perfect scores. So does the seat's advantage.
 */
export function fitBradleyTerry(
  players: number,
  meetings: readonly Meeting[],
  priorDraws = DEFAULT_PRIOR_DRAWS,
  withAdvantage = false,
): Fit {
  const unknowns = players + Number(withAdvantage);
  const [advantage, phantom] = [players, unknowns];
  const prior = Array.from({ length: unknowns }, (_, first) => ({
    first,
    second: phantom,
    games: priorDraws,
    firstPoints: priorDraws / 2,
  }));
  const rows = [...meetings, ...prior];
  const leadIn = (ratings: readonly number[], { first, second }: Meeting) =>
    (ratings[first] ?? 0) -
    (second === phantom ? 0 : (ratings[second] ?? 0) - (ratings[advantage] ?? 0));

  const logLikelihood = (ratings: readonly number[]) =>
    rows.reduce((sum, row) => {
      const lead = leadIn(ratings, row);
      return (
        sum +
        row.firstPoints * logExpected(lead) +
        (row.games - row.firstPoints) * logExpected(-lead)
      );
    }, 0);

  const derivatives = (ratings: readonly number[]) => {
    const gradient = Matrix.zeros(unknowns, 1);
    const information = Matrix.zeros(unknowns, unknowns);
    for (const row of rows) {
      const { first, second, games, firstPoints } = row;
      const expected = expectedScore(leadIn(ratings, row));
      const slope = LOGITS_PER_ELO * (firstPoints - games * expected);
      const weight = LOGITS_PER_ELO ** 2 * games * expected * (1 - expected);
      addTo(gradient, first, 0, slope);
      addTo(information, first, first, weight);
      if (second === phantom) continue;
      addTo(gradient, second, 0, -slope);
      addTo(information, second, second, weight);
      addTo(information, first, second, -weight);
      addTo(information, second, first, -weight);
      if (!withAdvantage) continue;
      addTo(gradient, advantage, 0, slope);
      addTo(information, advantage, advantage, weight);
      addTo(information, advantage, first, weight);
      addTo(information, first, advantage, weight);
      addTo(information, advantage, second, -weight);
      addTo(information, second, advantage, -weight);
    }
    return { gradient, information: new CholeskyDecomposition(information) };
  };

  let ratings = new Array<number>(unknowns).fill(0);
  for (let count = 0; ; count++) {
    const { gradient, information } = derivatives(ratings);
    const step = information.solve(gradient).to1DArray();
    const longest = Math.max(...step.map(Math.abs));
    const moved = (share: number) =>
      ratings.map((rating, player) => rating + share * (step[player] ?? 0));
    const before = logLikelihood(ratings);
    let share = 1;
    // Near the optimum, rounding in the sum outweighs the gain, so only long steps are questioned.
    while (share * longest > 1 && logLikelihood(moved(share)) < before) share /= 2;
    ratings = moved(share);
    if (longest < CONVERGED_ELO || count === MAX_STEPS) {
      return { ratings, covariance: information.solve(Matrix.eye(unknowns)) };
    }
  }
}
