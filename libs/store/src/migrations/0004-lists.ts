import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';
import type { Engine } from '../tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function addLists(db: Kysely<unknown>, engine: Engine): Promise<void> {
  const lines = db.schema
    .createTable('list_lines')
    .addColumn('evaluation', 'integer', required)
    .addColumn('pairing', 'integer', required)
    .addColumn('sample', 'integer', required)
    .addColumn('line', 'integer', required)
    .addColumn('seed', 'bigint', required)
    .addColumn('option_set', 'integer', required)
    .addColumn('tag', 'text', required)
    .addPrimaryKeyConstraint('list_lines_key', ['evaluation', 'pairing', 'sample']);
  await (engine === 'sqlite' ? lines.modifyEnd(sql`without rowid`) : lines).execute();

  await db.schema
    .createTable('list_options')
    .addColumn('evaluation', 'integer', required)
    .addColumn('option_set', 'integer', required)
    .addColumn('options', 'text', required)
    .addPrimaryKeyConstraint('list_options_key', ['evaluation', 'option_set'])
    .execute();
}
