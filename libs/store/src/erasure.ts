// The only writes that change what the log of results holds. They replace a deleted bot's words, and no figure.

import type { MatchKey, SeatResult } from '@ludus/contracts';
import { sql } from 'kysely';
import type { BotKey } from './entry-table.ts';
import type { StoredPairing } from './pairing-table.ts';
import type { Database } from './tables.ts';

/** No search for reusable matches finds an identity that starts so. */
const ERASED_MARK = '!';

/** The store stands still during a vacuum, so members' deletions get only this small a part of its time. */
const REST_PER_VACUUM = 20;
/** After one that failed, as on a full disk. */
const VACUUM_RETRY_MS = 600_000;

/** As it was when the pairing was played. */
export const identityAsPlayed = (identity: string) =>
  identity.startsWith(ERASED_MARK) ? identity.slice(ERASED_MARK.length) : identity;

/** Use all but `overwrite` within a transaction. */
export class Erasure {
  constructor(private readonly db: Database) {}

  /** Stores its setup and tally. Its matches are reused no more, as they lack their logs. */
  async savePairing({ evaluation, pairing, setup, tally, identity }: StoredPairing): Promise<void> {
    await this.db.sql
      .updateTable('pairings')
      .set({
        setup: JSON.stringify(setup),
        tally,
        identity: identity && ERASED_MARK + identityAsPlayed(identity),
      })
      .where((eb) => eb.and({ evaluation, pairing }))
      .execute();
  }

  async saveSeats(
    evaluation: number,
    { pairing, sample, rotation }: MatchKey,
    seats: readonly SeatResult[],
  ): Promise<void> {
    await this.db.sql
      .updateTable('results')
      .set({ seats: JSON.stringify(seats) })
      .where((eb) => eb.and({ evaluation, pairing, sample, rotation }))
      .execute();
  }

  /** Changes the seats of the evaluation's voided results. */
  async changeVoided(
    evaluation: number,
    change: (seats: SeatResult[], match: Pick<MatchKey, 'pairing' | 'rotation'>) => SeatResult[],
  ): Promise<void> {
    const rows = await this.db.sql
      .selectFrom('voidedResults')
      .select(['pairing', 'rotation', 'seats'])
      .distinct()
      .where('evaluation', '=', evaluation)
      .where('seats', 'like', '%"message"%')
      .execute();
    for (const row of rows) {
      const seats = JSON.stringify(change(JSON.parse(row.seats) as SeatResult[], row));
      if (seats === row.seats) continue;
      await this.db.sql
        .updateTable('voidedResults')
        .set({ seats })
        .where((eb) => eb.and({ evaluation, ...row }))
        .execute();
    }
  }

  /** Its versions, their builds, and each package that nothing else has. */
  async dropBot({ game, name }: BotKey): Promise<void> {
    const { sql: db } = this.db;
    await db.deleteFrom('botBuilds').where('game', '=', game).where('name', '=', name).execute();
    const versions = await db
      .deleteFrom('botVersions')
      .where('game', '=', game)
      .where('name', '=', name)
      .returning('hash')
      .execute();
    for (const hash of [...new Set(versions.map((version) => version.hash))].sort())
      await this.dropIfUnused(hash);
    if (this.db.engine === 'sqlite')
      await db
        .updateTable('vacuums')
        .set((eb) => ({ wanted: eb('wanted', '+', 1) }))
        .execute();
  }

  /**
   * Outside any transaction. Rewrites SQLite's file if a bot has been erased since the last time: when SQLite
   * moves rows between pages it leaves copies in their unused space, which `secure_delete` does not reach.
   */
  async overwrite({ atOnce = false } = {}): Promise<void> {
    const { sql: db, engine } = this.db;
    if (engine !== 'sqlite') return;
    const state = await db.selectFrom('vacuums').selectAll().executeTakeFirstOrThrow();
    const startedAt = Date.now();
    if (state.done === state.wanted || (!atOnce && startedAt < state.notBefore)) return;
    const vacuums = db.updateTable('vacuums');
    await vacuums.set({ notBefore: startedAt + VACUUM_RETRY_MS }).execute();
    // Its copy of the whole store must not be made in memory.
    await sql`pragma temp_store = file`.execute(db);
    await sql`vacuum`.execute(db);
    await sql`pragma temp_store = default`.execute(db);
    // The log still has the pages as they were.
    await sql`pragma wal_checkpoint(truncate)`.execute(db);
    const notBefore = Date.now() + REST_PER_VACUUM * (Date.now() - startedAt);
    await vacuums.set({ done: state.wanted, notBefore }).execute();
  }

  private async dropIfUnused(hash: string): Promise<void> {
    const { sql: db, engine } = this.db;
    // Or two bots that share it could go at once, and each leave it for the other.
    if (engine === 'postgres')
      await db.selectFrom('packages').select('hash').where('hash', '=', hash).forUpdate().execute();
    let unused = db.deleteFrom('packages').where('hash', '=', hash);
    for (const table of ['botVersions', 'entries', 'games'] as const) {
      const users = db.selectFrom(table).select('hash').where('hash', '=', hash);
      unused = unused.where((eb) => eb.not(eb.exists(users)));
    }
    if ((await unused.executeTakeFirstOrThrow()).numDeletedRows === 0n) return;
    await db
      .insertInto('erasedPackages')
      .values({ hash })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
