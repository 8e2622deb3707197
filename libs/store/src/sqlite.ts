import {
  CompiledQuery,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type SqliteDatabase,
} from 'kysely';
import Libsql from 'libsql';
import { chmodSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const BUSY_TIMEOUT_MS = 30_000;

/** Takes the write lock at once. A transaction that asks for it later fails instead of waiting. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  /** After some errors, such as a full disk, SQLite has rolled back already. Its complaint would hide the cause. */
  override rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    return super.rollbackTransaction(connection).catch(() => undefined);
  }
}

/** SQLite does roll schema changes back, and the write lock keeps two migrators apart. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/** Changing the journal mode ignores the busy timeout, and two processes may create the file at once. */
async function useWriteAheadLog(database: Libsql.Database): Promise<void> {
  for (const giveUpAt = Date.now() + BUSY_TIMEOUT_MS; ;) {
    try {
      database.exec('pragma journal_mode = wal');
      return;
    } catch (error) {
      if ((error as { code?: string }).code !== 'SQLITE_BUSY' || Date.now() > giveUpAt) throw error;
    }
    await sleep(20);
  }
}

/** It holds others' source and the key of the seeds. SQLite creates its other files with the mode of this one. */
function makePrivate(file: string): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  // Closing a file that this process has open would drop SQLite's locks on it.
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'a', mode: 0o600 });
  for (const each of [file, `${file}-wal`, `${file}-shm`]) {
    const stats = statSync(each, { throwIfNoEntry: false });
    if (stats && stats.uid === process.getuid?.() && stats.mode & 0o007)
      chmodSync(each, stats.mode & 0o770);
  }
}

export async function sqliteDialect(file: string): Promise<Dialect> {
  if (file !== ':memory:') makePrivate(file);
  const database = new Libsql(file, { timeout: BUSY_TIMEOUT_MS });
  await useWriteAheadLog(database);
  // A power cut may lose the last batches whole. Their leases come back with them, so they are played again.
  database.exec('pragma synchronous = normal');
  // Or a deleted bot's source would stay in the file's free pages.
  database.exec('pragma secure_delete = on');
  // A package's parts go with it. This is libsql's default, but not SQLite's.
  database.exec('pragma foreign_keys = on');

  const close = () => {
    // libsql really closes only once its statements are collected, which would leave results in the log file.
    try {
      database.exec('pragma wal_checkpoint(passive)');
    } catch {
      // On a full disk they stay there, where the next start finds them.
    }
    database.close();
  };
  const config = { database: { prepare: (sql) => database.prepare(sql), close } as SqliteDatabase };
  const standard = new SqliteDialect(config);
  return {
    createDriver: () => new ImmediateDriver(config),
    createAdapter: () => new TransactionalAdapter(),
    createQueryCompiler: () => standard.createQueryCompiler(),
    createIntrospector: (db) => standard.createIntrospector(db),
  };
}
