import type { Match } from '@ludus/contracts';
import { makeCsv } from './spreadsheet.ts';

const SEAT_COLUMNS = ['bot', 'rank', 'score', 'fault'];

/** `withRounds` is for a game with winnings, whose scores mean little without them. */
export function makeCsvHeader(seats: number, withRounds = false): string {
  const bySeat = Array.from({ length: seats }, (_, seat) =>
    SEAT_COLUMNS.map((column) => `${column}_${seat + 1}`),
  );
  return makeCsv([['id', 'seed', 'turns', ...bySeat.flat(), ...(withRounds ? ['rounds'] : [])]]);
}

export function makeCsvRows(matches: readonly Match[], withRounds = false): string {
  const rows = matches.map(({ id, seed, turns, seats }) => [
    id,
    seed,
    turns,
    ...seats.flatMap(({ bot, rank, score, fault }) => [bot, rank, score, fault?.kind]),
    ...(withRounds ? [seats[0]?.rounds] : []),
  ]);
  return makeCsv(rows);
}
