// Two-seat games in which the seat matters: some players take only one, or each seat is rated apart.

import { Matrix } from 'ml-matrix';
import { addTo, quadraticForms } from './algebra.ts';
import { DEFAULT_PRIOR_DRAWS, fitBradleyTerry } from './bradley-terry.ts';
import { LOGITS_PER_ELO, expectedScore, withInterval } from './elo.ts';
import { MIN_SAMPLES } from './few-samples.ts';
import { isConfounded, type Meeting } from './groups.ts';
import { rateMeetings, type Ranked, type RankedRating, type Rating } from './pool.ts';

/** `first` had the first seat. */
type SeatedGame = Omit<Meeting, 'games'>;

/** So many samples that went alike. A sample is one game, or two that share their luck. */
export interface SeatedSamples {
  readonly count: number;
  readonly games: readonly SeatedGame[];
}

export type Advantage = Pick<Rating, 'elo' | 'eloLow' | 'eloHigh'>;

function meetingsOf(players: number, all: readonly SeatedSamples[]): Meeting[] {
  const meetings: { -readonly [Key in keyof Meeting]: number }[] = [];
  const places = new Int32Array(players * players);
  for (const { count, games } of all) {
    for (const { first, second, firstPoints } of games) {
      const place = (places[first * players + second] ||= meetings.length + 1);
      const meeting = (meetings[place - 1] ??= { first, second, games: 0, firstPoints: 0 });
      meeting.games += count;
      meeting.firstPoints += count * firstPoints;
    }
  }
  return meetings;
}

function provisionalPlayers(players: number, all: readonly SeatedSamples[]): boolean[] {
  const seen = Array.from({ length: players }, () => ({
    samples: 0,
    score: NaN,
    varies: false,
    lastSample: -1,
  }));
  const add = (player: number, sample: number, { count, games }: SeatedSamples) => {
    const own = seen[player];
    if (!own) throw new Error(`there is no player ${player}`);
    if (own.lastSample === sample) return;
    own.lastSample = sample;
    own.samples += count;
    if (own.varies) return;
    const points = games.flatMap(({ first, second, firstPoints }) => [
      ...(first === player ? [firstPoints] : []),
      ...(second === player ? [1 - firstPoints] : []),
    ]);
    const [one = 0, other = one] = points;
    own.varies = own.samples > count && own.score !== one + other;
    own.score = one + other;
  };
  all.forEach((samples, index) => {
    for (const { first, second } of samples.games) {
      add(first, index, samples);
      add(second, index, samples);
    }
  });
  return seen.map(({ samples, varies }) => samples < MIN_SAMPLES || !varies);
}

/** The filling of the sandwich. A fitted advantage comes after the players' ratings. */
function spreadOf(players: number, ratings: readonly number[], all: readonly SeatedSamples[]) {
  const spread = Matrix.zeros(ratings.length, ratings.length);
  const slopeOf = ({ first, second, firstPoints }: SeatedGame) => {
    const lead = (ratings[first] ?? 0) - (ratings[second] ?? 0) + (ratings[players] ?? 0);
    return LOGITS_PER_ELO * (firstPoints - expectedScore(lead));
  };
  const addRow = (row: number, { first, second }: SeatedGame, amount: number) => {
    addTo(spread, row, first, amount);
    addTo(spread, row, second, -amount);
    if (ratings.length > players) addTo(spread, row, players, amount);
  };
  for (const { count, games } of all) {
    for (const one of games) {
      const slope = slopeOf(one);
      for (const other of games) {
        const amount = count * slope * (other === one ? slope : slopeOf(other));
        addRow(one.first, other, amount);
        addRow(one.second, other, -amount);
        if (ratings.length > players) addRow(players, other, amount);
      }
    }
  }
  return spread;
}

/**
 * Bradley-Terry ratings with 95% intervals, and the first seat's advantage in Elo. That is null where
 * the games cannot tell it from strength, and the ratings then include it.
 */
export function rateSeated(
  players: number,
  samples: readonly SeatedSamples[],
  ranked?: Ranked,
): { ratings: RankedRating[]; advantage: Advantage | null } {
  const all = samples.filter(({ count }) => count > 0);
  const meetings = meetingsOf(players, all);
  const fit = fitBradleyTerry(
    players,
    meetings,
    DEFAULT_PRIOR_DRAWS,
    !isConfounded(players, meetings),
  );
  const spread = spreadOf(players, fit.ratings, all);
  const provisional = provisionalPlayers(players, all);
  const ratings = rateMeetings(
    meetings,
    {
      provisional,
      variances: (sandwich) => sandwich(spread),
      provisionalMargin: (plain) => plain,
    },
    ranked,
    fit,
  );

  const elo = fit.ratings[players];
  if (elo === undefined) return { ratings, advantage: null };
  const column = fit.covariance.getColumn(players).map((entry) => Float64Array.of(entry));
  const doubtful = meetings.some(
    ({ first, second }) => provisional[first] === true || provisional[second],
  );
  const [variance = 0] = doubtful
    ? [fit.covariance.get(players, players)]
    : quadraticForms(spread, column);
  return { ratings, advantage: withInterval(elo, variance) };
}
