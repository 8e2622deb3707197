import type { Kysely } from 'kysely';

export async function addBooks(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable('case_sets').addColumn('source', 'text').execute();
  await db.schema.alterTable('case_sets').addColumn('in_order', 'integer').execute();
}
