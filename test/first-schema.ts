import { sqliteFileIn } from '@ludus/store';
import { Migrator } from 'kysely';
import { createInitialTables } from '../libs/store/src/migrations/0001-initial.ts';
import { openPostgres } from '../libs/store/src/postgres.ts';
import { openSqlite } from '../libs/store/src/sqlite.ts';

const connect = async ({ databaseUrl, dataFolder }) =>
  (
    await (databaseUrl ? openPostgres(databaseUrl) : openSqlite(sqliteFileIn(dataFolder)))
  ).sql.withoutPlugins();

/** Gives an empty database the first release's tables. */
export async function createFirstSchema(location) {
  const db = await connect(location);
  const up = (db) => createInitialTables(db, location.databaseUrl ? 'postgres' : 'sqlite');
  await new Migrator({
    db,
    provider: { getMigrations: async () => ({ '0001-initial': { up } }) },
    migrationTableName: 'ludus_migrations',
    migrationLockTableName: 'ludus_migration_lock',
  }).migrateToLatest();
  await db.destroy();
}

/** Fills an empty database with what the first release would have stored of one evaluation. */
export async function copyToFirstSchema(from, to) {
  await createFirstSchema(to);
  const [source, target] = [await connect(from), await connect(to)];
  for (const { name, columns } of await target.introspection.getTables()) {
    if (name.startsWith('ludus_') || name === 'bot_versions') continue;
    const given = columns.map((column) => column.name).filter((column) => column !== 'number');
    const selected = given.map((column) =>
      column === 'stop_at' ? 'cancel_at as stop_at' : column,
    );
    for (const row of await source.selectFrom(name).select(selected).execute()) {
      const cells = Object.entries(row).map(([column, cell]) => [
        column,
        cell instanceof ArrayBuffer ? Buffer.from(cell) : cell,
      ]);
      await target.insertInto(name).values(Object.fromEntries(cells)).execute();
    }
  }
  await Promise.all([source.destroy(), target.destroy()]);
}
