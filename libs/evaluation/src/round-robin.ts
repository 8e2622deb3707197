import { InputError, enforceQuota, type Quotas } from '@ludus/contracts';
import { planTables } from './seating.ts';

export const DEFAULT_MATCHES_PER_PAIRING = 200;

export interface RoundRobin {
  readonly seats: number;
  /** Each lists its entrants, in the order in which they sit in rotation 0. */
  readonly pairings: readonly (readonly number[])[];
  readonly samplesPerPairing: number;
  readonly matches: number;
}

/** The seats that the game allows, and how many the user asked for. */
export interface Table {
  readonly allowed: { readonly min: number; readonly max: number };
  readonly wanted?: number | undefined;
}

export function seatsAt({ allowed: { min, max }, wanted }: Table, entrants: number): number {
  if (wanted === undefined) return Math.max(min, Math.min(entrants, max));
  if (min <= wanted && wanted <= max) return wanted;
  throw new InputError(
    `this game has ${min === max ? min : `${min} to ${max}`} seats, not ${wanted}`,
  );
}

/** By distance apart, so that an evaluation which stops early has seen every bot. */
function allPairs(entrants: number): number[][] {
  const pairs = [];
  for (let apart = 1; apart < entrants; apart++) {
    for (let first = 0; first + apart < entrants; first++) pairs.push([first, first + apart]);
  }
  return pairs;
}

export function planRoundRobin(
  entrants: number,
  wantedMatches: number | undefined,
  quotas: Quotas,
  table: Table = { allowed: { min: 2, max: 2 } },
): RoundRobin {
  enforceQuota(quotas, 'bots', entrants);
  const seats = seatsAt(table, entrants);
  const tables = seats > 2 ? planTables(entrants, seats) : undefined;
  // Pairs may be too many to list before the quota has been checked.
  const count = tables?.length ?? (entrants * (entrants - 1)) / 2;
  const samplesPerPairing = Math.ceil(
    (wantedMatches ?? DEFAULT_MATCHES_PER_PAIRING * count) / (count * seats),
  );
  const matches = samplesPerPairing * seats * count;
  enforceQuota(quotas, 'matches', matches);
  return { seats, pairings: tables ?? allPairs(entrants), samplesPerPairing, matches };
}
