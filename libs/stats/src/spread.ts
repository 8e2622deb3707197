import { Matrix } from 'ml-matrix';
import { addAt, addTo, dot, zeroRows, type Covariance, type Rows } from './algebra.ts';

/** Enough to measure how far pairings go together, at the price of a few kilobytes each. */
export const BLOCKS = 64;

/**
 * Sums over one pairing's samples, each of which gives every member a whole number. They are big
 * integers, written out for JSON, so the order of adding changes nothing.
 */
export interface Moments {
  samples: number;
  sums: string[];
  /** For every two members, the sum of one's value times the other's. */
  products: string[][];
  /** By the remainder of the sample's number, so that a seed is in the same block in every pairing. */
  blocks: Record<number, { samples: number; sums: string[] }>;
}

export function noMoments(): Moments {
  return { samples: 0, sums: [], products: [], blocks: {} };
}

const plus = (sums: readonly string[] | undefined, values: readonly bigint[], factor = 1n) =>
  values.map((value, member) => String(BigInt(sums?.[member] ?? 0) + factor * value));

export function addToMoments(moments: Moments, sample: number, byMember: readonly number[]): void {
  const values = byMember.map(BigInt);
  const block = (moments.blocks[sample % BLOCKS] ??= { samples: 0, sums: [] });
  block.samples++;
  block.sums = plus(block.sums, values);
  moments.samples++;
  moments.sums = plus(moments.sums, values);
  moments.products = values.map((value, member) => plus(moments.products[member], values, value));
}

/** One pairing's values. A player may be several of its members, and then has their sum. */
export interface Series {
  readonly members: readonly number[];
  readonly moments: Moments;
  /** No other pairing plays its seeds. It holds for all series of a fit, or for none. */
  readonly ownSeeds?: boolean | undefined;
}

/** Three estimates of the covariance of the players' totals over all pairings. */
interface Spread {
  /** Sample by sample, as if the pairings had no luck in common. */
  readonly bySample: Matrix;
  /** Block by block, on the same assumption. */
  readonly apart: Matrix;
  /** Block by block, with each block summed over the pairings first: one vector for each block. */
  readonly together: Rows;
}

/** How much a player's values count in a pairing where it has this many of the seats. */
type Weight = (own: number, seats: number) => number;

export interface Evidence {
  /** Over all of the player's pairings. */
  samples: number;
  /**
   * Where every pairing plays the same seeds, the most samples in any one of them. Where each has its own, one more
   * than the degrees of freedom in the spread.
   */
  seeds: number;
  /** Whether two samples of one pairing ever gave it different values. */
  varies: boolean;
}

/** The sum of a player's entries in what is kept by member. */
function shareOf(player: number, members: readonly number[], sums: readonly string[] | undefined) {
  let share = 0;
  for (let member = 0; member < members.length; member++)
    if (members[member] === player) share += Number(sums?.[member] ?? 0);
  return share;
}

/** Each player of a pairing once, with its number of seats and the sum of their values. */
export function playersOf({ members, moments }: Series) {
  const players: { player: number; own: number; total: number }[] = [];
  members.forEach((player, member) => {
    if (members.indexOf(player) < member) return;
    const own = members.reduce((count, other) => count + Number(other === player), 0);
    players.push({ player, own, total: shareOf(player, members, moments.sums) });
  });
  return players;
}

type Player = ReturnType<typeof playersOf>[number];

/** n(n - 1) times the covariance of two players' values. Integers keep a true 0 at 0. */
function scatter({ members, moments }: Series, one: Player, other: Player): number {
  const { samples, sums, products } = moments;
  let product = 0;
  for (let member = 0; member < members.length; member++)
    if (members[member] === one.player) product += shareOf(other.player, members, products[member]);
  if (Number.isSafeInteger(samples * product) && Number.isSafeInteger(one.total * other.total))
    return samples * product - one.total * other.total;

  const exactly = ({ player }: Player, amountOf: (member: number) => bigint | string | undefined) =>
    members.reduce(
      (sum, seated, member) => (seated === player ? sum + BigInt(amountOf(member) ?? 0) : sum),
      0n,
    );
  const totalOf = (player: Player) => exactly(player, (member) => sums[member]);
  const exact = exactly(one, (row) => exactly(other, (column) => products[row]?.[column]));
  return Number(BigInt(samples) * exact - totalOf(one) * totalOf(other));
}

