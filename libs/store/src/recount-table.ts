import type { Database } from './tables.ts';

/** Evaluations whose stored figures were summed by an earlier rule. */
export class RecountTable {
  constructor(private readonly db: Database) {}

  /** Their ids. */
  async due(): Promise<string[]> {
    const rows = await this.db.sql
      .selectFrom('recounts')
      .innerJoin('evaluations', 'number', 'evaluation')
      .select('id')
      .orderBy('number')
      .execute();
    return rows.map(({ id }) => id);
  }

  async settle(evaluation: number): Promise<void> {
    await this.db.sql.deleteFrom('recounts').where('evaluation', '=', evaluation).execute();
  }
}
