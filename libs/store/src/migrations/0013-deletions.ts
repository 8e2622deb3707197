import { sql, type Kysely } from 'kysely';
import type { Engine } from '../tables.ts';

export async function addDeletions(db: Kysely<unknown>, engine: Engine): Promise<void> {
  await db.schema
    .createTable('deletions')
    .addColumn('number', 'integer', (column) =>
      engine === 'postgres'
        ? column.primaryKey().generatedAlwaysAsIdentity()
        : column.primaryKey().autoIncrement(),
    )
    .addColumn('game', 'text', (column) => column.notNull())
    .addColumn('name', 'text')
    .addColumn('owner', 'text')
    .addColumn('deleter', 'text')
    .addColumn('requested_at', 'bigint', (column) => column.notNull())
    .addColumn('over_quota', 'integer', (column) => column.notNull())
    .execute();
  await db.schema.createIndex('deletions_by_name').on('deletions').column('name').execute();
  await db.schema.createIndex('deletions_by_owner').on('deletions').column('owner').execute();

  await db.schema.alterTable('bot_versions').addColumn('deletion', 'integer').execute();

  await db.schema
    .createTable('erased_packages')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .execute();

  await db.schema
    .createTable('scrubbing')
    .addColumn('wanted', 'integer', (column) => column.notNull())
    .addColumn('pages_left', 'bigint')
    .execute();
  await sql`insert into scrubbing values (0, null)`.execute(db);
}
