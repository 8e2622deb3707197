// What two-seat tallies say once the seats are told apart.

import { sideName, type Summary } from '@ludus/contracts';
import { rateSeated, type Rating, type SeatedSamples } from '@ludus/stats';
import type { Contest, TalliedPairing } from './standings.ts';
import { halfPointsIn } from './tally.ts';

/** Each bot is two players in this fit, which makes it eight times as slow as the ordinary one. */
export const MAX_BOTS_RATED_BY_SIDE = 200;

function samplesOf(pairings: readonly TalliedPairing[], kind: 'played' | 'rated'): SeatedSamples[] {
  return pairings.flatMap(({ members: [one = 0, other = 0], tally }) =>
    (tally.sides?.[kind] ?? []).flatMap((count, cell) => {
      if (count === 0) return [];
      const games = halfPointsIn(cell).flatMap((half, rotation) => {
        if (half === undefined) return [];
        return rotation === 0
          ? { first: one, second: other, firstPoints: half / 2 }
          : { first: other, second: one, firstPoints: 1 - half / 2 };
      });
      return { count, games };
    }),
  );
}

/** Where some rated samples are single matches, the seats no longer cancel out. */
export function hasSingles(pairings: readonly TalliedPairing[]): boolean {
  return pairings.some(({ tally }) =>
    tally.sides?.rated.some((count, cell) => count > 0 && halfPointsIn(cell).includes(undefined)),
  );
}

export function rateWithAdvantage(bots: number, pairings: readonly TalliedPairing[]) {
  return rateSeated(bots, samplesOf(pairings, 'rated'));
}

interface Player {
  readonly index: number;
  readonly entrant: number;
  readonly seat: number;
  readonly record: { wins: number; draws: number; losses: number };
}

/** A ladder for each side. It is left out if some of the results were tallied without their sides. */
export function sidesOf(
  names: readonly string[],
  pairings: readonly TalliedPairing[],
  { seats, rules }: Contest,
  shown: (rating: Rating) => Rating,
): Summary['sides'] {
  if (seats !== 2 || pairings.some(({ tally }) => !tally.sides)) return undefined;
  const players = new Map<number, Player>();
  const playerOf = (entrant: number, seat: number) => {
    const record = { wins: 0, draws: 0, losses: 0 };
    const player = players.get(2 * entrant + seat) ?? {
      index: players.size,
      entrant,
      seat,
      record,
    };
    players.set(2 * entrant + seat, player);
    return player;
  };
  for (const { count, games } of samplesOf(pairings, 'played')) {
    for (const { first, second, firstPoints } of games) {
      const resultOf = (points: number) =>
        points === 1 ? 'wins' : points === 0 ? 'losses' : 'draws';
      playerOf(first, 0).record[resultOf(firstPoints)] += count;
      playerOf(second, 1).record[resultOf(1 - firstPoints)] += count;
    }
  }

  const apart = ({ count, games }: SeatedSamples) => ({
    count,
    games: games.map(({ first, second, firstPoints }) => ({
      first: playerOf(first, 0).index,
      second: playerOf(second, 1).index,
      firstPoints,
    })),
  });
  const ratings =
    players.size === 0 || names.length > MAX_BOTS_RATED_BY_SIDE
      ? []
      : rateSeated(players.size, samplesOf(pairings, 'rated').map(apart)).ratings.map(shown);

  const scoreOf = ({ wins, draws, losses }: Player['record']) =>
    (wins + draws / 2) / (wins + draws + losses);
  const strengthOf = ({ index, record }: Player) => ratings[index]?.elo ?? scoreOf(record);
  const ranked = [...players.values()].sort((one, other) => strengthOf(other) - strengthOf(one));
  return [0, 1].map((seat) => ({
    seat: seat + 1,
    side: sideName(rules ?? {}, seat),
    standings: ranked
      .filter((player) => player.seat === seat)
      .map(({ index, entrant, record }) => ({
        bot: names[entrant] ?? '',
        ...ratings[index],
        ...record,
      })),
  }));
}
