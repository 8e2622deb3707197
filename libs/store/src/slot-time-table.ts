import { slotRenewal, type Quotas } from '@ludus/contracts';
import { sql } from 'kysely';
import type { Database, Tables } from './tables.ts';

type Reading = Tables['slotMeter'];

export class SlotTimeTable {
  constructor(private readonly db: Database) {}

  async of(owners: readonly string[]): Promise<Tables['slotTime'][]> {
    if (owners.length === 0) return [];
    return this.db.sql.selectFrom('slotTime').selectAll().where('owner', 'in', owners).execute();
  }

  /** Adds milliseconds by owner, to what has not been renewed of each one's earlier use. */
  async charge(charges: ReadonlyMap<string, number>, quotas: Quotas, at: number): Promise<void> {
    if (charges.size === 0) return;
    const greatest = sql.raw(this.db.engine === 'postgres' ? 'greatest' : 'max');
    const renewed = sql`${greatest}(0, excluded.at - slot_time.at) * ${sql.lit(slotRenewal(quotas))}`;
    await this.db.sql
      .insertInto('slotTime')
      .values([...charges].map(([owner, usedMs]) => ({ owner, usedMs, at })))
      .onConflict((conflict) =>
        conflict.column('owner').doUpdateSet({
          usedMs: sql`${greatest}(0, slot_time.used_ms - ${renewed}) + excluded.used_ms`,
          at: sql`${greatest}(slot_time.at, excluded.at)`,
        }),
      )
      .execute();
  }

  readMeter(): Promise<Reading> {
    return this.db.sql.selectFrom('slotMeter').selectAll().executeTakeFirstOrThrow();
  }

  /** Says whether it still stood at `from`. If not, it is left alone. */
  async moveMeter(from: number, to: Reading): Promise<boolean> {
    const query = this.db.sql.updateTable('slotMeter').set(to).where('at', '=', from);
    return (await query.executeTakeFirstOrThrow()).numUpdatedRows > 0n;
  }
}
