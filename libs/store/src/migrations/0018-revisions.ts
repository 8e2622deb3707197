import type { Kysely } from 'kysely';

export async function addRevisions(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('evaluations')
    .addColumn('revision', 'bigint', (column) => column.notNull().defaultTo(0))
    .execute();
}
