import type { EvaluationSpec } from '@ludus/contracts';
import { CamelCasePlugin, sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';
import { saveEntries } from '../entry-table.ts';
import type { Engine, Tables } from '../tables.ts';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function addBotEntries(db: Kysely<unknown>, engine: Engine): Promise<void> {
  const name = engine === 'postgres' ? sql`text collate "C"` : 'text';
  await db.schema
    .createTable('bot_builds')
    .addColumn('game', name, required)
    .addColumn('name', name, required)
    .addColumn('version', 'integer', required)
    .addColumn('broken', 'integer', required)
    .addColumn('checked_at', 'bigint', required)
    .addColumn('output', 'text', required)
    .addPrimaryKeyConstraint('bot_builds_key', ['game', 'name', 'version'])
    .execute();

  const entries = db.schema
    .createTable('entries')
    .addColumn('evaluation', 'integer', required)
    .addColumn('entrant', 'integer', required)
    .addColumn('game', name, required)
    .addColumn('name', name, required)
    .addColumn('version', 'integer', required)
    .addColumn('label', 'text', required)
    .addColumn('hash', 'text', required)
    .addColumn('kind', 'text', required)
    .addPrimaryKeyConstraint('entries_key', ['evaluation', 'entrant']);
  await (engine === 'sqlite' ? entries.modifyEnd(sql`without rowid`) : entries).execute();
  await db.schema
    .createIndex('entries_by_bot')
    .on('entries')
    .columns(['game', 'name', 'evaluation'])
    .execute();

  const typed = { engine, sql: (db as Kysely<Tables>).withPlugin(new CamelCasePlugin()) };
  const evaluations = typed.sql.selectFrom('evaluations');
  for (const { number } of await evaluations.select('number').execute()) {
    const { spec } = await evaluations
      .select('spec')
      .where('number', '=', number)
      .executeTakeFirstOrThrow();
    await saveEntries(typed, number, JSON.parse(spec) as EvaluationSpec);
  }
}
