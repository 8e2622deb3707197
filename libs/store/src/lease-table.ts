import { randomBytes } from 'node:crypto';
import type { Database, Tables } from './tables.ts';

type Row = Tables['leases'];
type Attempts = Omit<Row, 'pairing' | 'firstSample' | 'samples'>;

/** Samples of one pairing. */
export interface BatchRange {
  readonly pairing: number;
  readonly firstSample: number;
  readonly samples: number;
}

/** Entrants, as `slice` takes them. */
export interface CheckRange {
  readonly firstEntrant: number;
  readonly endEntrant?: number | undefined;
}

export type BatchLease = Attempts & BatchRange & { readonly kind: 'batch' };
export type CheckLease = Attempts & CheckRange & { readonly kind: 'check' };
/** Work that is owed. It is deleted in the transaction that stores what came of it. */
export type Lease = BatchLease | CheckLease;

const unissued = (evaluation: number): Attempts => ({
  ...{ id: randomBytes(8).toString('hex'), evaluation, attempt: 0, failures: 0 },
  ...{ issued: 0, issuedAt: 0, deadline: 0, lane: '', history: null },
});

/** A check's range is kept in the columns of a batch's. */
export const checkRangeOf = ({
  firstSample,
  samples,
}: Omit<BatchRange, 'pairing'>): CheckRange => ({
  firstEntrant: firstSample,
  endEntrant: samples > 0 ? firstSample + samples : undefined,
});

function parseRow({ pairing, firstSample, samples, ...attempts }: Row): Lease {
  if (pairing !== null) return { ...attempts, kind: 'batch', pairing, firstSample, samples };
  return { ...attempts, kind: 'check', ...checkRangeOf({ firstSample, samples }) };
}

function makeRow(lease: Lease): Row {
  const { id, evaluation, attempt, failures, issued, issuedAt, deadline, lane, history } = lease;
  const attempts = { id, evaluation, attempt, failures, issued, issuedAt, deadline, lane, history };
  if (lease.kind === 'batch')
    return {
      ...attempts,
      pairing: lease.pairing,
      firstSample: lease.firstSample,
      samples: lease.samples,
    };
  const { firstEntrant, endEntrant = firstEntrant } = lease;
  return {
    ...attempts,
    pairing: null,
    firstSample: firstEntrant,
    samples: endEntrant - firstEntrant,
  };
}

export class LeaseTable {
  constructor(private readonly db: Database) {}

  /** Not yet issued, and free to go out at once. */
  addBatch({
    evaluation,
    pairing,
    firstSample,
    samples,
  }: BatchRange & { evaluation: number }): Promise<BatchLease> {
    return this.insert({ ...unissued(evaluation), kind: 'batch', pairing, firstSample, samples });
  }

  addCheck(evaluation: number, range: CheckRange): Promise<CheckLease> {
    return this.insert({ ...unissued(evaluation), kind: 'check', ...range });
  }

  async all(evaluation: number): Promise<Lease[]> {
    return (await this.rows(evaluation).orderBy('firstSample').orderBy('pairing').execute()).map(
      parseRow,
    );
  }

  async batches(evaluation: number): Promise<BatchLease[]> {
    return (await this.all(evaluation)).filter((lease) => lease.kind === 'batch');
  }

  async find(evaluation: number, id: string): Promise<Lease | undefined> {
    const row = await this.rows(evaluation).where('id', '=', id).executeTakeFirst();
    return row && parseRow(row);
  }

  async save(lease: Lease): Promise<void> {
    const { evaluation, id, ...changes } = makeRow(lease);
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

  private async insert<Some extends Lease>(lease: Some): Promise<Some> {
    await this.db.sql.insertInto('leases').values(makeRow(lease)).execute();
    return lease;
  }

  private rows(evaluation: number) {
    return this.db.sql.selectFrom('leases').selectAll().where('evaluation', '=', evaluation);
  }
}
