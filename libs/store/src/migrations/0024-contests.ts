import type { Kysely } from 'kysely';

export async function addContests(db: Kysely<unknown>): Promise<void> {
  const ladders = () => db.schema.alterTable('ladders');
  await ladders().addColumn('deadline', 'bigint').execute();
  await ladders().addColumn('entries', 'integer').execute();
  await ladders().addColumn('rules', 'text').execute();
  await ladders().addColumn('final', 'text').execute();
  await ladders()
    .addColumn('practice', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
}
