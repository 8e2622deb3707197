import type { BotKey } from './entry-table.ts';
import type { Database, Tables } from './tables.ts';

type VersionKey = BotKey & { readonly version: number };

/** What workers last said on building each version, and the checks that they have yet to answer. */
export class BuildTable {
  constructor(private readonly db: Database) {}

  async save({ game, name, version }: VersionKey, broken: boolean, text: string): Promise<void> {
    const output = text.replaceAll('\0', '');
    const build = { broken: Number(broken), checkedAt: Date.now(), output };
    await this.db.sql
      .insertInto('botBuilds')
      .values({ game, name, version, ...build })
      .onConflict((conflict) => conflict.columns(['game', 'name', 'version']).doUpdateSet(build))
      .execute();
  }

  find({ game, name, version }: VersionKey): Promise<Tables['botBuilds'] | undefined> {
    return this.db.sql
      .selectFrom('botBuilds')
      .selectAll()
      .where('game', '=', game)
      .where('name', '=', name)
      .where('version', '=', version)
      .executeTakeFirst();
  }

  /** Without the output, for the bots of any game that have one of these names. */
  async outcomesOf(games: readonly string[], names: readonly string[]) {
    if (names.length === 0) return [];
    return this.db.sql
      .selectFrom('botBuilds')
      .select(['game', 'name', 'version', 'broken'])
      .where('game', 'in', games)
      .where('name', 'in', names)
      .execute();
  }

  /** Likewise, the evaluations that only build them, oldest first. One that was answered is gone. */
  async checksOf(games: readonly string[], names: readonly string[]) {
    if (names.length === 0) return [];
    return this.db.sql
      .selectFrom('entries')
      .innerJoin('evaluations', 'evaluations.number', 'entries.evaluation')
      .select(['entries.game', 'name', 'version', 'id', 'status', 'error', 'createdAt'])
      .where('entries.game', 'in', games)
      .where('name', 'in', names)
      .where('kind', '=', 'build')
      .orderBy('number')
      .execute();
  }
}
