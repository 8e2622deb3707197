import { messageOf } from '@ludus/contracts';
import {
  CamelCasePlugin,
  CompiledQuery,
  Kysely,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type SqliteDatabase,
  type SqliteDialectConfig,
} from 'kysely';
import Libsql from 'libsql';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LEAST_ROOM_BYTES } from './disk.ts';
import type { OpenDatabase, Tables } from './tables.ts';
import { WriteAheadLog } from './write-ahead-log.ts';

const BUSY_TIMEOUT_MS = 30_000;

class ImmediateDriver extends SqliteDriver {
  constructor(
    config: SqliteDialectConfig,
    private readonly log: WriteAheadLog | undefined,
  ) {
    super(config);
  }

  /** Takes the write lock at once. A transaction that asks for it later fails instead of waiting. */
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  /** After some errors, such as a full disk, SQLite has rolled back already. Its complaint would hide the cause. */
  override rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    return super.rollbackTransaction(connection).catch(() => undefined);
  }

  /** After each transaction, and each statement outside one. */
  override async releaseConnection(): Promise<void> {
    try {
      this.log?.checkpointIfLong();
    } finally {
      await super.releaseConnection();
    }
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

/** Only in a folder that holds nothing else, since it may be one of the user's own. */
function ignoreInGit(file: string): void {
  const [folder, name] = [path.dirname(file), path.basename(file)];
  try {
    if (readdirSync(folder).every((entry) => entry.startsWith(name) || entry === 'builds'))
      writeFileSync(path.join(folder, '.gitignore'), `/.gitignore\n/${name}*\n/builds/\n`);
  } catch {
    // A store on a full or read-only disk must still open.
  }
}

function hasRoomBeside(file: string): boolean {
  const { bsize, blocks, bfree, bavail } = statfsSync(file);
  // Some file systems tell no size at all. Root may use the blocks that are reserved.
  return blocks === 0 || bsize * (process.getuid?.() === 0 ? bfree : bavail) >= LEAST_ROOM_BYTES;
}

function dialectOf(database: Libsql.Database, log: WriteAheadLog | undefined): Dialect {
  const close = () => {
    log?.close();
    database.close();
  };
  const config = { database: { prepare: (sql) => database.prepare(sql), close } as SqliteDatabase };
  const standard = new SqliteDialect(config);
  return {
    createDriver: () => new ImmediateDriver(config, log),
    createAdapter: () => new TransactionalAdapter(),
    createQueryCompiler: () => standard.createQueryCompiler(),
    createIntrospector: (db) => standard.createIntrospector(db),
  };
}

/** Not `quick_check`, which misses an index that has lost rows, and so gives wrong answers. */
async function findDamage(db: Kysely<Tables>): Promise<string | undefined> {
  try {
    const check = CompiledQuery.raw('pragma integrity_check(1)');
    const [first] = (await db.executeQuery<{ integrityCheck: string }>(check)).rows;
    // The last line, after one that names the database.
    return first?.integrityCheck === 'ok' ? undefined : first?.integrityCheck.split('\n').at(-1);
  } catch (error) {
    if (/^SQLITE_CORRUPT/.test(String((error as { code?: unknown }).code))) return messageOf(error);
    throw error;
  }
}

export async function openSqlite(file: string): Promise<OpenDatabase> {
  const isFile = file !== ':memory:';
  if (isFile) {
    makePrivate(file);
    ignoreInGit(file);
  }
  const database = new Libsql(file, { timeout: BUSY_TIMEOUT_MS });
  await useWriteAheadLog(database);
  // A power cut may lose the last batches whole. Their leases come back with them, so they are played again.
  database.exec('pragma synchronous = normal');
  // Or a deleted bot's source would stay in the file's free pages.
  database.exec('pragma secure_delete = on');
  // A package's parts go with it. This is libsql's default, but not SQLite's.
  database.exec('pragma foreign_keys = on');

  const log = isFile ? new WriteAheadLog(database, file, BUSY_TIMEOUT_MS) : undefined;
  const sql = new Kysely<Tables>({
    dialect: dialectOf(database, log),
    plugins: [new CamelCasePlugin()],
  });
  // It takes the connection, so that no transaction is open on it.
  const truncateLog = () =>
    sql.connection().execute(() => Promise.resolve(log?.truncate() ?? true));
  const hasRoom = async () =>
    // A write that failed has left its pages in the log.
    !isFile || hasRoomBeside(file) || ((await truncateLog()) && hasRoomBeside(file));
  return { engine: 'sqlite', sql, truncateLog, hasRoom, findDamage: () => findDamage(sql) };
}
