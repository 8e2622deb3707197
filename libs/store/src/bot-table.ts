import {
  InputError,
  type BotQuery,
  type BotReference,
  type BotVersion,
  type Manifest,
  type Page,
} from '@ludus/contracts';
import { toPage } from './page.ts';
import type { Database, Tables } from './tables.ts';

/** Without its owner, whose name is not public. */
function toVersion(row: Tables['botVersions']): BotVersion {
  const { game, name, version, hash, manifest, createdAt } = row;
  return {
    game,
    name,
    version,
    hash,
    manifest: JSON.parse(manifest) as Manifest,
    createdAt: new Date(createdAt).toISOString(),
  };
}

export class BotTable {
  constructor(private readonly db: Database) {}

  async addPackage(hash: string, bytes: Uint8Array): Promise<void> {
    await this.db.sql
      .insertInto('packages')
      .values({ hash, bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  async readPackage(hash: string): Promise<Uint8Array | undefined> {
    const row = await this.db.sql
      .selectFrom('packages')
      .select('bytes')
      .where('hash', '=', hash)
      .executeTakeFirst();
    return row && new Uint8Array(row.bytes);
  }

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
        owner,
        createdAt: Date.now(),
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
    return row && toVersion(row);
  }

  async list({ game, name, cursor, limit }: BotQuery): Promise<Page<BotVersion>> {
    let query = this.db.sql.selectFrom('botVersions').selectAll();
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
    const rows = await query
      .orderBy('game')
      .orderBy('name')
      .orderBy('version')
      .limit(limit + 1)
      .execute();
    return toPage(
      rows.map(toVersion),
      limit,
      (last) => `${last.game}/${last.name}@${last.version}`,
    );
  }
}
