import type { Attributes, MatchKey, MatchResult, SeatResult } from '@ludus/contracts';
import { entrantInSeat } from '@ludus/match';
import { sql, type ExpressionBuilder } from 'kysely';
import { ColumnTable } from './column-table.ts';
import { insertRows } from './insert-rows.ts';
import { parseSetup, type StoredPairing } from './pairing-table.ts';
import { addMarks } from './result-marks.ts';
import { searchResults, type ResultQuery } from './result-search.ts';
import type { SegmentBatch } from './segments.ts';
import type { Database, Tables } from './tables.ts';

const COLUMNS = [
  'pairing',
  'sample',
  'rotation',
  'seed',
  'turns',
  'actionHash',
  'chanceHash',
  'seats',
  'worker',
  'attempt',
  'attributes',
] as const;
const SCAN_ROWS = 500;

export interface StoredResult extends MatchKey, MatchResult {
  readonly worker: string;
  readonly attempt: number;
}

export type SeatedResult = StoredResult & Pick<StoredPairing, 'members' | 'setup'>;

export interface StoredBatch extends SegmentBatch {
  readonly worker: string;
  readonly attempt: number;
  readonly replayFile: Uint8Array;
}

function parseResult<Row extends Pick<Tables['results'], 'seats' | 'attributes'>>({
  seats,
  attributes,
  ...row
}: Row) {
  return {
    ...row,
    seats: JSON.parse(seats) as SeatResult[],
    ...(attributes !== null && { attributes: JSON.parse(attributes) as Attributes }),
  };
}

function losersOf(seats: readonly SeatResult[], rotation: number): number {
  const best = Math.min(...seats.map(({ rank }) => rank));
  return seats.reduce(
    (bits, { rank }, seat) =>
      bits | (Number(rank > best) << entrantInSeat(seat, rotation, seats.length)),
    0,
  );
}

const comparedWith =
  (operator: '<' | '=' | '>', { pairing, sample, rotation }: MatchKey) =>
  (eb: ExpressionBuilder<Tables, 'results'>) =>
    eb(
      eb.refTuple('results.pairing', 'sample', 'rotation'),
      operator,
      eb.tuple(pairing, sample, rotation),
    );

export interface Fingerprint {
  /** The samples among which it may be a copy: a pairing's, or those of a comparison against one opponent. */
  readonly scope: { readonly pairing: number } | { readonly duel: number };
  readonly fingerprint: string;
}

/** The append-only log of results, and their replays. */
export class ResultTable {
  constructor(private readonly db: Database) {}

  /** The primary key refuses a match that is stored already. */
  async add(evaluation: number, batches: readonly StoredBatch[]): Promise<void> {
    if (batches.length === 0) return;
    const played = batches.flatMap((batch) =>
      batch.samples.flatMap((matches, offset) =>
        matches.map((result, index) => ({
          pairing: batch.pairing,
          sample: batch.firstSample + offset,
          rotation: (batch.firstRotation ?? 0) + index,
          members: batch.members,
          seats: result.seats,
          result,
          batch,
        })),
      ),
    );
    const rows = played.map(({ pairing, sample, rotation, seats, result, batch }) => ({
      evaluation,
      pairing,
      sample,
      rotation,
      seed: result.seed,
      turns: result.turns,
      actionHash: result.actionHash,
      chanceHash: result.chanceHash,
      seats: JSON.stringify(seats),
      losers: losersOf(seats, rotation),
      faulted: Number(seats.some(({ fault }) => fault !== null)),
      worker: batch.worker,
      attempt: batch.attempt,
      attributes: result.attributes ? JSON.stringify(result.attributes) : null,
    }));
    await insertRows(this.db, 'results', rows);
    await addMarks(this.db, evaluation, played);
    await new ColumnTable(this.db).add(evaluation, batches);
    const files = batches.map(({ pairing, firstSample, replayFile: file }) => ({
      evaluation,
      pairing,
      firstSample,
      file,
    }));
    await this.db.sql.insertInto('replays').values(files).execute();
  }

  /** Says of each whether its scope had it before, or it comes earlier in the list. */
  async addFingerprints(
    evaluation: number,
    fingerprints: readonly Fingerprint[],
  ): Promise<boolean[]> {
    const rows = fingerprints.map(({ scope, fingerprint }) => ({
      evaluation,
      // A duel's are kept under a number that no pairing has.
      pairing: 'duel' in scope ? -1 - 2 * scope.duel : scope.pairing,
      fingerprint,
    }));
    const keyOf = (row: Tables['fingerprints']) => `${row.pairing} ${row.fingerprint}`;
    const ending = sql`on conflict do nothing returning pairing, fingerprint`;
    const added = await insertRows<'fingerprints', Tables['fingerprints']>(
      this.db,
      'fingerprints',
      rows,
      ending,
    );
    const unseen = new Set(added.map(keyOf));
    return rows.map((row) => !unseen.delete(keyOf(row)));
  }

