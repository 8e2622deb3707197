import type { Database } from './tables.ts';

/** Random, made once for each store, and never part of an answer, a job or a log. */
export class KeyTable {
  constructor(private readonly db: Database) {}

  async ofSeeds(): Promise<string> {
    const { value } = await this.db.sql
      .selectFrom('keys')
      .select('value')
      .where('name', '=', 'seeds')
      .executeTakeFirstOrThrow();
    return value;
  }
}
