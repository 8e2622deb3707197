import type { ColumnDefinitionBuilder, Kysely } from 'kysely';
import type { Engine } from '../tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function addRepeats(db: Kysely<unknown>, engine: Engine): Promise<void> {
  await db.schema
    .createTable('repeats')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('evaluation', 'integer', required)
    .addColumn('match_id', 'text', required)
    .addColumn('from_turn', 'integer', required)
    .addColumn('caller', 'text', required)
    .addColumn('lane', 'text', required)
    .addColumn('requested_at', 'bigint', required)
    .addColumn('status', 'text', required)
    .addColumn('outcome', 'text', required)
    .addColumn('file', engine === 'postgres' ? 'bytea' : 'blob')
    .execute();
}
