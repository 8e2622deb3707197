import {
  InputError,
  mergeOrigins,
  type BotQuery,
  type BotReference,
  type BotVersion,
  type Entrant,
  type LatestQuery,
  type Manifest,
  type Origin,
  type Page,
  type PageQuery,
} from '@ludus/contracts';
import { sql } from 'kysely';
import { isDeepStrictEqual } from 'node:util';
import { versionOf, type BotKey } from './entry-table.ts';
import { loadPage } from './page.ts';
import type { Database, Tables } from './tables.ts';

/** Without its owner, whose name is not public. */
function toVersion(row: Tables['botVersions']): BotVersion {
  const { game, name, version, hash, manifest, origin, createdAt, deletion } = row;
  return {
    game,
    name,
    version,
    hash,
    manifest: JSON.parse(manifest) as Manifest,
    ...(origin !== null && { origin: JSON.parse(origin) as Origin }),
    createdAt: new Date(createdAt).toISOString(),
    ...(deletion !== null && { deleted: true }),
  };
}

const waitsToBeErased = (name: string) =>
  new InputError(
    `the bot "${name}" is deleted. Its name is free once it is erased, which waits for unfinished evaluations`,
    'conflict',
  );

export class BotTable {
  constructor(private readonly db: Database) {}

  /** Content that is already the latest version makes no new one. */
  async addVersion(
    game: string,
    name: string,
    hash: string,
    manifest: Manifest,
    owner: string | null = null,
  ): Promise<BotVersion> {
    for (;;) {
      const latest = await this.find(game, { name, version: 'latest' });
      if (latest?.hash === hash) return latest;
      const version = (latest?.version ?? 0) + 1;
      const row = {
        game,
        name,
        version,
        hash,
        manifest: JSON.stringify(manifest),
        origin: null,
        owner,
        createdAt: Date.now(),
        deletion: null,
      };
      const { numInsertedOrUpdatedRows } = await this.db.sql
        .insertInto('botVersions')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirstOrThrow();
      // Otherwise another upload took this number.
      if (numInsertedOrUpdatedRows) return toVersion(row);
    }
  }

  /** Adds to what is known of where a version came from, whether it is new or has come again. */
  async addOrigin(known: BotVersion, given: Origin | undefined): Promise<BotVersion> {
    if (!given) return known;
    const { game, name, version } = known;
    const origin = mergeOrigins(known.origin, given);
    if (!origin || isDeepStrictEqual(origin, known.origin)) return known;
    await this.db.sql
      .updateTable('botVersions')
      .set({ origin: JSON.stringify(origin) })
      .where((eb) => eb.and({ game, name, version }))
      .execute();
    return { ...known, origin };
  }

  /** Refuses a bot that waits to be erased, so that nothing new is done with it or its name. */
  async find(game: string, { name, version }: BotReference): Promise<BotVersion | undefined> {
    const versions = this.db.sql
      .selectFrom('botVersions')
      .selectAll()
      .where('game', '=', game)
      .where('name', '=', name);
    const query =
      typeof version === 'number'
        ? versions.where('version', '=', version)
        : versions
            .orderBy('version', 'desc')
            .limit(1)
            .offset(version === 'previous' ? 1 : 0);
    const row = await query.executeTakeFirst();
    if (row && row.deletion !== null) throw waitsToBeErased(name);
    return row && toVersion(row);
  }

  async countVersions({ game, name }: BotKey): Promise<number> {
    const { count } = await this.db.sql
      .selectFrom('botVersions')
      .select((eb) => eb.fn.countAll<number>().as('count'))
      .where('game', '=', game)
      .where('name', '=', name)
      .executeTakeFirstOrThrow();
    return count;
  }

  /** Until the transaction ends, so that two uploads cannot both take names that have this key. */
  async lockName(game: string, key: string): Promise<void> {
    if (this.db.engine !== 'postgres') return;
    await sql`select pg_advisory_xact_lock(hashtext(${game}), hashtext(${key}))`.execute(
      this.db.sql,
    );
  }

  /** Each with its member, or null if only admins have uploaded to it. */
  listNames(game: string, { onlyMembers }: { onlyMembers: boolean }) {
    return this.db.sql
      .selectFrom('botVersions')
      .select((eb) => ['name', eb.fn.max<string | null>('owner').as('owner')])
      .where('game', '=', game)
      .$if(onlyMembers, (query) => query.where('owner', 'is not', null))
      .groupBy('name')
      .orderBy('name')
      .execute();
  }

