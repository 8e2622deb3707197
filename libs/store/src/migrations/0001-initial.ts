import { sql, type ColumnDefinitionBuilder, type CreateTableBuilder, type Kysely } from 'kysely';
import type { Engine } from '../tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function createInitialTables(db: Kysely<unknown>, engine: Engine): Promise<void> {
  const bytes = engine === 'postgres' ? 'bytea' : 'blob';
  // Names sort by code point in both, whatever the database's locale.
  const name = engine === 'postgres' ? sql`text collate "C"` : 'text';
  const keyed = (table: CreateTableBuilder<string, string>, key: string, columns: string[]) => {
    const withKey = table.addPrimaryKeyConstraint(key, columns);
    return (engine === 'sqlite' ? withKey.modifyEnd(sql`without rowid`) : withKey).execute();
  };
  const ofEvaluation = (table: string) =>
    db.schema.createTable(table).addColumn('evaluation', 'integer', required);

  await db.schema
    .createTable('packages')
    .addColumn('hash', 'text', (column) => column.primaryKey())
    .addColumn('bytes', bytes, required)
    .execute();

  await keyed(
    db.schema
      .createTable('bot_versions')
      .addColumn('game', name, required)
      .addColumn('name', name, required)
      .addColumn('version', 'integer', required)
      .addColumn('hash', 'text', (column) => column.notNull().references('packages.hash'))
      .addColumn('manifest', 'text', required)
      .addColumn('created_at', 'bigint', required),
    'bot_versions_key',
    ['game', 'name', 'version'],
  );

  await db.schema
    .createTable('evaluations')
    .addColumn('number', 'integer', (column) =>
      engine === 'postgres'
        ? column.primaryKey().generatedAlwaysAsIdentity()
        : column.primaryKey().autoIncrement(),
    )
    .addColumn('id', 'text', (column) => column.notNull().unique())
    .addColumn('game', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('error', 'text')
    .addColumn('planned', 'integer', required)
    .addColumn('played', 'integer', required)
    .addColumn('stale', 'integer', required)
    .addColumn('stop_at', 'bigint')
    .addColumn('idempotency_key', 'text', (column) => column.unique())
    .addColumn('request_hash', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('spec', 'text', required)
    .addColumn('summary', 'text', required)
    .execute();
  await db.schema.createIndex('evaluations_by_status').on('evaluations').column('status').execute();
  await db.schema.createIndex('evaluations_by_stale').on('evaluations').column('stale').execute();

  await keyed(
    ofEvaluation('pairings')
      .addColumn('pairing', 'integer', required)
      .addColumn('members', 'text', required)
      .addColumn('samples', 'integer', required)
      .addColumn('next_sample', 'integer', required)
      .addColumn('samples_played', 'integer', required)
      .addColumn('sample_ms', 'double precision')
      .addColumn('tally', 'text'),
    'pairings_key',
    ['evaluation', 'pairing'],
  );
  await db.schema
    .createIndex('pairings_with_samples_left')
    .on('pairings')
    .columns(['evaluation', 'next_sample', 'pairing'])
    .where(sql<boolean>`next_sample < samples`)
    .execute();

  await keyed(
    ofEvaluation('pairing_members')
      .addColumn('entrant', 'integer', required)
      .addColumn('pairing', 'integer', required)
      .addColumn('member', 'integer', required),
    'pairing_members_key',
    ['evaluation', 'entrant', 'pairing', 'member'],
  );

  await keyed(
    ofEvaluation('leases')
      .addColumn('id', 'text', required)
      .addColumn('pairing', 'integer')
      .addColumn('first_sample', 'integer', required)
      .addColumn('samples', 'integer', required)
      .addColumn('attempt', 'integer', required)
      .addColumn('failures', 'integer', required)
      .addColumn('issued', 'integer', required)
      .addColumn('deadline', 'bigint', required),
    'leases_key',
    ['evaluation', 'id'],
  );

  await keyed(
    ofEvaluation('results')
      .addColumn('pairing', 'integer', required)
      .addColumn('sample', 'integer', required)
      .addColumn('rotation', 'integer', required)
      .addColumn('seed', 'bigint', required)
      .addColumn('turns', 'integer', required)
      .addColumn('action_hash', 'text', required)
      .addColumn('chance_hash', 'text', required)
      .addColumn('seats', 'text', required)
      .addColumn('losers', 'integer', required)
      .addColumn('faulted', 'integer', required)
      .addColumn('worker', 'text', required)
      .addColumn('attempt', 'integer', required),
    'results_key',
    ['evaluation', 'pairing', 'sample', 'rotation'],
  );

  await keyed(
    ofEvaluation('fingerprints')
      .addColumn('pairing', 'integer', required)
      .addColumn('fingerprint', name, required),
    'fingerprints_key',
    ['evaluation', 'pairing', 'fingerprint'],
  );

  await ofEvaluation('replays')
    .addColumn('pairing', 'integer', required)
    .addColumn('first_sample', 'integer', required)
    .addColumn('file', bytes, required)
    .addPrimaryKeyConstraint('replays_key', ['evaluation', 'pairing', 'first_sample'])
    .execute();
}
