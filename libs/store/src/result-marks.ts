// An index of the results, to find a rare kind of match among millions. A row names something that
// befell one bot beside another, and has a bit for each sample of a block in which it did. That is a
// few rows for a batch, where an index on the results themselves would take one for every match.

import type { FaultFilter, MatchKey, ResultFilter, SeatResult } from '@ludus/contracts';
import { entrantInSeat } from '@ludus/match';
import { sql } from 'kysely';
import { insertRows } from './insert-rows.ts';
import { pairingsOfEntrant } from './pairing-table.ts';
import type { Database, Tables } from './tables.ts';

/** The bits of an integer column, and of JavaScript's operators. */
const BLOCK_SAMPLES = 32;
const EVERY_SAMPLE = -1;
const MARKS_PER_READ = 200;
const NO_FAULT = '';
const OTHERS_FAULT = 'other';

type Row = Tables['resultMarks'];
type Mark = Pick<Row, 'entrant' | 'rival' | 'result' | 'fault'>;

export interface Markable extends MatchKey {
  readonly seats: readonly SeatResult[];
  readonly members: readonly number[];
}

/** What one seat of a match must have met with, beside one other seat. */
export interface Sought {
  readonly entrant?: number | undefined;
  readonly rival?: number | undefined;
  /** The other seat is not another of the same bot's. */
  readonly apart?: boolean | undefined;
  readonly result?: ResultFilter | undefined;
  readonly fault?: FaultFilter | undefined;
  /** In any seat. */
  readonly faulted?: true | undefined;
  /** Entrants that have a seat, any seat. */
  readonly present?: readonly number[];
}

function marksOf({ seats, rotation, members }: Markable): Mark[] {
  const entrantIn = (seat: number) => {
    const entrant = members[entrantInSeat(seat, rotation, seats.length)];
    if (entrant === undefined) throw new Error(`the pairing has no member for seat ${seat}`);
    return entrant;
  };
  const unfaulted = seats.some(({ fault }) => fault) ? OTHERS_FAULT : NO_FAULT;
  // A game for one has no other seat, so the bot stands beside itself. Only a failure is a loss.
  if (seats.length === 1) {
    const [entrant, fault] = [entrantIn(0), seats[0]?.fault];
    const result = fault ? 'loss' : 'draw';
    return [{ entrant, rival: entrant, result, fault: fault?.kind ?? NO_FAULT }];
  }
  const marks: Mark[] = [];
  seats.forEach(({ rank, fault }, seat) => {
    seats.forEach((other, otherSeat) => {
      if (otherSeat === seat) return;
      marks.push({
        entrant: entrantIn(seat),
        rival: entrantIn(otherSeat),
        result: rank < other.rank ? 'win' : rank > other.rank ? 'loss' : 'draw',
        fault: fault?.kind ?? unfaulted,
      });
    });
  });
  return marks;
}

export function hasMark(match: Markable, sought: Sought): boolean {
  if (sought.present?.some((entrant) => !match.members.includes(entrant))) return false;
  return marksOf(match).some(
    ({ entrant, rival, result, fault }) =>
      entrant === (sought.entrant ?? entrant) &&
      rival === (sought.rival ?? rival) &&
      result === (sought.result ?? result) &&
      !(sought.apart && rival === entrant) &&
      !(sought.faulted && fault === NO_FAULT) &&
      (sought.fault === 'any'
        ? fault !== NO_FAULT && fault !== OTHERS_FAULT
        : fault === (sought.fault ?? fault)),
  );
}

export async function addMarks(
  db: Database,
  evaluation: number,
  matches: readonly Markable[],
): Promise<void> {
  const rows = new Map<string, Row>();
  for (const match of matches) {
    const { pairing, sample } = match;
    const block = Math.floor(sample / BLOCK_SAMPLES);
    for (const mark of marksOf(match)) {
      const key = `${pairing} ${block} ${mark.entrant} ${mark.rival} ${mark.result} ${mark.fault}`;
      const row = rows.get(key) ?? { evaluation, pairing, block, ...mark, samples: 0 };
      row.samples |= 1 << (sample % BLOCK_SAMPLES);
      rows.set(key, row);
    }
  }
  await insertRows(
    db,
    'resultMarks',
    [...rows.values()],
    sql`on conflict (evaluation, entrant, pairing, block, rival, result, fault)
      do update set samples = result_marks.samples | excluded.samples`,
  );
}

function marksFor(db: Database, evaluation: number, sought: Sought) {
  const { entrant, rival, apart, result, fault, faulted, present = [] } = sought;
  let query = db.sql.selectFrom('resultMarks').where('evaluation', '=', evaluation);
  if (entrant !== undefined) query = query.where('entrant', '=', entrant);
  if (rival !== undefined) query = query.where('rival', '=', rival);
  if (apart) query = query.whereRef('rival', '!=', 'entrant');
  if (result) query = query.where('result', '=', result);
  for (const other of present)
    query = query.where('pairing', 'in', pairingsOfEntrant(db, evaluation, other));
  // A literal, or the partial index would not be used.
  if (fault ?? faulted) query = query.where(sql<boolean>`fault <> ''`);
  if (fault === 'any') query = query.where('fault', '!=', OTHERS_FAULT);
  else if (fault) query = query.where('fault', '=', fault);
  return query.select(['pairing', 'block', 'samples']).orderBy('pairing').orderBy('block');
}

const samplesIn = (block: number, bits: number) =>
  Array.from({ length: BLOCK_SAMPLES }, (_, bit) => bit)
    .filter((bit) => (bits >> bit) & 1)
    .map((bit) => block * BLOCK_SAMPLES + bit);

/** In schedule order, the samples that hold such a match, and a few that may not. */
export async function* markedSamples(
  db: Database,
  evaluation: number,
  sought: Sought,
  from: Pick<MatchKey, 'pairing' | 'sample'> = { pairing: 0, sample: 0 },
): AsyncGenerator<{ pairing: number; samples: number[] }> {
  for (let next = { ...from, block: Math.floor(from.sample / BLOCK_SAMPLES) }; ;) {
    const rows = await marksFor(db, evaluation, sought)
      .where((eb) => eb(eb.refTuple('pairing', 'block'), '>=', eb.tuple(next.pairing, next.block)))
      .limit(MARKS_PER_READ)
      .execute();
    const last = rows[MARKS_PER_READ - 1];
    // The limit may have cut off some of the last block's rows.
    if (last) last.samples = EVERY_SAMPLE;

    const pairings = new Map<number, Map<number, number>>();
    for (const { pairing, block, samples } of rows) {
      const blocks = pairings.get(pairing) ?? new Map<number, number>();
      pairings.set(pairing, blocks.set(block, (blocks.get(block) ?? 0) | samples));
    }
    for (const [pairing, blocks] of pairings)
      yield { pairing, samples: [...blocks].flatMap(([block, bits]) => samplesIn(block, bits)) };
    if (!last) return;
    next = { ...next, pairing: last.pairing, block: last.block + 1 };
  }
}