  /** Refuses bots that were deleted after they were looked up, and keeps the rest until the transaction ends. */
  async hold(game: string, bots: readonly Pick<Entrant, 'bot' | 'hash'>[]): Promise<void> {
    const wanted = bots
      .map(({ bot, hash }) => ({ ...versionOf(bot), hash }))
      .filter(({ version }) => version > 0);
    if (wanted.length === 0) return;
    const query = this.db.sql
      .selectFrom('botVersions')
      .select(['name', 'hash'])
      .where('deletion', 'is', null)
      .where('game', '=', game)
      .where(
        'name',
        'in',
        wanted.map(({ name }) => name),
      )
      .where(
        'hash',
        'in',
        wanted.map(({ hash }) => hash),
      );
    const rows = await (this.db.engine === 'postgres' ? query.forShare() : query).execute();
    const held = new Set(rows.map(({ name, hash }) => hash + name));
    const gone = wanted.find(({ name, hash }) => !held.has(hash + name));
    if (gone) throw new InputError(`the bot "${gone.name}" has just been deleted`, 'not-found');
  }

  /** Of each bot, by game and name. */
  async latest({ game, search, cursor, limit }: LatestQuery): Promise<Page<BotVersion>> {
    let query = this.db.sql
      .selectFrom('botVersions')
      .selectAll()
      .where('deletion', 'is', null)
      .where('version', '=', (eb) =>
        eb
          .selectFrom('botVersions as own')
          .select((own) => own.fn.max('own.version').as('version'))
          .whereRef('own.game', '=', 'botVersions.game')
          .whereRef('own.name', '=', 'botVersions.name'),
      );
    if (game !== undefined) query = query.where('game', '=', game);
    if (search) {
      // Both databases change the case of a name's ASCII letters alone.
      const part = search.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
      const pattern = `%${part.replace(/[%_!]/g, '!$&')}%`;
      query = query.where(sql<boolean>`lower(name) like ${pattern} escape '!'`);
    }
    if (cursor !== undefined) {
      const [, afterGame, afterName] = /^([^/]+)\/(.+)$/s.exec(cursor) ?? [];
      if (afterGame === undefined || afterName === undefined)
        throw new InputError('that is not a cursor of bots');
      query = query.where((eb) =>
        eb(eb.refTuple('game', 'name'), '>', eb.tuple(afterGame, afterName)),
      );
    }
    const sorted = query.orderBy('game').orderBy('name');
    return loadPage(sorted, 'manifest', limit, toVersion, (last) => `${last.game}/${last.name}`);
  }

  /** Newest first. */
  async versions(
    { game, name }: BotKey,
    { cursor = '999999999', limit }: PageQuery,
  ): Promise<Page<BotVersion>> {
    if (!/^\d{1,9}$/.test(cursor)) throw new InputError('that is not a cursor of versions');
    const sorted = this.db.sql
      .selectFrom('botVersions')
      .selectAll()
      .where('game', '=', game)
      .where('name', '=', name)
      .where('version', '<', Number(cursor))
      .orderBy('version', 'desc');
    return loadPage(sorted, 'manifest', limit, toVersion, (last) => String(last.version));
  }

  async list({ game, name, cursor, limit }: BotQuery): Promise<Page<BotVersion>> {
    let query = this.db.sql.selectFrom('botVersions').selectAll().where('deletion', 'is', null);
    if (game !== undefined) query = query.where('game', '=', game);
    if (name !== undefined) query = query.where('name', '=', name);
    if (cursor !== undefined) {
      const [, afterGame, afterName, afterVersion] =
        /^([^/]+)\/(.+)@(\d{1,9})$/s.exec(cursor) ?? [];
      if (afterGame === undefined || afterName === undefined)
        throw new InputError('that is not a cursor of bots');
      query = query.where((eb) =>
        eb(
          eb.refTuple('game', 'name', 'version'),
          '>',
          eb.tuple(afterGame, afterName, Number(afterVersion)),
        ),
      );
    }
    const sorted = query.orderBy('game').orderBy('name').orderBy('version');
    return loadPage(
      sorted,
      'manifest',
      limit,
      toVersion,
      (last) => `${last.game}/${last.name}@${last.version}`,
    );
  }
}
