import { randomBytes } from 'node:crypto';
import type { Database, Tables } from './tables.ts';

export type Lease = Tables['leases'];
export type LeaseRange = Pick<Lease, 'evaluation' | 'pairing' | 'firstSample' | 'samples'>;

export class LeaseTable {
  constructor(private readonly db: Database) {}

  /** Not yet issued, and free to go out at once. */
  async add({ evaluation, pairing, firstSample, samples }: LeaseRange): Promise<Lease> {
    const id = randomBytes(8).toString('hex');
    const lease = {
      id,
      evaluation,
      pairing,
      firstSample,
      samples,
      attempt: 0,
      failures: 0,
      issued: 0,
      issuedAt: 0,
      deadline: 0,
      lane: '',
      history: null,
    };
    await this.db.sql.insertInto('leases').values(lease).execute();
    return lease;
  }

  all(evaluation: number): Promise<Lease[]> {
    return this.rows(evaluation).orderBy('firstSample').orderBy('pairing').execute();
  }

  find(evaluation: number, id: string): Promise<Lease | undefined> {
    return this.rows(evaluation).where('id', '=', id).executeTakeFirst();
  }

  async save(lease: Lease): Promise<void> {
    const { evaluation, id, ...changes } = lease;
    await this.db.sql
      .updateTable('leases')
      .set(changes)
      .where('evaluation', '=', evaluation)
      .where('id', '=', id)
      .execute();
  }

  /** Takes every lease back, with a clean record, to be issued when the evaluation next runs. */
  async recall(evaluation: number): Promise<void> {
    await this.db.sql
      .updateTable('leases')
      .set({ issued: 0, deadline: 0, failures: 0, history: null })
      .where('evaluation', '=', evaluation)
      .execute();
  }

  async delete({ evaluation, id }: Lease): Promise<void> {
    await this.db.sql
      .deleteFrom('leases')
      .where('evaluation', '=', evaluation)
      .where('id', '=', id)
      .execute();
  }

  private rows(evaluation: number) {
    return this.db.sql.selectFrom('leases').selectAll().where('evaluation', '=', evaluation);
  }
}
