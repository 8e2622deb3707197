import type { Kysely } from 'kysely';

export async function addGames(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('games')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('hash', 'text', (column) => column.notNull().references('packages.hash'))
    .execute();
}
