import { enforceQuota, type Quotas } from '@ludus/contracts';

export const DEFAULT_MATCHES_PER_PAIRING = 200;
const SEATS = 2;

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

export function planRoundRobin(
  entrants: number,
  wantedMatches: number | undefined,
  quotas: Quotas,
  table: Table = { allowed: { min: SEATS, max: SEATS } },
): RoundRobin {
  enforceQuota(quotas, 'bots', entrants);
  const count = (entrants * (entrants - 1)) / 2;
  const samplesPerPairing = Math.ceil(
    (wantedMatches ?? DEFAULT_MATCHES_PER_PAIRING * count) / (count * SEATS),
  );
  const matches = samplesPerPairing * SEATS * count;
  enforceQuota(quotas, 'matches', matches);

  // By distance apart, so that an evaluation which stops early has seen every bot.
  const pairings = [];
  for (let apart = 1; apart < entrants; apart++) {
    for (let first = 0; first + apart < entrants; first++) pairings.push([first, first + apart]);
  }
  return { seats: table.allowed.min, pairings, samplesPerPairing, matches };
}
