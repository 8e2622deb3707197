import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder) => column.notNull();
const startingAt = (value: number) => (column: ColumnDefinitionBuilder) =>
  column.notNull().defaultTo(value);

export async function addSharing(db: Kysely<unknown>): Promise<void> {
  const alter = (table: string) => db.schema.alterTable(table);
  await alter('evaluations').addColumn('waiting', 'text').execute();
  await alter('leases').addColumn('issued_at', 'bigint', startingAt(0)).execute();

  // Until now a repeat's one job was queued as soon as it was asked for.
  for (const column of ['attempt', 'issued', 'slots'])
    await alter('repeats').addColumn(column, 'integer', startingAt(1)).execute();
  for (const column of ['issued_at', 'deadline'])
    await alter('repeats').addColumn(column, 'bigint', startingAt(0)).execute();
  await alter('repeats').addColumn('history', 'text').execute();

  await db.schema
    .createTable('slot_time')
    .addColumn('owner', 'text', (column) => column.primaryKey())
    .addColumn('used_ms', 'double precision', required)
    .addColumn('at', 'bigint', required)
    .execute();
  await db.schema
    .createTable('slot_meter')
    .addColumn('at', 'bigint', required)
    .addColumn('leads', 'text', required)
    .execute();
  await sql`insert into slot_meter (at, leads) values (0, '[]')`.execute(db);
}
