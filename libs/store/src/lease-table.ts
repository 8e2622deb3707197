import { randomBytes } from 'node:crypto';
import { insertRows, onConflictUpdate } from './insert-rows.ts';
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
  id: randomBytes(8).toString('hex'),
  evaluation,
  attempt: 0,
  failures: 0,
  issued: 0,
  issuedAt: 0,
  deadline: 0,
  lane: '',
  history: null,
});

/** A check's range is kept in the columns of a batch's. */
export const checkRangeOf = ({
  firstSample,
  samples,
}: Omit<BatchRange, 'pairing'>): CheckRange => ({
  firstEntrant: firstSample,
  endEntrant: samples > 0 ? firstSample + samples : undefined,
});

/** Not yet stored or issued, and free to go out at once. */
export function newBatchLease(range: BatchRange & { evaluation: number }): BatchLease {
  const { evaluation, pairing, firstSample, samples } = range;
  return { ...unissued(evaluation), kind: 'batch', pairing, firstSample, samples };
}

const CHANGING = [
  'samples',
  'attempt',
  'failures',
  'issued',
  'issuedAt',
  'deadline',
  'lane',
  'history',
];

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

  addBatch(range: BatchRange & { evaluation: number }): Promise<void> {
    return this.save([newBatchLease(range)]);
  }

  addCheck(evaluation: number, range: CheckRange): Promise<void> {
    return this.save([{ ...unissued(evaluation), kind: 'check', ...range }]);
  }

  all(evaluation: number): Promise<Lease[]> {
    return this.ofAll([evaluation]);
  }

  async ofAll(evaluations: readonly number[]): Promise<Lease[]> {
    const query = this.db.sql
      .selectFrom('leases')
      .selectAll()
      .where('evaluation', 'in', evaluations);
    return (await query.orderBy('firstSample').orderBy('pairing').execute()).map(parseRow);
  }

  async batches(evaluation: number): Promise<BatchLease[]> {
    return (await this.all(evaluation)).filter((lease) => lease.kind === 'batch');
  }

  /** The lowest that is under a lease, of any pairing. */
  async firstSample(evaluation: number): Promise<number | undefined> {
    const { first } = await this.db.sql
      .selectFrom('leases')
      .select((eb) => eb.fn.min<number | null>('firstSample').as('first'))
      .where('evaluation', '=', evaluation)
      .where('pairing', 'is not', null)
      .executeTakeFirstOrThrow();
    return first ?? undefined;
  }

  /** By id, those of them that are still owed. */
  async find(evaluation: number, ids: readonly string[]): Promise<Map<string, Lease>> {
    const rows = await this.db.sql
      .selectFrom('leases')
      .selectAll()
      .where('evaluation', '=', evaluation)
      .where('id', 'in', ids)
      .execute();
    return new Map(rows.map((row) => [row.id, parseRow(row)]));
  }

  /** New ones, and those that were read in this transaction. */
  async save(leases: readonly Lease[]): Promise<void> {
    const ending = onConflictUpdate(['evaluation', 'id'], CHANGING);
    await insertRows(this.db, 'leases', leases.map(makeRow), ending);
  }

  /** Takes every lease back, with a clean record, to be issued when the evaluation next runs. */
  async recall(evaluation: number): Promise<void> {
    await this.db.sql
      .updateTable('leases')
      .set({ issued: 0, deadline: 0, failures: 0, history: null })
      .where('evaluation', '=', evaluation)
      .execute();
  }

  /** All of one evaluation. */
  async delete(...leases: readonly Lease[]): Promise<void> {
    if (!leases[0]) return;
    const ids = leases.map(({ id }) => id);
    await this.db.sql
      .deleteFrom('leases')
      .where('evaluation', '=', leases[0].evaluation)
      .where('id', 'in', ids)
      .execute();
  }

  async deleteAll(evaluation: number): Promise<void> {
    await this.db.sql.deleteFrom('leases').where('evaluation', '=', evaluation).execute();
  }
}
