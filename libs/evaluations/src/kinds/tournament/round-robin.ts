import {
  InputError,
  enforceQuota,
  rotationsIn,
  type Quotas,
  type SeatRange,
  type Sided,
  type WantedSeats,
} from '@ludus/contracts';
import { seatRangeAt } from '../tables.ts';
import { planTables } from './seating.ts';

export const DEFAULT_MATCHES_PER_PAIRING = 200;
/** A table with seeds of its own must show its own spread. */
const LEAST_OWN_SAMPLES = 2;

export interface RoundRobin {
  /** At its largest table. */
  readonly seats: number;
  /** At its smallest, if they differ. */
  readonly minSeats?: number;
  /** Each lists its entrants, in the order in which they sit in rotation 0. */
  readonly pairings: readonly (readonly number[])[];
  /** For each pairing, by the size of its table. */
  readonly samples: ReadonlyMap<number, number>;
  readonly matches: number;
}

/** The seats that the game allows, and how many the user asked for. */
export interface Table {
  readonly allowed: { readonly min: number; readonly max: number };
  readonly wanted?: WantedSeats | undefined;
  /** By entrant, where some may play one side only. */
  readonly entrants?: readonly Sided[];
  /** How many there are, where a game for one is played on cases. */
  readonly cases?: number | undefined;
  /** And how many its book has. */
  readonly openings?: number | undefined;
}

/** By distance apart, so that an evaluation which stops early has seen every bot. */
function allPairs(entrants: number): number[][] {
  const pairs = [];
  for (let apart = 1; apart < entrants; apart++) {
    for (let first = 0; first + apart < entrants; first++) pairs.push([first, first + apart]);
  }
  return pairs;
}

/** How many pairings play one match in a sample, and how many two. Bots of one single side never meet. */
function countPairs(all: number, entrants: readonly Sided[]) {
  const only = (seat: number) => entrants.filter(({ seats }) => seats?.[0] === seat).length;
  const either = all - only(1) - only(2);
  return [
    { rotations: 1, pairings: only(1) * only(2) + (only(1) + only(2)) * either },
    { rotations: 2, pairings: (either * (either - 1)) / 2 },
  ];
}

/** Each size gets an equal share of the matches, so that the one with the most tables does not decide the ratings. */
function planSizes(
  entrants: number,
  wantedMatches: number | undefined,
  quotas: Quotas,
  { min, max }: SeatRange,
): RoundRobin {
  const sizes = Array.from({ length: max - min + 1 }, (_, index) => {
    const seats = min + index;
    return { seats, tables: seats === 2 ? allPairs(entrants) : planTables(entrants, seats) };
  });
  const pairings = sizes.flatMap(({ tables }) => tables);
  const share = (wantedMatches ?? DEFAULT_MATCHES_PER_PAIRING * pairings.length) / sizes.length;
  const samples = new Map<number, number>();
  let matches = 0;
  for (const { seats, tables } of sizes) {
    const each = Math.max(LEAST_OWN_SAMPLES, Math.ceil(share / (seats * tables.length)));
    samples.set(seats, each);
    matches += each * seats * tables.length;
  }
  enforceQuota(quotas, 'matches', matches);
  return { seats: max, minSeats: min, pairings, samples, matches };
}

export function planRoundRobin(
  entrants: number,
  wantedMatches: number | undefined,
  quotas: Quotas,
  table: Table = { allowed: { min: 2, max: 2 } },
): RoundRobin {
  enforceQuota(quotas, 'bots', entrants);
  const sizes = seatRangeAt(table.allowed, table.wanted, entrants);
  if (sizes.min < sizes.max) return planSizes(entrants, wantedMatches, quotas, sizes);
  const seats = sizes.max;
  const tables = seats === 2 ? undefined : planTables(entrants, seats);
  // Pairs may be too many to list before the quota has been checked.
  const sided = { entrants: table.entrants ?? [] };
  const kinds = tables
    ? [{ rotations: seats, pairings: tables.length }]
    : countPairs(entrants, sided.entrants).filter(({ pairings }) => pairings > 0);
  if (kinds.length === 0)
    throw new InputError('no two of these bots can meet, as their "seats" are all the same');
  const perSeed = kinds.reduce((sum, { rotations, pairings }) => sum + rotations * pairings, 0);
  const usual = DEFAULT_MATCHES_PER_PAIRING / Math.max(...kinds.map(({ rotations }) => rotations));
  const wanted = wantedMatches === undefined ? (table.cases ?? usual) : wantedMatches / perSeed;
  // A case or an opening that is played again is no new sample.
  const each = Math.min(Math.ceil(wanted), table.cases ?? table.openings ?? Infinity);
  const matches = each * perSeed;
  enforceQuota(quotas, 'matches', matches);
  const pairings =
    tables ?? allPairs(entrants).filter((pair) => rotationsIn(sided, pair).length > 0);
  return { seats, pairings, samples: new Map([[seats, each]]), matches };
}
