// Takes a bot's rows out of the tables. Pairings keep their numbers, so other matches keep their ids.
// Entrants are numbered anew, so nothing else needs to know that one was ever there.

import { sql, type RawBuilder } from 'kysely';
import type { BotKey } from './entry-table.ts';
import { RepeatTable } from './repeat-table.ts';
import { CHECKS } from './result-table.ts';
import type { Database } from './tables.ts';

/** `pairingMembers` is last, as it says which pairings are meant. */
const BY_PAIRING = [
  'results',
  'resultMarks',
  'fingerprints',
  'replays',
  'batches',
  'workerCounts',
  'voidedResults',
  'listLines',
  'leases',
  'pairings',
  'pairingMembers',
] as const;

/** A column that counts entrants or submissions, and any others like it in the same rows. */
interface Numbering {
  readonly table: string;
  readonly columns: readonly [string, ...string[]];
  readonly only?: RawBuilder<unknown>;
}

const ENTRANT_NUMBERINGS: readonly Numbering[] = [
  { table: 'pairing_members', columns: ['entrant'] },
  { table: 'ladder_problems', columns: ['entrant'] },
  { table: 'result_marks', columns: ['entrant', 'rival'] },
];

/** Use each within a transaction. */
export class Erasure {
  constructor(private readonly db: Database) {}

  /** With every pairing that they sat in. Returns the number of matches that went. */
  async dropEntrants(evaluation: number, gone: readonly number[]): Promise<number> {
    const theirs = this.db.sql
      .selectFrom('pairingMembers')
      .select('pairing')
      .where('evaluation', '=', evaluation)
      .where('entrant', 'in', gone);
    let matches = 0;
    for (const table of BY_PAIRING) {
      const { numDeletedRows } = await this.db.sql
        .deleteFrom(table)
        .where('evaluation', '=', evaluation)
        .where('pairing', 'in', theirs)
        .executeTakeFirstOrThrow();
      if (table === 'results') matches = Number(numDeletedRows);
    }
    await new RepeatTable(this.db).dropFilesOf(evaluation);
    const bytes = sql<number>`(select coalesce(sum(bytes), 0) from batches where evaluation = ${evaluation})`;
    await this.db.sql
      .updateTable('replayUsage')
      .set({ bytes })
      .where('evaluation', '=', evaluation)
      .execute();
    for (const numbering of ENTRANT_NUMBERINGS) await this.closeGaps(evaluation, gone, numbering);

    const shifted = this.shifted(sql`cast(m.value as integer)`, gone);
    const members =
      this.db.engine === 'postgres'
        ? sql<string>`array_to_json(array(select ${shifted}
            from json_array_elements_text(members::json) with ordinality m(value, place)
            order by place))::text`
        : sql<string>`(select json_group_array(${shifted}) from json_each(members) m)`;
    await this.db.sql
      .updateTable('pairings')
      .set({ members })
      .where('evaluation', '=', evaluation)
      .execute();
    return matches;
  }

  /** What a judging keeps of these submissions' builds. */
  dropSubmissions(evaluation: number, gone: readonly number[]): Promise<void> {
    const only = sql`pairing = ${CHECKS}`;
    return this.closeGaps(evaluation, gone, { table: 'replays', columns: ['first_sample'], only });
  }

  /**
   * Its versions, their builds, and each package that nothing else has. Returns the number of versions.
   * On PostgreSQL it waits for any transaction in which `BotTable.hold` has found one of them.
   */
  async dropBot({ game, name }: BotKey): Promise<number> {
    const { sql: db } = this.db;
    await db.deleteFrom('botBuilds').where('game', '=', game).where('name', '=', name).execute();
    const versions = await db
      .deleteFrom('botVersions')
      .where('game', '=', game)
      .where('name', '=', name)
      .returning('hash')
      .execute();
    for (const hash of new Set(versions.map((version) => version.hash))) {
      let unused = db.deleteFrom('packages').where('hash', '=', hash);
      for (const table of ['botVersions', 'entries', 'games'] as const) {
        const users = db.selectFrom(table).select('hash').where('hash', '=', hash);
        unused = unused.where((eb) => eb.not(eb.exists(users)));
      }
      await unused.execute();
    }
    return versions.length;
  }

  /** After the transactions. SQLite's log still has the pages as they were. */
  async purgeLog(): Promise<void> {
    if (this.db.engine === 'sqlite')
      await sql`pragma wal_checkpoint(truncate)`.execute(this.db.sql);
  }

  /** Deletes the rows of those that are gone, and lowers the higher numbers. */
  private async closeGaps(
    evaluation: number,
    gone: readonly number[],
    { table: name, columns, only = sql`true` }: Numbering,
  ): Promise<void> {
    if (gone.length === 0) return;
    const [table, first] = [sql.id(name), sql.id(columns[0])];
    const own = sql`evaluation = ${evaluation} and ${only}`;
    const changes = columns.map((column, place) => {
      const shifted = this.shifted(sql`${table}.${sql.id(column)}`, gone);
      return sql`${sql.id(column)} = ${place === 0 ? sql`-1 - ${shifted}` : shifted}`;
    });
    const moves = columns.map((column) => sql`${sql.id(column)} > ${Math.min(...gone)}`);
    // By way of negative numbers, since a key must be unique after each row's change.
    for (const statement of [
      sql`delete from ${table} where ${own} and ${first} in (${sql.join(gone)})`,
      sql`update ${table} set ${sql.join(changes)} where ${own} and (${sql.join(moves, sql` or `)})`,
      sql`update ${table} set ${first} = -1 - ${first} where ${own} and ${first} < 0`,
    ])
      await statement.execute(this.db.sql);
  }

  private shifted(number: RawBuilder<unknown>, gone: readonly number[]) {
    const rows = sql.join(gone.map((each) => sql`(${sql.lit(each)})`));
    return sql`(${number} - (select count(*) from (values ${rows}) gone where gone.column1 < ${number}))`;
  }
}