  /** In schedule order, each with the entrants of its pairing. */
  list(evaluation: number, query: ResultQuery): Promise<SeatedResult[]> {
    return searchResults(this.db, evaluation, query, (...bounds) =>
      this.read(evaluation, ...bounds),
    );
  }

  private async read(
    evaluation: number,
    { after, before, only, pairing, endSample, limit }: ResultQuery,
    samples?: readonly number[],
  ): Promise<SeatedResult[]> {
    let query = this.inOrder(evaluation, after);
    if (before) query = query.where(comparedWith('<', before));
    if (only) query = query.where(comparedWith('=', only));
    if (pairing !== undefined) query = query.where('results.pairing', '=', pairing);
    if (samples) query = query.where('sample', 'in', samples);
    else query = query.limit(limit);
    if (endSample !== undefined) query = query.where('sample', '<', endSample);
    const rows = await query.select(COLUMNS).execute();
    if (rows.length === 0) return [];
    // Apart, since for a join PostgreSQL may sort all of an evaluation's results to give one page.
    const pairings = await this.db.sql
      .selectFrom('pairings')
      .select(['pairing', 'members', 'setup'])
      .where('evaluation', '=', evaluation)
      .where('pairing', 'in', [...new Set(rows.map((row) => row.pairing))])
      .execute();
    const seatings = new Map(
      pairings.map((row) => [
        row.pairing,
        { members: JSON.parse(row.members) as number[], setup: parseSetup(row.setup) },
      ]),
    );
    return rows.flatMap((row) => {
      const seating = seatings.get(row.pairing);
      return seating ? { ...parseResult(row), ...seating } : [];
    });
  }

  /** What is stored of a pairing's samples from `first` up to `end`, in order. */
  async range(
    { evaluation, pairing }: Pick<StoredPairing, 'evaluation' | 'pairing'>,
    first: number,
    end: number,
  ): Promise<StoredResult[]> {
    const rows = await this.inOrder(evaluation, undefined)
      .select(COLUMNS)
      .where('pairing', '=', pairing)
      .where('sample', '>=', first)
      .where('sample', '<', end)
      .execute();
    return rows.map(parseResult);
  }

  /** The first stored sample from `first` up to `end`, or the last. */
  async edgeOf(
    { evaluation, pairing }: Pick<StoredPairing, 'evaluation' | 'pairing'>,
    edge: 'first' | 'last',
    first: number,
    end: number,
  ): Promise<number | undefined> {
    const row = await this.db.sql
      .selectFrom('results')
      .select('sample')
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', pairing)
      .where('sample', '>=', first)
      .where('sample', '<', end)
      .orderBy('sample', edge === 'first' ? 'asc' : 'desc')
      .limit(1)
      .executeTakeFirst();
    return row?.sample;
  }

  /** What the digest is made of, for every match in schedule order, a slice at a time. */
  async *scan(
    evaluation: number,
    endSample = 2 ** 31 - 1,
  ): AsyncGenerator<Pick<MatchResult, 'seed' | 'actionHash' | 'seats'>[]> {
    for (let after: MatchKey | undefined; ;) {
      const rows = await this.inOrder(evaluation, after)
        .where('sample', '<', endSample)
        .select(['pairing', 'sample', 'rotation', 'seed', 'actionHash', 'seats'])
        .limit(SCAN_ROWS)
        .execute();
      yield rows.map(({ seed, actionHash, seats }) => ({
        seed,
        actionHash,
        seats: JSON.parse(seats) as SeatResult[],
      }));
      if (rows.length < SCAN_ROWS) return;
      after = rows.at(-1);
    }
  }

  /** The file of the batch that holds this sample. */
  async findReplayFile(evaluation: number, { pairing, sample }: MatchKey) {
    const row = await this.db.sql
      .selectFrom('replays')
      .select(['firstSample', 'file'])
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', pairing)
      .where('firstSample', '<=', sample)
      .orderBy('firstSample', 'desc')
      .limit(1)
      .executeTakeFirst();
    return row && { firstSample: row.firstSample, file: new Uint8Array(row.file) };
  }

  private inOrder(evaluation: number, after: MatchKey | undefined) {
    const query = this.db.sql.selectFrom('results').where('results.evaluation', '=', evaluation);
    return (after ? query.where(comparedWith('>', after)) : query)
      .orderBy('results.pairing')
      .orderBy('sample')
      .orderBy('rotation');
  }
}
