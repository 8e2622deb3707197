import type { Conditions, Tag } from '@ludus/contracts';
import { sql } from 'kysely';
import { insertRows } from './insert-rows.ts';
import type { Database, Tables } from './tables.ts';

export type StoredLine = Omit<Tables['listLines'], 'evaluation' | 'tag' | 'alike'> & {
  tag: Tag | null;
};
export type StoredOptions = Omit<Tables['listOptions'], 'evaluation'>;

/** The lines of users' own lists of matches. Each is one sample of the pairing that has its seating. */
export class ListTable {
  constructor(private readonly db: Database) {}

  async add(
    evaluation: number,
    lines: readonly StoredLine[],
    optionSets: readonly StoredOptions[],
  ): Promise<void> {
    const rows = lines.map((line) => ({
      evaluation,
      ...line,
      tag: JSON.stringify(line.tag),
      alike: 1,
    }));
    await insertRows(this.db, 'listLines', rows);
    await insertRows(
      this.db,
      'listOptions',
      optionSets.map((set) => ({ evaluation, ...set })),
    );
  }

  /** What a batch needs to know of its samples, in order. */
  range(evaluation: number, pairing: number, firstSample: number, samples: number) {
    return this.linesOf(evaluation, pairing)
      .select(['line', 'seed', 'optionSet', 'alike'])
      .where('sample', '>=', firstSample)
      .where('sample', '<', firstSample + samples)
      .orderBy('sample')
      .execute();
  }

  async find(
    evaluation: number,
    pairing: number,
    samples: readonly number[],
  ): Promise<StoredLine[]> {
    const rows = await this.linesOf(evaluation, pairing)
      .select(['pairing', 'sample', 'line', 'seed', 'optionSet', 'tag'])
      .where('sample', 'in', samples)
      .execute();
    return rows.map((row) => ({ ...row, tag: JSON.parse(row.tag) as Tag | null }));
  }

  /** Once a list has all its lines. Says whether any are alike. */
  async countAlike(evaluation: number): Promise<boolean> {
    const shared = await this.db.sql
      .selectFrom('listLines')
      .where('evaluation', '=', evaluation)
      .groupBy(['pairing', 'seed'])
      .having(({ fn }) => fn.countAll(), '>', 1)
      .select('seed')
      .limit(1)
      .executeTakeFirst();
    if (!shared) return false;
    const { numAffectedRows } = await sql`
      update list_lines set alike = counted.alike
      from (
        select pairing, sample, count(*) over (partition by pairing, seed, options) as alike
        from list_lines join list_options using (evaluation, option_set)
        where evaluation = ${evaluation}
      ) as counted
      where evaluation = ${evaluation} and counted.alike > 1
        and list_lines.pairing = counted.pairing and list_lines.sample = counted.sample
    `.execute(this.db.sql);
    return Boolean(numAffectedRows);
  }

  async options(evaluation: number, optionSet: number): Promise<Conditions['options']> {
    const { options } = await this.db.sql
      .selectFrom('listOptions')
      .select('options')
      .where('evaluation', '=', evaluation)
      .where('optionSet', '=', optionSet)
      .executeTakeFirstOrThrow();
    return JSON.parse(options) as Conditions['options'];
  }

  private linesOf(evaluation: number, pairing: number) {
    return this.db.sql
      .selectFrom('listLines')
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', pairing);
  }
}
