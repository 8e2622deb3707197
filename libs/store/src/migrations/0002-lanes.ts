import type { Kysely } from 'kysely';

/** Until now every job went to the one queue for isolates, where it may still be waiting. */
export async function addLanes(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('leases')
    .addColumn('lane', 'text', (column) => column.notNull().defaultTo('isolate'))
    .execute();
}
