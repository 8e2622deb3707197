// `secure_delete` zeroes a deleted row. But when SQLite rebuilds a b-tree page, it leaves copies of the rows
// that have moved in the page's unallocated region, and its log keeps whole pages as they were. A `vacuum`
// would clear both, and stop the store for as long as it takes to write it anew. So those regions are zeroed
// a few pages at a time. https://sqlite.org/fileformat2.html#b_tree_pages has the layout.

import { sql } from 'kysely';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenDatabase } from './tables.ts';

const PAGES_AT_ONCE = 256;
/** By a b-tree page's first byte. The first page starts with the file's header, and holds only the schema. */
const HEADER_BYTES: Readonly<Partial<Record<number, number>>> = { 2: 12, 5: 12, 10: 8, 13: 8 };

type Connection = OpenDatabase['sql'];

async function readPragma(db: Connection, name: string): Promise<number> {
  const { rows } = await sql<Record<string, number>>`pragma ${sql.raw(name)}`.execute(db);
  return Number(Object.values(rows[0] ?? {})[0]);
}

/** Within a transaction. */
async function scrubPages(db: Connection, first: number, last: number): Promise<void> {
  // Other pages start with a page's number, or under `auto_vacuum` with up to 5. None may pass for a b-tree's.
  const ambiguous = Math.max(
    (await readPragma(db, 'page_count')) >>> 24,
    (await readPragma(db, 'auto_vacuum')) && 5,
  );
  const numbers = Array.from({ length: last + 1 - first }, (_, offset) => first + offset);
  const { rows } = await sql<{ pgno: number; data: Uint8Array }>`
    select pgno, data from sqlite_dbpage
    where pgno in (select value from json_each(${JSON.stringify(numbers)}))
      and substr(data, 1, 1) > ${Buffer.of(ambiguous)}`.execute(db);
  for (const { pgno, data } of rows) {
    const page = Buffer.from(data);
    const header = HEADER_BYTES[page.readUInt8(0)];
    if (header === undefined) continue;
    const unallocated = page.subarray(
      header + 2 * page.readUInt16BE(3),
      page.readUInt16BE(5) || 65536,
    );
    if (!unallocated.some(Boolean)) continue;
    unallocated.fill(0);
    await sql`update sqlite_dbpage set data = ${page} where pgno = ${pgno}`.execute(db);
  }
}

/** Takes what is left of deleted rows out of SQLite's files. Any process may carry on where another stopped. */
export class Scrubber {
  constructor(private readonly db: OpenDatabase) {}

  /** In the transaction that deletes the last of them. */
  async request(): Promise<void> {
    if (this.db.engine === 'sqlite')
      await this.db.sql.updateTable('scrubbing').set({ wanted: 1 }).execute();
  }

  /** Outside any transaction. Ends the pass over the file that is under way, and makes one more if it is wanted. */
  async run(signal?: AbortSignal): Promise<void> {
    const { sql: db, engine } = this.db;
    if (engine !== 'sqlite') return;
    const { wanted, pagesLeft } = await this.readState(db);
    if (pagesLeft !== null) await this.finishPass(signal);
    if (!wanted) return;
    const { numUpdatedRows } = await db
      .updateTable('scrubbing')
      .set({ wanted: 0, pagesLeft: sql`(select * from pragma_page_count)` })
      .where((eb) => eb('pagesLeft', 'is', null).or('pagesLeft', '=', 0))
      .executeTakeFirstOrThrow();
    if (numUpdatedRows > 0n) await this.finishPass(signal);
  }

  private async finishPass(signal: AbortSignal | undefined): Promise<void> {
    const { sql: db } = this.db;
    for (let left = true; left;) {
      if (signal?.aborted) return;
      const startedAt = performance.now();
      left = await db.transaction().execute(async (within) => {
        const { pagesLeft: last } = await this.readState(within);
        if (!last) return false;
        const pagesLeft = Math.max(0, last - PAGES_AT_ONCE);
        await scrubPages(within, pagesLeft + 1, last);
        await within.updateTable('scrubbing').set({ pagesLeft }).execute();
        return pagesLeft > 0;
      });
      // Other processes only poll for the write lock, so it must be free for half of the time.
      if (left) await sleep(performance.now() - startedAt);
    }
    if (await this.db.truncateLog?.())
      await db
        .updateTable('scrubbing')
        .set({ pagesLeft: null })
        .where('pagesLeft', '=', 0)
        .execute();
  }

  private readState(db: Connection) {
    return db.selectFrom('scrubbing').selectAll().executeTakeFirstOrThrow();
  }
}
