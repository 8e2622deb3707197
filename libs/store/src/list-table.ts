import type { Conditions, Tag } from '@ludus/contracts';
import { insertRows } from './insert-rows.ts';
import type { Database, Tables } from './tables.ts';

export type StoredLine = Omit<Tables['listLines'], 'evaluation' | 'tag'> & { tag: Tag | null };
export type StoredOptions = Omit<Tables['listOptions'], 'evaluation'>;

/** The lines of users' own lists of matches. Each is one sample of the pairing that has its seating. */
export class ListTable {
  constructor(private readonly db: Database) {}

  async add(
    evaluation: number,
    lines: readonly StoredLine[],
    optionSets: readonly StoredOptions[],
  ): Promise<void> {
    const rows = lines.map((line) => ({ evaluation, ...line, tag: JSON.stringify(line.tag) }));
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
      .select(['seed', 'optionSet'])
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

  /** A pairing's lines, and the sum of the squares of how many have each seed and options. */
  async countAlike(evaluation: number, pairing: number) {
    const lines = this.linesOf(evaluation, pairing);
    const seeds = await lines
      .select(({ fn }) => [fn.countAll().as('lines'), fn.count('seed').distinct().as('seeds')])
      .executeTakeFirstOrThrow();
    const count = Number(seeds.lines);
    if (Number(seeds.seeds) === count) return { lines: count, squares: count };
    const alike = this.db.sql
      .selectFrom('listLines as line')
      .innerJoin('listOptions as set', (join) =>
        join
          .onRef('set.evaluation', '=', 'line.evaluation')
          .onRef('set.optionSet', '=', 'line.optionSet'),
      )
      .where('line.evaluation', '=', evaluation)
      .where('line.pairing', '=', pairing)
      .groupBy(['line.seed', 'set.options'])
      .select(({ fn }) => fn.countAll<number>().as('size'));
    const { squares } = await this.db.sql
      .selectFrom(alike.as('alike'))
      .select((eb) => eb.fn.sum(eb('size', '*', eb.ref('size'))).as('squares'))
      .executeTakeFirstOrThrow();
    return { lines: count, squares: Number(squares) };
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
