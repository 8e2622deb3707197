import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';
import type { Engine } from '../tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function addAccounts(db: Kysely<unknown>, engine: Engine): Promise<void> {
  const name = engine === 'postgres' ? sql`text collate "C"` : 'text';
  await db.schema
    .createTable('accounts')
    .addColumn('key', 'text', (column) => column.primaryKey())
    .addColumn('name', 'text', required)
    .execute();

  await db.schema
    .createTable('tokens')
    .addColumn('id', name, (column) => column.primaryKey())
    .addColumn('name', name, required)
    .addColumn('role', 'text', required)
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .addColumn('created_at', 'bigint', required)
    .execute();
  await db.schema.createIndex('tokens_by_name').on('tokens').columns(['name', 'id']).execute();

  for (const table of ['bot_versions', 'evaluations']) {
    await db.schema.alterTable(table).addColumn('owner', 'text').execute();
    await db.schema.createIndex(`${table}_by_owner`).on(table).column('owner').execute();
  }
}
