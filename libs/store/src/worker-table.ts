import { sql } from 'kysely';
import type { BatchRecord } from './batch-table.ts';
import { insertRows } from './insert-rows.ts';
import type { Database, Tables } from './tables.ts';

export type WorkerCount = Tables['workerCounts'];
export type StoredVoiding = Tables['voidings'];

const KEPT_COLUMNS = [
  'evaluation',
  'pairing',
  'sample',
  'rotation',
  'seed',
  'actionHash',
  'seats',
  'worker',
] as const;

type Origin = Pick<BatchRecord, 'worker' | 'origin' | 'playedAt'>;

/** Whether or not the batch has been stored. */
export const covers = (voiding: StoredVoiding, { worker, origin, playedAt }: Origin) =>
  voiding.worker === worker &&
  (voiding.origin ?? origin) === origin &&
  playedAt >= (voiding.since ?? 0) &&
  playedAt < (voiding.until ?? Infinity);

/** What each worker has played, and what of that has been voided. */
export class WorkerTable {
  constructor(private readonly db: Database) {}

  async count(counts: readonly WorkerCount[]): Promise<void> {
    // One statement may not change a row twice.
    const sums = new Map<string, WorkerCount>();
    for (const count of counts) {
      const key = `${count.evaluation} ${count.pairing} ${count.worker}`;
      const { matches = 0, faults = 0 } = sums.get(key) ?? {};
      sums.set(key, { ...count, matches: matches + count.matches, faults: faults + count.faults });
    }
    const ending = sql`on conflict (evaluation, pairing, worker) do update set last_at = excluded.last_at,
      matches = worker_counts.matches + excluded.matches, faults = worker_counts.faults + excluded.faults`;
    await insertRows(this.db, 'workerCounts', [...sums.values()], ending);
  }

  async uncount({ matches, faults, ...key }: Omit<WorkerCount, 'lastAt'>): Promise<void> {
    await this.db.sql
      .updateTable('workerCounts')
      .set((eb) => ({ matches: eb('matches', '-', matches), faults: eb('faults', '-', faults) }))
      .where((eb) => eb.and(key))
      .execute();
  }

  /** The newest of those that have changed since then. */
  counts(since: number, limit: number): Promise<WorkerCount[]> {
    return this.db.sql
      .selectFrom('workerCounts')
      .selectAll()
      .where('lastAt', '>=', since)
      .where('matches', '>', 0)
      .orderBy('lastAt', 'desc')
      .limit(limit)
      .execute();
  }

  /** Whether any result or voiding bears this name. */
  async isKnown(worker: string): Promise<boolean> {
    for (const table of ['batches', 'voidings'] as const) {
      const query = this.db.sql.selectFrom(table).select('worker').where('worker', '=', worker);
      if (await query.limit(1).executeTakeFirst()) return true;
    }
    return false;
  }

  async addVoiding(voiding: StoredVoiding): Promise<void> {
    await this.db.sql.insertInto('voidings').values(voiding).execute();
  }

  /** Of these workers. */
  voidings(workers: Iterable<string>): Promise<StoredVoiding[]> {
    const query = this.db.sql.selectFrom('voidings').selectAll();
    return query.where('worker', 'in', [...new Set(workers)]).execute();
  }

  async findVoiding(batch: Origin): Promise<StoredVoiding | undefined> {
    return (await this.voidings([batch.worker])).find((voiding) => covers(voiding, batch));
  }

  /** The ids of those that hold a batch which it covers, oldest first. */
  async evaluationsUnder(voiding: StoredVoiding): Promise<string[]> {
    const rows = await this.db.sql
      .selectFrom('evaluations')
      .select('id')
      .where('number', 'in', this.under(voiding).select('evaluation'))
      .orderBy('number')
      .execute();
    return rows.map(({ id }) => id);
  }

  /** In schedule order. */
  batchesUnder(voiding: StoredVoiding, evaluation: number): Promise<BatchRecord[]> {
    return this.under(voiding)
      .selectAll()
      .where('evaluation', '=', evaluation)
      .orderBy('pairing')
      .orderBy('firstSample')
      .execute();
  }

  /** Moves a batch's results to the record of a voiding, which frees their keys for new ones. */
  async voidResults(voiding: string, batch: BatchRecord): Promise<void> {
    const { evaluation, pairing, firstSample, samples } = batch;
    const its = sql<boolean>`evaluation = ${evaluation} and pairing = ${pairing}
      and sample >= ${firstSample} and sample < ${firstSample + samples}`;
    const results = this.db.sql
      .selectFrom('results')
      .select([...KEPT_COLUMNS, sql<string>`cast(${voiding} as text)`.as('voiding')])
      .where(its);
    await this.db.sql
      .insertInto('voidedResults')
      .columns([...KEPT_COLUMNS, 'voiding'])
      .expression(results)
      .execute();
    await this.db.sql.deleteFrom('results').where(its).execute();
  }

  private under({ worker, origin, since, until }: StoredVoiding) {
    let query = this.db.sql.selectFrom('batches').where('worker', '=', worker);
    if (origin !== null) query = query.where('origin', '=', origin);
    if (since !== null) query = query.where('playedAt', '>=', since);
    return until === null ? query : query.where('playedAt', '<', until);
  }
}
