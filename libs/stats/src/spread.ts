import { Matrix } from 'ml-matrix';
import { addTo } from './bradley-terry.ts';
import type { Moments } from './moments.ts';

/** One pairing's values. A player may be several of its members, and then has their sum. */
export interface Series {
  readonly members: readonly number[];
  readonly moments: Moments;
}

/** Three estimates of the covariance of the players' totals over all pairings. */
interface Spread {
  /** Sample by sample, as if the pairings had no luck in common. */
  readonly bySample: Matrix;
  /** Block by block, on the same assumption. */
  readonly apart: Matrix;
  /** Block by block, with each block summed over the pairings first. */
  readonly together: Matrix;
}

/** How much a player's values count in a pairing where it has this many of the seats. */
type Weight = (own: number, seats: number) => number;

export interface Evidence {
  /** Over all of the player's pairings, without copies. */
  samples: number;
  /** Every pairing plays the same seeds, so this is the most samples in any one of them. */
  seeds: number;
  /** Whether two samples of one pairing ever gave it different values. */
  varies: boolean;
}

/** Each player of a pairing once, with its share of what is kept by member. */
export function playersOf({ members, moments }: Series) {
  return [...new Set(members)].map((player) => {
    const own = [...members.keys()].filter((member) => members[member] === player);
    const shareOf = (sums: readonly string[] | undefined) =>
      own.reduce((total, member) => total + BigInt(sums?.[member] ?? 0), 0n);
    return { player, own, shareOf, total: shareOf(moments.sums) };
  });
}

type Player = ReturnType<typeof playersOf>[number];

/** n(n - 1) times the covariance of two players' values. Integers keep a true 0 at 0. */
function scatter({ samples, products }: Moments, one: Player, other: Player): bigint {
  const product = one.own.reduce((total, member) => total + other.shareOf(products[member]), 0n);
  return BigInt(samples) * product - one.total * other.total;
}

export function evidenceOf(players: number, all: readonly Series[]): Evidence[] {
  const evidence = Array.from({ length: players }, () => ({ samples: 0, seeds: 0, varies: false }));
  for (const series of all) {
    for (const one of playersOf(series)) {
      const own = evidence[one.player];
      if (!own) throw new Error(`there is no player ${one.player}`);
      own.samples += series.moments.samples;
      own.seeds = Math.max(own.seeds, series.moments.samples);
      own.varies ||= scatter(series.moments, one, one) > 0n;
    }
  }
  return evidence;
}

function spreadOf(players: number, all: readonly Series[], weightOf: Weight): Spread {
  const [bySample, apart] = [Matrix.zeros(players, players), Matrix.zeros(players, players)];
  const surplusByBlock = new Map<string, number[]>();
  for (const series of all) {
    const { members, moments } = series;
    if (moments.samples < 2) continue;
    const blocks = Object.entries(moments.blocks);
    const played = blocks.reduce((count, [, block]) => count + block.samples, 0);
    const seated = playersOf(series).map((one) => {
      const weight = weightOf(one.own.length, members.length);
      const total = blocks.reduce((sum, [, block]) => sum + one.shareOf(block.sums), 0n);
      const surpluses = blocks.map(([key, { samples, sums }]) => {
        const scaled = BigInt(played) * one.shareOf(sums) - BigInt(samples) * total;
        const surplus = (weight * Number(scaled)) / played;
        const pooled = surplusByBlock.get(key) ?? new Array<number>(players).fill(0);
        pooled[one.player] = (pooled[one.player] ?? 0) + surplus;
        surplusByBlock.set(key, pooled);
        return surplus;
      });
      return { ...one, weight, surpluses };
    });
    for (const one of seated) {
      for (const other of seated) {
        const covariance = Number(scatter(moments, one, other)) / (moments.samples - 1);
        addTo(bySample, one.player, other.player, one.weight * other.weight * covariance);
        one.surpluses.forEach((surplus, block) => {
          addTo(apart, one.player, other.player, surplus * (other.surpluses[block] ?? 0));
        });
      }
    }
  }
  if (surplusByBlock.size === 0) return { bySample, apart, together: apart };
  const pooled = new Matrix([...surplusByBlock.values()]);
  return { bySample, apart, together: pooled.transpose().mmul(pooled) };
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
  read: (covariance: Matrix) => number[],
): number[] {
  const spread = spreadOf(players, all, weightOf);
  const [apart, together] = [read(spread.apart), read(spread.together)];
  return read(spread.bySample).map((variance, player) => {
    const divisor = apart[player] ?? 0;
    return divisor > 0 ? (variance * (together[player] ?? 0)) / divisor : variance;
  });
}
