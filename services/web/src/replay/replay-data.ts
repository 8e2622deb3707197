import type { Conditions, Match, PublicReplay } from '@ludus/contracts';
import type { Seat } from '@ludus/match';

/** A match, with all that is needed to recompute its positions. */
export interface ReplayData {
  readonly match: Match;
  readonly conditions: Conditions;
  readonly replay: PublicReplay;
}

export interface Incident {
  readonly seat: Seat;
  readonly turn: number;
  readonly tone: 'bad' | 'warn' | 'plain';
  readonly title: string;
  readonly detail: string;
  readonly source?: { readonly file: string; readonly line: number; readonly text: string };
}

export const FAULT_TITLES = {
  timeout: 'out of time',
  memory: 'out of memory',
  crash: 'crashed',
  illegal: 'illegal move',
};

/** A bot that has several seats is told apart by their numbers. */
export const seatNames = ({ seats }: Match) =>
  seats.map(({ bot }, seat) =>
    seats.filter((other) => other.bot === bot).length > 1 ? `${bot} (${seat + 1})` : bot,
  );

/** Nothing while its seed is withheld. */
export const setupOf = ({ match: { seats, seed }, conditions: { options } }: ReplayData) =>
  seed === null ? undefined : { seats: seats.length, options, seed };

/** Faults and substitutions, in the order of their turns. */
export function incidentsOf({ faults, substitutions }: PublicReplay): Incident[] {
  return [
    ...faults.map(({ seat, turn, kind, message, source, excused, gaveUp }): Incident => ({
      seat,
      turn,
      tone: excused ? 'plain' : 'bad',
      title: excused ? `${gaveUp ? 'gave up' : 'finished'}, which is no fault` : FAULT_TITLES[kind],
      detail: message,
      source,
    })),
    ...substitutions.map(({ seat, turn, reason }): Incident => ({
      seat,
      turn,
      tone: 'warn',
      title: 'move substituted',
      detail: reason,
    })),
  ].sort((one, other) => one.turn - other.turn);
}

export const cpuTime = (micros: number) =>
  micros < 1e6 ? `${(micros / 1e3).toFixed(2)} ms` : `${(micros / 1e6).toFixed(2)} s`;
