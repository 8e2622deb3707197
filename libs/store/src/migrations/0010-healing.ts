import { sql, type ColumnDefinitionBuilder, type Kysely, type RawBuilder } from 'kysely';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

/** Batches from before count as played when their evaluation began. */
async function listOldBatches(db: Kysely<unknown>): Promise<void> {
  // Subqueries, since PostgreSQL may join on the pairing alone, and try every batch for every result.
  const its = (value: RawBuilder<unknown>) => sql`(
    select ${value} from results r
    where r.evaluation = f.evaluation and r.pairing = f.pairing
      and r.sample >= f.first_sample and r.sample < f.next_sample)`;
  await sql`
    insert into batches
    select f.evaluation, f.pairing, f.first_sample,
      ${its(sql`coalesce(max(r.sample) + 1, f.first_sample)`)} - f.first_sample,
      ${its(sql`count(*)`)}, ${its(sql`coalesce(sum(r.faulted), 0)`)},
      ${its(sql`coalesce(min(r.worker), '')`)},
      f.evaluation, e.created_at, e.created_at, f.bytes, 0
    from (
      select evaluation, pairing, first_sample, length(file) as bytes,
        lead(first_sample, 1, 2147483647)
          over (partition by evaluation, pairing order by first_sample) as next_sample
      from replays where pairing >= 0
    ) f join evaluations e on e.number = f.evaluation`.execute(db);
  await sql`
    insert into replay_usage select evaluation, sum(bytes) from batches group by evaluation
  `.execute(db);
}

async function addBatches(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('batches')
    .addColumn('evaluation', 'integer', required)
    .addColumn('pairing', 'integer', required)
    .addColumn('first_sample', 'integer', required)
    .addColumn('samples', 'integer', required)
    .addColumn('matches', 'integer', required)
    .addColumn('faults', 'integer', required)
    .addColumn('worker', 'text', required)
    .addColumn('origin', 'integer', required)
    .addColumn('played_at', 'bigint', required)
    .addColumn('stored_at', 'bigint', required)
    .addColumn('bytes', 'integer', required)
    .addColumn('pruned', 'integer', required)
    .addPrimaryKeyConstraint('batches_key', ['evaluation', 'pairing', 'first_sample'])
    .execute();
  const index = (name: string, columns: string[]) =>
    db.schema.createIndex(name).on('batches').columns(columns).execute();
  await index('batches_by_age', ['pruned', 'stored_at']);
  await index('batches_by_worker', ['worker', 'evaluation']);

  await db.schema
    .createTable('replay_usage')
    .addColumn('evaluation', 'integer', (column) => column.primaryKey())
    .addColumn('bytes', 'bigint', required)
    .execute();
  await listOldBatches(db);
}

async function addVoidings(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('voidings')
    .addColumn('id', 'text', required)
    .addColumn('worker', 'text', required)
    .addColumn('origin', 'integer')
    .addColumn('since', 'bigint')
    .addColumn('until', 'bigint')
    .addColumn('at', 'bigint', required)
    .addPrimaryKeyConstraint('voidings_key', ['worker', 'id'])
    .execute();

  await db.schema
    .createTable('voided_results')
    .addColumn('voiding', 'text', required)
    .addColumn('evaluation', 'integer', required)
    .addColumn('pairing', 'integer', required)
    .addColumn('sample', 'integer', required)
    .addColumn('rotation', 'integer', required)
    .addColumn('seed', 'bigint', required)
    .addColumn('action_hash', 'text', required)
    .addColumn('seats', 'text', required)
    .addColumn('worker', 'text', required)
    .execute();
  await db.schema
    .createIndex('voided_results_by_evaluation')
    .on('voided_results')
    .column('evaluation')
    .execute();
}

export async function addHealing(db: Kysely<unknown>): Promise<void> {
  const evaluations = db.schema.alterTable('evaluations');
  await db.schema.alterTable('leases').addColumn('history', 'text').execute();
  await evaluations.addColumn('set_aside', 'text').execute();
  await evaluations
    .addColumn('voided', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();

  await db.schema
    .createTable('worker_counts')
    .addColumn('evaluation', 'integer', required)
    .addColumn('pairing', 'integer', required)
    .addColumn('worker', 'text', required)
    .addColumn('matches', 'integer', required)
    .addColumn('faults', 'integer', required)
    .addColumn('last_at', 'bigint', required)
    .addPrimaryKeyConstraint('worker_counts_key', ['evaluation', 'pairing', 'worker'])
    .execute();
  await db.schema
    .createIndex('worker_counts_by_age')
    .on('worker_counts')
    .column('last_at')
    .execute();

  await addBatches(db);
  await addVoidings(db);
}
