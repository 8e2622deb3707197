import type { Kysely } from 'kysely';

export async function addOrigins(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable('bot_versions').addColumn('origin', 'text').execute();
}
