import {
  InputError,
  accountKey,
  type Page,
  type PageQuery,
  type TokenInfo,
} from '@ludus/contracts';
import { sql } from 'kysely';
import { toPage } from './page.ts';
import type { Database, Tables } from './tables.ts';

const toInfo = ({ id, name, role, createdAt }: Tables['tokens']): TokenInfo => ({
  id,
  name,
  role,
  createdAt: new Date(createdAt).toISOString(),
});

/** Accounts, their tokens, and what they own. An account outlives its tokens. */
export class AccountTable {
  constructor(private readonly db: Database) {}

  /** Returns the name as it was first spelled. */
  async open(name: string): Promise<string> {
    const key = accountKey(name);
    const account = await this.db.sql
      .insertInto('accounts')
      .values({ key, name })
      .onConflict((conflict) => conflict.column('key').doUpdateSet({ key }))
      .returning('name')
      .executeTakeFirstOrThrow();
    return account.name;
  }

  /** Says whether the name was free. Unlike `open`, it never reaches an account that exists. */
  async add(name: string): Promise<boolean> {
    const row = await this.db.sql
      .insertInto('accounts')
      .values({ key: accountKey(name), name })
      .onConflict((conflict) => conflict.column('key').doNothing())
      .returning('name')
      .executeTakeFirst();
    return row !== undefined;
  }

  /** Also of those who have no token left. */
  async listNames(): Promise<string[]> {
    const rows = await this.db.sql.selectFrom('accounts').select('name').execute();
    return rows.map(({ name }) => name);
  }

  /** Within a transaction, so that two requests cannot both take the last of a quota. */
  async lock(name: string): Promise<void> {
    if (this.db.engine !== 'postgres') return;
    const account = this.db.sql.selectFrom('accounts').where('key', '=', accountKey(name));
    await account.select('key').forUpdate().execute();
  }

  async addToken(token: Omit<Tables['tokens'], 'createdAt'>): Promise<TokenInfo> {
    const row = { ...token, createdAt: Date.now() };
    await this.db.sql.insertInto('tokens').values(row).execute();
    return toInfo(row);
  }

  async findToken(hash: string): Promise<TokenInfo | undefined> {
    const row = await this.tokens.where('hash', '=', hash).executeTakeFirst();
    return row && toInfo(row);
  }

  /** By name. */
  async listTokens({ cursor, limit }: PageQuery): Promise<Page<TokenInfo>> {
    let query = this.tokens;
    if (cursor !== undefined) {
      const [, id, name] = /^(\w+)\/(.+)$/s.exec(cursor) ?? [];
      if (id === undefined || name === undefined)
        throw new InputError('that is not a cursor of tokens');
      query = query.where((eb) => eb(eb.refTuple('name', 'id'), '>', eb.tuple(name, id)));
    }
    const rows = await query
      .orderBy('name')
      .orderBy('id')
      .limit(limit + 1)
      .execute();
    return toPage(rows.map(toInfo), limit, (last) => `${last.id}/${last.name}`);
  }

  /** Says whether there were any. */
  async deleteTokens(by: 'id' | 'name', value: string): Promise<boolean> {
    const query = this.db.sql.deleteFrom('tokens').where(by, '=', value);
    return (await query.executeTakeFirstOrThrow()).numDeletedRows > 0n;
  }

  /** Whether anyone has a token, or has had one and left a bot. */
  async hasMembers(): Promise<boolean> {
    const bots = this.db.sql
      .selectFrom('botVersions')
      .select('owner')
      .where('owner', 'is not', null);
    const token = await this.tokens.limit(1).executeTakeFirst();
    return (token ?? (await bots.limit(1).executeTakeFirst())) !== undefined;
  }

  /** What a member has uploaded. The same content under the same name counts once. */
  uploadsOf(owner: string) {
    return this.db.sql
      .selectFrom('botVersions')
      .select(['game', 'name', 'hash'])
      .distinct()
      .where('owner', '=', owner)
      .execute();
  }

  /** With the size of all their versions. Not the deleted ones, whose erasure others can put off. */
  async botsOf(owner: string): Promise<{ game: string; name: string; bytes: number }[]> {
    const rows = await this.db.sql
      .selectFrom('botVersions')
      .innerJoin('packages', 'packages.hash', 'botVersions.hash')
      .select(['game', 'name', sql<number | string>`sum(packages.size)`.as('bytes')])
      .where('owner', '=', owner)
      .where('deletion', 'is', null)
      .groupBy(['game', 'name'])
      .orderBy('game')
      .orderBy('name')
      .execute();
    return rows.map((row) => ({ ...row, bytes: Number(row.bytes) }));
  }

  /** Null if only admins have uploaded to its name. */
  async ownerOf({ game, name }: { game: string; name: string }): Promise<string | null> {
    return (await this.ownersOf([name])).find((bot) => bot.game === game)?.owner ?? null;
  }

  /** The members behind these names. A name that only admins have uploaded to has none. */
  ownersOf(names: readonly string[]) {
    return this.db.sql
      .selectFrom('botVersions')
      .select(['game', 'name', 'owner'])
      .distinct()
      .where('name', 'in', names)
      .where('owner', 'is not', null)
      .execute();
  }

  /** An evaluation counts with all that it plans while it runs, and later with what it has played. */
  async evaluationsOf(owner: string) {
    const sumOf = (running: string, stopped: string) =>
      sql<number | string | null>`sum(case when status = 'running'
        then ${sql.raw(running)} else ${sql.raw(stopped)} end)`;
    const row = await this.db.sql
      .selectFrom('evaluations')
      .select([sumOf('1', '0').as('running'), sumOf('planned', 'played').as('matches')])
      .select(sumOf('1', '1').as('stored'))
      .where('owner', '=', owner)
      .executeTakeFirstOrThrow();
    return {
      running: Number(row.running),
      matches: Number(row.matches),
      stored: Number(row.stored),
    };
  }

  private get tokens() {
    return this.db.sql.selectFrom('tokens').selectAll();
  }
}
