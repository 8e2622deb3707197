import { InputError, type PackageBytes } from '@ludus/contracts';
import type { Database } from './tables.ts';

/**
 * Both drivers copy a value several times over, so no row holds more of a package than this.
 * Stored packages are cut to this size, so it cannot change without a migration.
 */
export const PART_BYTES = 256 * 1024;

/** Bots' and games' content, by hash. A package's first part is in its own row. */
export class PackageTable {
  constructor(private readonly db: Database) {}

  /** Does nothing if it is there already. */
  async add(hash: string, content: PackageBytes): Promise<void> {
    const { sql } = this.db;
    const { size } = content;
    if (size > PART_BYTES && !sql.isTransaction) {
      return sql
        .transaction()
        .execute((within) => new PackageTable({ ...this.db, sql: within }).add(hash, content));
    }
    const partAt = async (start: number) => {
      const bytes = await content.read(start, Math.min(size, start + PART_BYTES));
      return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    };
    const { numInsertedOrUpdatedRows } = await sql
      .insertInto('packages')
      .values({ hash, size, bytes: await partAt(0) })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    if (!numInsertedOrUpdatedRows) return;
    for (let part = 1; part * PART_BYTES < size; part++) {
      const bytes = await partAt(part * PART_BYTES);
      await sql.insertInto('packageParts').values({ hash, part, bytes }).execute();
    }
  }

  /** Holds one part at a time, and no connection between two reads. */
  async open(hash: string): Promise<PackageBytes | undefined> {
    const row = await this.db.sql
      .selectFrom('packages')
      .select(['size', 'bytes'])
      .where('hash', '=', hash)
      .executeTakeFirst();
    if (!row) return undefined;
    const { size } = row;
    let held: { part: number; bytes: Uint8Array } = { part: 0, bytes: new Uint8Array(row.bytes) };
    const read = async (start: number, end: number) => {
      if (end > size) throw new RangeError(`package ${hash} has only ${size} bytes`);
      const bytes = new Uint8Array(end - start);
      for (let at = start; at < end;) {
        const part = Math.floor(at / PART_BYTES);
        if (held.part !== part) held = { part, bytes: await this.loadPart(hash, part) };
        const piece = held.bytes.subarray(at - part * PART_BYTES, end - part * PART_BYTES);
        if (piece.length === 0) throw new Error(`part ${part} of package ${hash} is damaged`);
        bytes.set(piece, at - start);
        at += piece.length;
      }
      return bytes;
    };
    return { size, read };
  }

  private async loadPart(hash: string, part: number): Promise<Uint8Array> {
    const { sql } = this.db;
    const row = await (
      part === 0
        ? sql.selectFrom('packages').select('bytes').where('hash', '=', hash)
        : sql
            .selectFrom('packageParts')
            .select('bytes')
            .where('hash', '=', hash)
            .where('part', '=', part)
    ).executeTakeFirst();
    if (!row) throw new InputError(`the bot with hash ${hash} has just been deleted`, 'not-found');
    return new Uint8Array(row.bytes);
  }
}
