import type { Page, PageQuery } from '@ludus/contracts';
import type { Updateable } from 'kysely';
import { toPage } from './page.ts';
import type { Database, Tables } from './tables.ts';

export type HistoryPoint = Tables['ladderHistory'];

export type ContestChanges = Omit<Updateable<Tables['ladders']>, 'name' | 'evaluation'>;

/** What a ladder has beyond its evaluation: a name, a contest's terms, a history, and why bots were set aside. */
export class LadderTable {
  constructor(private readonly db: Database) {}

  /** Says whether the name was free. */
  async add(name: string, evaluation: number): Promise<boolean> {
    const row = await this.db.sql
      .insertInto('ladders')
      .values({ name, evaluation })
      .onConflict((conflict) => conflict.column('name').doNothing())
      .returning('name')
      .executeTakeFirst();
    return row !== undefined;
  }

  /** The id of its evaluation. Names are stored in lower case, and found in any. */
  async find(name: string): Promise<string | undefined> {
    return (await this.named.where('name', '=', name.trim().toLowerCase()).executeTakeFirst())?.id;
  }

  /** By name. */
  async list({ cursor = '', limit }: PageQuery): Promise<Page<{ name: string; id: string }>> {
    const rows = await this.named
      .where('name', '>', cursor)
      .orderBy('name')
      .limit(limit + 1)
      .execute();
    return toPage(rows, limit, (last) => last.name);
  }

  async setContest(evaluation: number, changes: ContestChanges): Promise<void> {
    if (Object.values<unknown>(changes).every((value) => value === undefined)) return;
    const ladders = this.db.sql.updateTable('ladders');
    await ladders.set(changes).where('evaluation', '=', evaluation).execute();
  }

  /** Nothing if the ladder has been deleted. */
  contestOf(evaluation: number) {
    return this.contests.where('ladders.evaluation', '=', evaluation).executeTakeFirst();
  }

  /** Those of a game that have a deadline or allow no practice, unless their final has been played. */
  undecidedIn(game: string) {
    return this.contests
      .innerJoin('evaluations', 'evaluations.number', 'ladders.evaluation')
      .select('evaluations.id')
      .where('evaluations.game', '=', game)
      .where((eb) => eb('deadline', 'is not', null).or('practice', '=', 0))
      .where((eb) => eb('finals.status', 'is', null).or('finals.status', '!=', 'finished'))
      .orderBy('ladders.name')
      .execute();
  }

  async rulesOf(name: string): Promise<string | undefined> {
    const query = this.db.sql.selectFrom('ladders').select('rules').where('name', '=', name);
    return (await query.executeTakeFirst())?.rules ?? undefined;
  }

  async setProblem(evaluation: number, entrant: number, text: string): Promise<void> {
    const problem = text.replaceAll('\0', '');
    await this.db.sql
      .insertInto('ladderProblems')
      .values({ evaluation, entrant, problem })
      .onConflict((conflict) =>
        conflict.columns(['evaluation', 'entrant']).doUpdateSet({ problem }),
      )
      .execute();
  }

  /** The last of each entrant that ever had one. */
  async problems(evaluation: number): Promise<Map<number, string>> {
    const rows = await this.db.sql
      .selectFrom('ladderProblems')
      .selectAll()
      .where('evaluation', '=', evaluation)
      .execute();
    return new Map(rows.map(({ entrant, problem }) => [entrant, problem]));
  }

  async savePoint(point: HistoryPoint): Promise<void> {
    await this.db.sql
      .insertInto('ladderHistory')
      .values(point)
      .onConflict((conflict) =>
        conflict.columns(['evaluation', 'matches']).doUpdateSet({ ratings: point.ratings }),
      )
      .execute();
  }

  async deletePoint(evaluation: number, matches: number): Promise<void> {
    await this.db.sql
      .deleteFrom('ladderHistory')
      .where('evaluation', '=', evaluation)
      .where('matches', '=', matches)
      .execute();
  }

  history(evaluation: number): Promise<HistoryPoint[]> {
    return this.points(evaluation).selectAll().execute();
  }

  /** How many matches had been played at each point of the history. */
  async milestones(evaluation: number): Promise<number[]> {
    return (await this.points(evaluation).select('matches').execute()).map((row) => row.matches);
  }

  private points(evaluation: number) {
    return this.db.sql
      .selectFrom('ladderHistory')
      .where('evaluation', '=', evaluation)
      .orderBy('matches');
  }

  /** A final that was deleted, or could not be played at all, counts as none. */
  private get contests() {
    return this.db.sql
      .selectFrom('ladders')
      .leftJoin('evaluations as finals', (join) =>
        join.onRef('finals.id', '=', 'ladders.final').on('finals.status', '!=', 'rejected'),
      )
      .select(['ladders.name', 'deadline', 'entries', 'practice', 'finals.id as final'])
      .select((eb) => eb('rules', 'is not', null).as('hasRules'));
  }

  private get named() {
    return this.db.sql
      .selectFrom('ladders')
      .innerJoin('evaluations', 'evaluations.number', 'ladders.evaluation')
      .select(['name', 'id']);
  }
}
