// SQLite before 3.51.3 has a race, https://sqlite.org/wal.html#walresetbug, and libsql holds 3.45.1. If another
// process resets the log just after a checkpoint has read its length, the checkpoint marks frames as copied that
// are yet to be written. Later checkpoints skip them, and committed writes are lost.
//
// So SQLite starts no checkpoint by itself here, and each of ours runs while a second connection is reading.
// A reader holds one of two locks. One keeps the log from being reset. The other, which it takes when the log
// has been copied whole, keeps a checkpoint from copying or marking anything. Either rules the race out.
// A stronger mode of checkpoint would not: it turns passive when it cannot get the write lock.

import Libsql from 'libsql';
import { realpathSync, statSync } from 'node:fs';

/** About the 1,000 pages at which SQLite would checkpoint. */
const LONG_BYTES = 4 * 2 ** 20;
const TRUNCATE_TIMEOUT_MS = 100;

/** Checkpoints one connection's database. Call it only between that connection's transactions. */
export class WriteAheadLog {
  private readonly reader: Libsql.Database;
  private readonly logFile: string;
  private checkpointedAtBytes = 0;

  constructor(
    private readonly database: Libsql.Database,
    file: string,
    private readonly busyTimeoutMs: number,
  ) {
    database.exec('pragma wal_autocheckpoint = 0');
    // A reset cuts the file back to this size, so a larger one means a long log.
    database.exec(`pragma journal_size_limit = ${LONG_BYTES}`);
    this.reader = new Libsql(file, { timeout: busyTimeoutMs });
    this.logFile = `${realpathSync(file)}-wal`;
  }

  /** Cheap enough to call after every statement. */
  checkpointIfLong(): void {
    const stats = statSync(this.logFile, { throwIfNoEntry: false });
    if (!stats || stats.size <= LONG_BYTES) this.checkpointedAtBytes = 0;
    else if (stats.size !== this.checkpointedAtBytes) {
      this.checkpointedAtBytes = stats.size;
      this.tryCheckpoint();
    }
  }

  /** Says no if another process is using the log. To wait for it, as for a backup, would stop this one. */
  truncate(): boolean {
    // First, so that the second one's reader has no use for the log.
    this.checkpoint('passive');
    this.database.exec(`pragma busy_timeout = ${TRUNCATE_TIMEOUT_MS}`);
    try {
      return this.checkpoint('truncate');
    } finally {
      this.database.exec(`pragma busy_timeout = ${this.busyTimeoutMs}`);
    }
  }

  /** libsql really closes only once its statements are collected, which would leave results in the log file. */
  close(): void {
    this.tryCheckpoint();
    this.reader.close();
  }

  private tryCheckpoint(): void {
    try {
      this.checkpoint('passive');
    } catch {
      // On a full disk the writes stay in the log, where they are as safe.
    }
  }

  /** Says whether no other connection was in its way. */
  private checkpoint(mode: 'passive' | 'truncate'): boolean {
    this.reader.exec('begin');
    try {
      this.reader.exec('pragma schema_version');
      const [row] = this.database.prepare(`pragma wal_checkpoint(${mode})`).all();
      return (row as { busy: number }).busy === 0;
    } finally {
      if (this.reader.inTransaction) this.reader.exec('rollback');
    }
  }
}
