import type { Match } from '@ludus/contracts';
import { stringify } from 'csv-stringify/sync';

const SEAT_COLUMNS = ['bot', 'rank', 'score', 'fault'];

export function makeCsvHeader(seats: number): string {
  const bySeat = Array.from({ length: seats }, (_, seat) =>
    SEAT_COLUMNS.map((column) => `${column}_${seat + 1}`),
  );
  return stringify([['id', 'seed', 'turns', ...bySeat.flat()]]);
}

/** A name that a spreadsheet would take for a formula gets an apostrophe in front. */
export function makeCsvRows(matches: readonly Match[]): string {
  const rows = matches.map(({ id, seed, turns, seats }) => [
    id,
    seed,
    turns,
    ...seats.flatMap(({ bot, rank, score, fault }) => [bot, rank, score, fault?.kind]),
  ]);
  return stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ });
}
