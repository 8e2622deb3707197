import type { Database, Tables } from './tables.ts';

export type StoredRepeat = Omit<Tables['repeats'], 'file'>;

const COLUMNS = [
  'id',
  'evaluation',
  'matchId',
  'fromTurn',
  'caller',
  'lane',
  'requestedAt',
  'status',
  'outcome',
  'slots',
  'attempt',
  'issued',
  'issuedAt',
  'deadline',
  'history',
] as const;

/** Matches that are played again for their logs or replay. None is a result, and none is kept for long. */
export class RepeatTable {
  constructor(private readonly db: Database) {}

  async add(repeat: StoredRepeat): Promise<void> {
    await this.db.sql
      .insertInto('repeats')
      .values({ ...repeat, file: null })
      .execute();
  }

  latest(matchId: string, fromTurn: number): Promise<StoredRepeat | undefined> {
    return this.rows
      .where('matchId', '=', matchId)
      .where('fromTurn', '=', fromTurn)
      .orderBy('requestedAt', 'desc')
      .executeTakeFirst();
  }

  find(id: string): Promise<StoredRepeat | undefined> {
    return this.rows.where('id', '=', id).executeTakeFirst();
  }

  /** Oldest first. */
  waiting(): Promise<StoredRepeat[]> {
    return this.rows.where('status', '=', 'waiting').orderBy('requestedAt').execute();
  }

  /** Says whether its job was still as `seen`, since another scheduler may have moved it on. */
  async change(seen: StoredRepeat, changes: Partial<Tables['repeats']>): Promise<boolean> {
    const { numUpdatedRows } = await this.db.sql
      .updateTable('repeats')
      .set(changes)
      .where('id', '=', seen.id)
      .where('status', '=', 'waiting')
      .where('attempt', '=', seen.attempt)
      .where('issued', '=', seen.issued)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  askedBy(caller: string): Promise<StoredRepeat[]> {
    return this.rows.where('caller', '=', caller).execute();
  }

  of(evaluation: number): Promise<StoredRepeat[]> {
    return this.rows.where('evaluation', '=', evaluation).execute();
  }

  async readFile(id: string): Promise<Uint8Array | undefined> {
    const row = await this.db.sql
      .selectFrom('repeats')
      .select('file')
      .where('id', '=', id)
      .executeTakeFirst();
    return row?.file ? new Uint8Array(row.file) : undefined;
  }

  /** Does nothing to one that is settled already. */
  async settle(id: string, ending: Pick<Tables['repeats'], 'status' | 'outcome' | 'file'>) {
    await this.db.sql
      .updateTable('repeats')
      .set(ending)
      .where('id', '=', id)
      .where('status', '=', 'waiting')
      .execute();
  }

  async keepNewestFiles(files: number): Promise<void> {
    const newest = this.db.sql
      .selectFrom('repeats')
      .select('id')
      .where('status', '=', 'played')
      .orderBy('requestedAt', 'desc')
      .limit(files);
    await this.dropping.where('status', '=', 'played').where('id', 'not in', newest).execute();
  }

  async dropFile(id: string): Promise<void> {
    await this.dropping.where('id', '=', id).execute();
  }

  async dropFilesOf(evaluation: number): Promise<void> {
    await this.dropping.where('evaluation', '=', evaluation).execute();
  }

  async deleteBefore(time: number): Promise<void> {
    const old = this.db.sql.deleteFrom('repeats').where('requestedAt', '<', time);
    await old.where('status', '!=', 'waiting').execute();
  }

  /** The rows stay, and still count against their callers. */
  private get dropping() {
    return this.db.sql.updateTable('repeats').set({ status: 'dropped', outcome: '', file: null });
  }

  private get rows() {
    return this.db.sql.selectFrom('repeats').select(COLUMNS);
  }
}
