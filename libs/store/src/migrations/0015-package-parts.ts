import { sql, type Kysely } from 'kysely';
import { PART_BYTES } from '../package-table.ts';
import type { Engine } from '../tables.ts';

/** Cuts each large package into parts. The first stays where it is. */
export async function addPackageParts(db: Kysely<unknown>, engine: Engine): Promise<void> {
  await db.schema
    .createTable('package_parts')
    .addColumn('hash', 'text', (column) =>
      column.notNull().references('packages.hash').onDelete('cascade'),
    )
    .addColumn('part', 'integer', (column) => column.notNull())
    .addColumn('bytes', engine === 'postgres' ? 'bytea' : 'blob', (column) => column.notNull())
    .addPrimaryKeyConstraint('package_parts_key', ['hash', 'part'])
    .execute();
  await db.schema
    .alterTable('packages')
    .addColumn('size', 'bigint', (column) => column.notNull().defaultTo(0))
    .execute();

  const step = sql.lit(PART_BYTES);
  const { rows } = await sql<{ hash: string; size: number }>`
    select hash, length(bytes) as size from packages where length(bytes) > ${step}`.execute(db);
  for (const { hash, size } of rows) {
    // Either database would read the whole value again for each part, unless it is given a copy.
    const copy = engine === 'postgres' ? sql`bytes || ''::bytea` : sql`bytes`;
    const whole = sql`(select ${copy} from packages where hash = ${hash})`;
    await sql`
      with recursive numbers (part) as (
        select 1 union all select part + 1 from numbers where (part + 1) * ${step} < ${size}
      )
      insert into package_parts (hash, part, bytes)
      select ${hash}, part, substr(${whole}, part * ${step} + 1, ${step}) from numbers`.execute(db);
  }
  await sql`update packages set size = length(bytes), bytes = substr(bytes, 1, ${step})`.execute(
    db,
  );
}
