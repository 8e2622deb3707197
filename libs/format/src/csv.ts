import type { Match } from '@ludus/contracts';
import { stringify } from 'csv-stringify/sync';

/** Text that a spreadsheet would take for a formula gets an apostrophe in front. */
export function makeCsv(rows: (string | number | undefined)[][]): string {
  return stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ });
}

const SEAT_COLUMNS = ['bot', 'rank', 'score', 'fault'];

/** `withRounds` is for a game with winnings, whose scores mean little without them. */
export function makeCsvHeader(seats: number, withRounds = false, isList = false): string {
  const bySeat = Array.from({ length: seats }, (_, seat) =>
    SEAT_COLUMNS.map((column) => `${column}_${seat + 1}`),
  );
  const last = [...(withRounds ? ['rounds'] : []), ...(isList ? ['line', 'tag'] : [])];
  return makeCsv([['id', 'seed', 'turns', ...bySeat.flat(), ...last]]);
}

/** A list may have matches with fewer seats than the header has. */
export function makeCsvRows(
  matches: readonly Match[],
  withRounds = false,
  headerSeats = 0,
): string {
  const rows = matches.map(({ id, seed, turns, seats, line, tag }) => [
    id,
    seed ?? '',
    turns,
    ...seats.flatMap(({ bot, rank, score, fault }) => [bot, rank, score, fault?.kind]),
    ...new Array<string>(Math.max(0, headerSeats - seats.length) * SEAT_COLUMNS.length).fill(''),
    ...(withRounds ? [seats[0]?.rounds] : []),
    ...(line === undefined ? [] : [line, tag ?? '']),
  ]);
  return makeCsv(rows);
}
