// What two-seat tallies say once the seats are told apart.

import { sideName, type Summary } from '@ludus/contracts';
import { rateSeated, type Ranked, type SeatedSamples } from '@ludus/stats';
import { certaintyOf, rounded, shareOfPoints } from './figures.ts';
import { itemAt } from './item-at.ts';
import { distinctIn, weightsOf, type TalliedPairing } from './tally.ts';

/** Each bot is two players in this fit, which makes it eight times as slow as the ordinary one. */
const MAX_BOTS_RATED_BY_SIDE = 200;

/** A cell has a digit in base 4 for each rotation: the first member's half points, or this. */
export const UNPLAYED = 3;

const halfPointsIn = (cell: number) =>
  [cell % 4, Math.floor(cell / 4)].map((half) => (half === UNPLAYED ? undefined : half));

/** The matches of each cell, with the first seat's member and its points. */
const GAMES_BY_CELL = Array.from({ length: 16 }, (_, cell) =>
  halfPointsIn(cell).flatMap((half, member) =>
    half === undefined ? [] : { member, firstPoints: member === 0 ? half / 2 : 1 - half / 2 },
  ),
);

function ratedSamplesOf(pairings: readonly TalliedPairing[]): SeatedSamples[] {
  const samples: SeatedSamples[] = [];
  for (const { members, tally } of pairings) {
    if (!tally.sides) continue;
    weightsOf(tally.sides).forEach((count, cell) => {
      if (count === 0) return;
      const games = itemAt(GAMES_BY_CELL, cell).map(({ member, firstPoints }) => ({
        first: itemAt(members, member),
        second: itemAt(members, 1 - member),
        firstPoints,
      }));
      samples.push({ count, games });
    });
  }
  return samples;
}

/** Where some rated samples are single matches, the seats no longer cancel out. */
export function hasSingles(pairings: readonly TalliedPairing[]): boolean {
  return pairings.some(({ tally }) =>
    tally.sides?.rated.some((count, cell) => count > 0 && GAMES_BY_CELL[cell]?.length !== 2),
  );
}

export function rateWithAdvantage(
  bots: number,
  pairings: readonly TalliedPairing[],
  ranked?: Ranked,
) {
  return rateSeated(bots, ratedSamplesOf(pairings), ranked);
}

interface Player {
  readonly index: number;
  readonly bot: string;
  readonly seat: number;
  distinct: number;
  readonly record: { wins: number; draws: number; losses: number };
}

/** Standings for each side. It is left out if some of the results were tallied without their sides. */
export function sidesOf(
  names: readonly string[],
  pairings: readonly TalliedPairing[],
  game: { readonly sides?: readonly string[] },
): Summary['sides'] {
  if (pairings.some(({ tally }) => !tally.sides)) return undefined;
  const players = new Map<number, Player>();
  const playerOf = (entrant: number, seat: number) => {
    const known = players.get(2 * entrant + seat);
    if (known) return known;
    const record = { wins: 0, draws: 0, losses: 0 };
    const player = { index: players.size, bot: itemAt(names, entrant), seat, distinct: 0, record };
    players.set(2 * entrant + seat, player);
    return player;
  };
  const addResult = ({ record }: Player, points: number, count: number) => {
    if (points === 1) record.wins += count;
    else if (points === 0) record.losses += count;
    else record.draws += count;
  };
  for (const { members, tally } of pairings) {
    const seated = new Set<Player>();
    tally.sides?.played.forEach((count, cell) => {
      if (count === 0) return;
      for (const { member, firstPoints } of itemAt(GAMES_BY_CELL, cell)) {
        const first = playerOf(itemAt(members, member), 0);
        const second = playerOf(itemAt(members, 1 - member), 1);
        addResult(first, firstPoints, count);
        addResult(second, 1 - firstPoints, count);
        seated.add(first).add(second);
      }
    });
    for (const player of seated) player.distinct += distinctIn(tally);
  }

  const apart = ({ count, games }: SeatedSamples) => ({
    count,
    games: games.map(({ first, second, firstPoints }) => ({
      first: playerOf(first, 0).index,
      second: playerOf(second, 1).index,
      firstPoints,
    })),
  });
  const byIndex = [...players.values()];
  const seatOf = (index: number) => byIndex[index]?.seat;
  const ratings =
    players.size === 0 || names.length > MAX_BOTS_RATED_BY_SIDE
      ? []
      : rateSeated(players.size, ratedSamplesOf(pairings).map(apart), seatOf).ratings;
  const ratingOf = ({ index }: Player) => {
    const rating = ratings[index];
    if (!rating) return undefined;
    const { elo, eloLow, eloHigh, group } = rounded(rating);
    return { elo, eloLow, eloHigh, group, ...certaintyOf(index, ratings, byIndex) };
  };

  const strengthOf = (player: Player) => ratingOf(player)?.elo ?? shareOfPoints(player.record);
  const groupOf = ({ index }: Player) => ratings[index]?.group ?? 0;
  const ranked = byIndex.toSorted(
    (one, other) => groupOf(one) - groupOf(other) || strengthOf(other) - strengthOf(one),
  );
  return [0, 1].map((seat) => ({
    seat: seat + 1,
    side: sideName(game, seat),
    standings: ranked
      .filter((player) => player.seat === seat)
      .map((player) => ({
        bot: player.bot,
        ...ratingOf(player),
        ...player.record,
      })),
  }));
}