export function evidenceOf(players: number, all: readonly Series[]): Evidence[] {
  const evidence = Array.from({ length: players }, () => ({ samples: 0, seeds: 0, varies: false }));
  for (const series of all) {
    for (const one of playersOf(series)) {
      const own = evidence[one.player];
      if (!own) throw new Error(`there is no player ${one.player}`);
      own.samples += series.moments.samples;
      own.seeds = series.ownSeeds
        ? Math.max(1, own.seeds) + series.moments.samples - 1
        : Math.max(own.seeds, series.moments.samples);
      own.varies ||= scatter(series, one, one) > 0;
    }
  }
  return evidence;
}

function spreadOf(players: number, all: readonly Series[], weightOf: Weight): Spread {
  const [bySample, apart] = [Matrix.zeros(players, players), Matrix.zeros(players, players)];
  const together = zeroRows(BLOCKS, players);
  // By place in the pairing. They are reused, as there may be half a million pairings.
  const rows: Float64Array[] = [];
  for (const series of all) {
    const { members, moments } = series;
    if (moments.samples < 2) continue;
    const seated = playersOf(series).map((one, place) => {
      const weight = weightOf(one.own, members.length);
      const surpluses = (rows[place] ??= new Float64Array(BLOCKS)).fill(0);
      let [total, played, end] = [0, 0, 0];
      for (let key = 0; key < BLOCKS; key++) {
        const block = moments.blocks[key];
        if (!block) continue;
        total += surpluses[key] = shareOf(one.player, members, block.sums);
        played += block.samples;
        end = key + 1;
      }
      for (let key = 0; key < end; key++) {
        // Of equal whole numbers the mean is exact, so they have no surplus.
        const due = (moments.blocks[key]?.samples ?? 0) * (total / played);
        surpluses[key] = weight * ((surpluses[key] ?? 0) - due);
        addAt(together[key], one.player, surpluses[key] ?? 0);
      }
      return { one, weight, surpluses, end };
    });
    for (const { one, weight, surpluses, end } of seated) {
      for (const other of seated) {
        const covariance = scatter(series, one, other.one) / (moments.samples - 1);
        addTo(bySample, one.player, other.one.player, weight * other.weight * covariance);
        addTo(apart, one.player, other.one.player, dot(surpluses, other.surpluses, end));
      }
    }
  }
  return { bySample, apart, together };
}

/**
 * The variances that `read` finds in the covariance of the players' totals. Pairings share their seeds,
 * and so their luck: the figure from single samples is scaled by what that does to the blocks. With one
 * pairing the scale is 1, and with one seed in each block this is the variance by seed exactly.
 */
export function variancesBySeed(
  players: number,
  all: readonly Series[],
  weightOf: Weight,
  read: (covariance: Covariance) => number[],
): number[] {
  const spread = spreadOf(players, all, weightOf);
  if (all.some(({ ownSeeds }) => ownSeeds)) {
    // A pairing's only sample shows no spread, and is taken to have that of the others.
    const samples = all.reduce((sum, { moments }) => sum + moments.samples, 0);
    const singles = all.filter(({ moments }) => moments.samples === 1).length;
    return read(spread.bySample).map((variance) => (variance * samples) / (samples - singles || 1));
  }
  const [apart, together] = [read(spread.apart), read(spread.together)];
  return read(spread.bySample).map((variance, player) => {
    const divisor = apart[player] ?? 0;
    return divisor > 0 ? (variance * (together[player] ?? 0)) / divisor : variance;
  });
}
