import { sql } from 'kysely';
import { insertRows } from './insert-rows.ts';
import type { Database, Tables } from './tables.ts';

export type BatchRecord = Tables['batches'];
export type BatchKey = Pick<BatchRecord, 'evaluation' | 'pairing' | 'firstSample'>;

/** Change an evaluation's rows only in a transaction on it. */
export class BatchTable {
  constructor(private readonly db: Database) {}

  async add(evaluation: number, batches: readonly BatchRecord[]): Promise<void> {
    await insertRows(this.db, 'batches', batches);
    await this.countBytes(
      evaluation,
      batches.reduce((sum, { bytes }) => sum + bytes, 0),
    );
  }

  find(key: BatchKey): Promise<BatchRecord | undefined> {
    return this.db.sql
      .selectFrom('batches')
      .selectAll()
      .where((eb) => eb.and(keyOf(key)))
      .executeTakeFirst();
  }

  /** In schedule order, those of the pairings from `first` up to `end`. */
  ofPairings(evaluation: number, first: number, end = 2 ** 31 - 1): Promise<BatchRecord[]> {
    return this.db.sql
      .selectFrom('batches')
      .selectAll()
      .where('evaluation', '=', evaluation)
      .where('pairing', '>=', first)
      .where('pairing', '<', end)
      .orderBy('pairing')
      .orderBy('firstSample')
      .execute();
  }

  /** Of one owner's that have been through so many steps of pruning. */
  oldest(owner: string | null, pruned: number, storedBefore: number, limit: number) {
    return this.db.sql
      .selectFrom('batches')
      .innerJoin('evaluations', 'evaluations.number', 'batches.evaluation')
      .selectAll('batches')
      .select('evaluations.id as evaluationId')
      .where('owner', owner === null ? 'is' : '=', owner)
      .where('pruned', '=', pruned)
      .where('storedAt', '<', storedBefore)
      .orderBy('storedAt')
      .limit(limit)
      .execute();
  }

  /** An emptied file keeps its row, or the batch before it would be taken to hold its samples. */
  async prune(batch: BatchRecord, pruned: number, file: Uint8Array | undefined): Promise<void> {
    const { sql: db } = this.db;
    const [key, bytes] = [keyOf(batch), file?.length ?? batch.bytes];
    await db
      .updateTable('batches')
      .set({ pruned, bytes })
      .where((eb) => eb.and(key))
      .execute();
    if (!file) return;
    await db
      .updateTable('replays')
      .set({ file })
      .where((eb) => eb.and(key))
      .execute();
    await this.countBytes(batch.evaluation, bytes - batch.bytes);
  }

  /** With its replays. */
  async delete(batch: BatchRecord): Promise<void> {
    for (const table of ['batches', 'replays'] as const)
      await this.db.sql
        .deleteFrom(table)
        .where((eb) => eb.and(keyOf(batch)))
        .execute();
    await this.countBytes(batch.evaluation, -batch.bytes);
  }

  /** Reads a row for each evaluation. A single total would make all their transactions take turns. */
  async replayBytes(): Promise<number> {
    const { total } = await this.db.sql
      .selectFrom('replayUsage')
      .select(sql<number>`cast(coalesce(sum(bytes), 0) as bigint)`.as('total'))
      .executeTakeFirstOrThrow();
    return total;
  }

  /** Those with replays, and first the one whose take most room. All admins are one, which is null. */
  async ownersByBytes(): Promise<(string | null)[]> {
    const rows = await this.db.sql
      .selectFrom('replayUsage')
      .innerJoin('evaluations', 'number', 'evaluation')
      .select('owner')
      .groupBy('owner')
      .orderBy(sql`sum(bytes)`, 'desc')
      .execute();
    return rows.map(({ owner }) => owner);
  }

  private async countBytes(evaluation: number, bytes: number): Promise<void> {
    await this.db.sql
      .insertInto('replayUsage')
      .values({ evaluation, bytes })
      .onConflict((conflict) =>
        conflict
          .column('evaluation')
          .doUpdateSet({ bytes: sql`replay_usage.bytes + excluded.bytes` }),
      )
      .execute();
  }
}

function keyOf({ evaluation, pairing, firstSample }: BatchKey): BatchKey {
  return { evaluation, pairing, firstSample };
}
