import type { SeatResult } from '@ludus/contracts';
import { CamelCasePlugin, sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';
import { addMarks } from '../result-marks.ts';
import type { Database, Engine, Tables } from '../tables.ts';

const SLICE_ROWS = 5000;

const required = (column: ColumnDefinitionBuilder) => column.notNull();

async function markResults(db: Database, evaluation: number): Promise<void> {
  const pairings = await db.sql
    .selectFrom('pairings')
    .select(['pairing', 'members'])
    .where('evaluation', '=', evaluation)
    .execute();
  const members = new Map(
    pairings.map((row) => [row.pairing, JSON.parse(row.members) as number[]]),
  );
  for (let after = { pairing: -1, sample: 0, rotation: 0 }; ;) {
    const { pairing, sample, rotation } = after;
    const rows = await db.sql
      .selectFrom('results')
      .select(['pairing', 'sample', 'rotation', 'seats'])
      .where('evaluation', '=', evaluation)
      .where((eb) =>
        eb(eb.refTuple('pairing', 'sample', 'rotation'), '>', eb.tuple(pairing, sample, rotation)),
      )
      .orderBy('pairing')
      .orderBy('sample')
      .orderBy('rotation')
      .limit(SLICE_ROWS)
      .execute();
    const matches = rows.map((row) => ({
      ...row,
      seats: JSON.parse(row.seats) as SeatResult[],
      members: members.get(row.pairing) ?? [],
    }));
    await addMarks(db, evaluation, matches);
    const last = rows[SLICE_ROWS - 1];
    if (!last) return;
    after = last;
  }
}

export async function addResultMarks(db: Kysely<unknown>, engine: Engine): Promise<void> {
  const key = ['evaluation', 'entrant', 'pairing', 'block', 'rival', 'result', 'fault'] as const;
  const marks = db.schema
    .createTable('result_marks')
    .addColumn('evaluation', 'integer', required)
    .addColumn('entrant', 'integer', required)
    .addColumn('pairing', 'integer', required)
    .addColumn('block', 'integer', required)
    .addColumn('rival', 'integer', required)
    .addColumn('result', 'text', required)
    .addColumn('fault', 'text', required)
    .addColumn('samples', 'integer', required)
    .addPrimaryKeyConstraint('result_marks_key', [...key]);
  await (engine === 'sqlite' ? marks.modifyEnd(sql`without rowid`) : marks).execute();
  await db.schema
    .createIndex('result_marks_with_faults')
    .on('result_marks')
    .columns(['evaluation', 'pairing', 'block', 'fault'])
    .where(sql<boolean>`fault <> ''`)
    .execute();

  const typed = { engine, sql: (db as Kysely<Tables>).withPlugin(new CamelCasePlugin()) };
  for (const { number } of await typed.sql.selectFrom('evaluations').select('number').execute())
    await markResults(typed, number);
}
