import { sql, type Kysely } from 'kysely';

/** Pairings from before have no identity, so their matches are not reused. */
export async function addSteering(db: Kysely<unknown>): Promise<void> {
  const [evaluations, pairings] = [
    db.schema.alterTable('evaluations'),
    db.schema.alterTable('pairings'),
  ];
  await evaluations.addColumn('state', 'text').execute();
  await evaluations
    .addColumn('reused', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await pairings.addColumn('setup', 'text').execute();
  await pairings.addColumn('identity', 'text').execute();
  await pairings.addColumn('shift', 'integer', (column) => column.notNull().defaultTo(0)).execute();
  await db.schema
    .createIndex('pairings_by_identity')
    .on('pairings')
    .column('identity')
    .where(sql<boolean>`samples_played > 0`)
    .execute();
}
