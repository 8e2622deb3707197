import type { Database } from './tables.ts';

/** The latest version of each user's game. Every version is among the packages, by hash. */
export class GameTable {
  constructor(private readonly db: Database) {}

  async setLatest(name: string, hash: string): Promise<void> {
    await this.db.sql
      .insertInto('games')
      .values({ name, hash })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ hash }))
      .execute();
  }

  async latest(): Promise<{ name: string; hash: string }[]> {
    return this.db.sql.selectFrom('games').selectAll().orderBy('name').execute();
  }
}
