import { anonymousName, type EvaluationSpec } from '@ludus/contracts';
import type { Selectable } from 'kysely';
import type { BotKey } from './entry-table.ts';
import type { Database, Tables } from './tables.ts';

/** Of a bot that is not yet erased. */
export type Deletion = Selectable<Tables['deletions']> & { name: string };

/** Within both databases' limits on a statement's parameters. */
const HASHES_PER_QUERY = 1000;

export class DeletionTable {
  constructor(private readonly db: Database) {}

  /**
   * Within a transaction. Marks the bot's versions, unless that was done before. Nothing if there is no such
   * bot. On PostgreSQL it waits for any transaction in which `BotTable.hold` has found one of them.
   */
  async open(
    { game, name }: BotKey,
    deleter: string | null,
    quotaBytes: number,
  ): Promise<Deletion | undefined> {
    const versions = this.db.sql
      .selectFrom('botVersions')
      .select('owner')
      .where('game', '=', game)
      .where('name', '=', name)
      .orderBy('version');
    const rows = await (this.db.engine === 'postgres' ? versions.forUpdate() : versions).execute();
    const earlier = await this.find({ game, name });
    if (earlier || rows.length === 0) return earlier;

    const owner = rows.find((row) => row.owner !== null)?.owner ?? null;
    const { bytes } = await this.db.sql
      .selectFrom('botVersions')
      .innerJoin('packages', 'packages.hash', 'botVersions.hash')
      .select((eb) => eb.fn.sum('packages.size').as('bytes'))
      .where('owner', '=', owner)
      .where((eb) => eb('deletion', 'is not', null).or(eb.and({ game, name })))
      .executeTakeFirstOrThrow();
    const overQuota = Number(Number(bytes) > quotaBytes);
    const requestedAt = Date.now();
    const deletion = await this.add({ game, name, owner, deleter, requestedAt, overQuota });
    await this.db.sql
      .updateTable('botVersions')
      .set({ deletion: deletion.number })
      .where('game', '=', game)
      .where('name', '=', name)
      .execute();
    return deletion;
  }

  find({ game, name }: BotKey): Promise<Deletion | undefined> {
    return this.unerased.where('game', '=', game).where('name', '=', name).executeTakeFirst();
  }

  /** Oldest first. */
  pending(): Promise<Deletion[]> {
    return this.unerased.orderBy('number').execute();
  }

  /**
   * In a transaction, the answer holds until its end. Several processes may work on one deletion, and
   * once the first has ended it, its name may be a new bot's.
   */
  async isPending({ number }: Deletion): Promise<boolean> {
    const query = this.unerased.where('number', '=', number);
    const row = await (this.db.engine === 'postgres' ? query.forShare() : query).executeTakeFirst();
    return row !== undefined;
  }

  /** Within a transaction. Forgets the name, and says whether it was still known. */
  async close({ number, game }: Deletion): Promise<boolean> {
    const { numUpdatedRows } = await this.db.sql
      .updateTable('deletions')
      .set({ name: null, deleter: null })
      .where('number', '=', number)
      .where('name', 'is not', null)
      .executeTakeFirstOrThrow();
    if (!(await this.isInUse('entries', game, anonymousName(number)))) await this.drop(number);
    return numUpdatedRows > 0n;
  }

  /** The members behind a game's anonymous names. */
  async owners(game: string): Promise<Map<string, string>> {
    const rows = await this.db.sql
      .selectFrom('deletions')
      .select(['number', 'owner'])
      .where('game', '=', game)
      .where('owner', 'is not', null)
      .$narrowType<{ owner: string }>()
      .execute();
    return new Map(rows.map(({ number, owner }) => [anonymousName(number), owner]));
  }

  /** The id of a ladder, or of a running evaluation, that has a version of this bot as its referee. */
  async findRefereed({ game, name }: BotKey): Promise<string | undefined> {
    const { sql: db } = this.db;
    const evaluations = await db
      .selectFrom('evaluations')
      .select(['id', 'spec'])
      .where('game', '=', game)
      .where((eb) =>
        eb.or([
          eb('status', '=', 'running'),
          eb('number', 'in', db.selectFrom('ladders').select('evaluation')),
        ]),
      )
      .where('spec', 'like', '%"refereeBot"%')
      .execute();
    if (evaluations.length === 0) return undefined;
    const versions = db.selectFrom('botVersions').select('hash').where('game', '=', game);
    const hashes = (await versions.where('name', '=', name).execute()).map(({ hash }) => hash);
    const refereeOf = (spec: string) => (JSON.parse(spec) as EvaluationSpec).conditions.refereeBot;
    return evaluations.find(({ spec }) => hashes.includes(refereeOf(spec)?.hash ?? ''))?.id;
  }

  async hasErasedPackages(): Promise<boolean> {
    const query = this.db.sql.selectFrom('erasedPackages').select('hash').limit(1);
    return (await query.executeTakeFirst()) !== undefined;
  }

  /** Those of these packages that were erased, and have not been uploaded again. */
  async erasedAmong(hashes: readonly string[]): Promise<string[]> {
    const erased = [];
    for (let first = 0; first < hashes.length; first += HASHES_PER_QUERY) {
      const some = hashes.slice(first, first + HASHES_PER_QUERY);
      const kept = this.db.sql.selectFrom('packages').select('hash').where('hash', 'in', some);
      const rows = await this.db.sql
        .selectFrom('erasedPackages')
        .select('hash')
        .where('hash', 'in', some)
        .where('hash', 'not in', kept)
        .execute();
      erased.push(...rows.map(({ hash }) => hash));
    }
    return erased;
  }

  /** A number is passed over if a bot took its anonymous name before such names were refused. */
  private async add(row: Omit<Deletion, 'number'>): Promise<Deletion> {
    for (;;) {
      const { number } = await this.db.sql
        .insertInto('deletions')
        .values(row)
        .returning('number')
        .executeTakeFirstOrThrow();
      if (!(await this.isInUse('botVersions', row.game, anonymousName(number))))
        return { ...row, number };
      await this.drop(number);
    }
  }

  private async isInUse(table: 'entries' | 'botVersions', game: string, name: string) {
    const query = this.db.sql.selectFrom(table).select('name').where('game', '=', game);
    return (await query.where('name', '=', name).limit(1).executeTakeFirst()) !== undefined;
  }

  private async drop(number: number): Promise<void> {
    await this.db.sql.deleteFrom('deletions').where('number', '=', number).execute();
  }

  private get unerased() {
    return this.db.sql
      .selectFrom('deletions')
      .selectAll()
      .where('name', 'is not', null)
      .$narrowType<{ name: string }>();
  }
}
