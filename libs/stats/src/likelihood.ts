import { addAt, zeroRows } from './algebra.ts';
import { LOGITS_PER_ELO } from './elo.ts';
import type { Meetings } from './groups.ts';

/** What so many games at one lead add. Written so that nothing overflows or cancels at large leads. */
function termOf(eloLead: number, games: number, points: number) {
  const logit = LOGITS_PER_ELO * eloLead;
  const odds = Math.exp(-Math.abs(logit));
  const upset = odds / (1 + odds);
  const trailersPoints = logit < 0 ? points : games - points;
  return {
    log: -games * Math.log(1 + odds) - trailersPoints * Math.abs(logit),
    slope: (logit < 0 ? 1 : -1) * LOGITS_PER_ELO * (trailersPoints - games * upset),
    weight: LOGITS_PER_ELO * LOGITS_PER_ELO * games * upset * (1 - upset),
  };
}

/**
 * The log-likelihood and its derivatives. A vector has the players, then the seat's advantage, which is
 * there even when it is held at 0.
 */
export class Likelihood {
  private readonly firsts: Int32Array;
  private readonly seconds: Int32Array;
  private readonly games: Float64Array;
  private readonly points: Float64Array;
  /** Each meeting's information, and that of each unknown's prior, at the ratings last visited. */
  private readonly weights: Float64Array;
  private readonly priorWeights: Float64Array;

  constructor(
    private readonly players: number,
    meetings: Meetings,
    private readonly priorDraws: number,
  ) {
    this.firsts = new Int32Array(meetings.length);
    this.seconds = new Int32Array(meetings.length);
    this.games = new Float64Array(meetings.length);
    this.points = new Float64Array(meetings.length);
    this.weights = new Float64Array(meetings.length);
    this.priorWeights = new Float64Array(players + 1);
    let row = 0;
    for (const { first, second, games, firstPoints } of meetings) {
      this.firsts[row] = first;
      this.seconds[row] = second;
      this.games[row] = games;
      this.points[row++] = firstPoints;
    }
  }

  visit(ratings: Float64Array) {
    const { players, firsts, seconds, games, points, weights, priorDraws, priorWeights } = this;
    const [gradient, diagonal] = [new Float64Array(players + 1), new Float64Array(players + 1)];
    let value = 0;
    ratings.forEach((rating, unknown) => {
      const { log, slope, weight } = termOf(rating, priorDraws, priorDraws / 2);
      value += log;
      gradient[unknown] = slope;
      diagonal[unknown] = priorWeights[unknown] = weight;
    });
    let ofMeetings = 0;
    for (let row = 0; row < weights.length; row++) {
      const first = firsts[row] ?? 0;
      const second = seconds[row] ?? 0;
      const lead = (ratings[first] ?? 0) - (ratings[second] ?? 0) + (ratings[players] ?? 0);
      const { log, slope, weight } = termOf(lead, games[row] ?? 0, points[row] ?? 0);
      ofMeetings += log;
      weights[row] = weight;
      addAt(gradient, first, slope);
      addAt(gradient, second, -slope);
      addAt(gradient, players, slope);
      addAt(diagonal, first, weight);
      addAt(diagonal, second, weight);
      addAt(diagonal, players, weight);
    }
    return { ratings, value: value + ofMeetings, gradient, diagonal };
  }

  /** The information matrix times a vector, in one pass over the meetings. */
  times(vector: Float64Array): Float64Array {
    const { players, firsts, seconds, weights } = this;
    const product = this.priorWeights.map((weight, unknown) => weight * (vector[unknown] ?? 0));
    const advantage = vector[players] ?? 0;
    let total = 0;
    for (let row = 0; row < weights.length; row++) {
      const first = firsts[row] ?? 0;
      const second = seconds[row] ?? 0;
      const pull = (weights[row] ?? 0) * ((vector[first] ?? 0) - (vector[second] ?? 0) + advantage);
      addAt(product, first, pull);
      addAt(product, second, -pull);
      total += pull;
    }
    addAt(product, players, total);
    return product;
  }

  /** The upper triangle of the information matrix, for the first so many unknowns. */
  information(unknowns: number) {
    const { players, firsts, seconds, weights, priorWeights } = this;
    const rows = zeroRows(unknowns);
    rows.forEach((row, unknown) => addAt(row, unknown, priorWeights[unknown] ?? 0));
    weights.forEach((weight, row) => {
      const first = firsts[row] ?? 0;
      const second = seconds[row] ?? 0;
      if (unknowns > players) addAt(rows[players], players, weight);
      if (first === second) return;
      addAt(rows[first], first, weight);
      addAt(rows[second], second, weight);
      addAt(rows[Math.min(first, second)], Math.max(first, second), -weight);
      if (unknowns === players) return;
      addAt(rows[first], players, weight);
      addAt(rows[second], players, -weight);
    });
    return rows;
  }
}
