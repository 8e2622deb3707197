import { LOGITS_PER_ELO } from './elo.ts';
import { MIN_SAMPLES, MIN_SEEDS } from './few-samples.ts';
import type { Meeting } from './groups.ts';
import { rateMeetings, type Ranked, type RankedRating } from './pool.ts';
import { marginOf } from './quantile.ts';
import { evidenceOf, variancesBySeed, type Series } from './spread.ts';

/** One table's samples. The moments are of each member's half points against all the others. */
interface TableResults extends Series {
  readonly gamesPerSample: number;
  /** What each member took from each other one: 2 for ranking above it in a game, 1 for a tie. */
  readonly halfPoints: readonly (readonly number[])[];
}

/** So that a game counts as one game for each seat, whatever the size of the table. */
const weightAt = (seats: number) => 1 / (seats - 1);

function meetingsOf(tables: readonly TableResults[]): Meeting[] {
  const meetings: Meeting[] = [];
  for (const { members, moments, gamesPerSample, halfPoints } of tables) {
    const weight = weightAt(members.length);
    const games = weight * gamesPerSample * moments.samples;
    members.forEach((first, one) => {
      members.forEach((second, other) => {
        if (other >= one || first === second) return;
        const firstPoints = (weight * (halfPoints[one]?.[other] ?? 0)) / 2;
        meetings.push({ first, second, games, firstPoints });
      });
    });
  }
  return meetings;
}

/** Bradley-Terry ratings from games of any number of seats, each split into its pairs. */
export function rateTables(
  players: number,
  all: readonly TableResults[],
  ranked?: Ranked,
): RankedRating[] {
  const tables = all.filter(({ moments }) => moments.samples > 0);
  const evidence = evidenceOf(players, tables);
  // Two seats of one player take a constant from each other, which adds nothing to the spread.
  const slopeOf = (_own: number, seats: number) => (LOGITS_PER_ELO * weightAt(seats)) / 2;
  return rateMeetings(
    meetingsOf(tables),
    {
      provisional: evidence.map(
        ({ samples, seeds, varies }) => samples < MIN_SAMPLES || seeds < MIN_SEEDS || !varies,
      ),
      variances: (sandwich) => variancesBySeed(players, tables, slopeOf, sandwich),
      margin: (variance, about) =>
        marginOf(variance, Math.min(...about.map((player) => evidence[player]?.seeds ?? 0))),
      // One seed may make hundreds of matches here, so taking them as independent can be far too bold.
      provisionalMargin: Math.max,
    },
    ranked,
  );
}
