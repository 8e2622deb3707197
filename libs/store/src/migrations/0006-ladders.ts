import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function addLadders(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('ladders')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('evaluation', 'integer', required)
    .execute();

  await db.schema
    .createTable('ladder_problems')
    .addColumn('evaluation', 'integer', required)
    .addColumn('entrant', 'integer', required)
    .addColumn('problem', 'text', required)
    .addPrimaryKeyConstraint('ladder_problems_key', ['evaluation', 'entrant'])
    .execute();

  await db.schema
    .createTable('ladder_history')
    .addColumn('evaluation', 'integer', required)
    .addColumn('matches', 'integer', required)
    .addColumn('at', 'bigint', required)
    .addColumn('ratings', 'text', required)
    .addPrimaryKeyConstraint('ladder_history_key', ['evaluation', 'matches'])
    .execute();
}
