import type { ParameterValues } from '@ludus/contracts';
import { sql, type RawBuilder } from 'kysely';
import { insertRows, onConflictUpdate } from './insert-rows.ts';
import type { Database, Tables } from './tables.ts';

type Row = Tables['pairings'];

/** Where a pairing departs from its evaluation's spec. */
export interface PairingSetup {
  /** Or a secret, which only jobs may carry. */
  readonly seed?: number | string;
  /** By member. */
  readonly parameters?: readonly ParameterValues[];
}

/** The tally is JSON whose meaning is the evaluation library's. */
export type StoredPairing = Omit<Row, 'members' | 'setup'> & {
  members: number[];
  setup: PairingSetup;
};

export interface NewPairing extends Pick<Row, 'pairing' | 'samples' | 'identity' | 'shift'> {
  readonly members: readonly number[];
  readonly setup?: PairingSetup | undefined;
  /** Its pace, if that is known beforehand. */
  readonly sampleMs?: number | null | undefined;
}

/** What changes as a pairing is played. */
type Progress = 'samples' | 'nextSample' | 'samplesPlayed' | 'sampleMs' | 'tally';

/** Leaves out pairings that are known to be slow. */
export interface QuickPairings {
  readonly except: readonly number[];
  readonly mostSampleMs: number;
}

/** Well within what a statement may have of parameters. */
const KEYS_PER_QUERY = 5000;

/** No search for reusable matches finds an identity that starts so. */
const WITHHELD = '!';

/** As it was when the pairing was planned. */
export const identityAsPlayed = (identity: string) =>
  identity.startsWith(WITHHELD) ? identity.slice(WITHHELD.length) : identity;

export const withheld = (identity: string) => WITHHELD + identityAsPlayed(identity);

export const parseSetup = (text: string | null) => JSON.parse(text ?? '{}') as PairingSetup;

const parseRow = (row: Row): StoredPairing => ({
  ...row,
  members: JSON.parse(row.members) as number[],
  setup: parseSetup(row.setup),
});

/** Their numbers, as a subquery. */
export const pairingsOfEntrant = (db: Database, evaluation: number, ...entrants: number[]) =>
  db.sql
    .selectFrom('pairingMembers')
    .select('pairing')
    .where('evaluation', '=', evaluation)
    .where('entrant', 'in', entrants);

export class PairingTable {
  constructor(private readonly db: Database) {}

  async insert(evaluation: number, pairings: readonly NewPairing[]): Promise<void> {
    const rows = pairings.map(
      ({ pairing, members, samples, setup, identity, shift, sampleMs }) => ({
        evaluation,
        pairing,
        members: JSON.stringify(members),
        samples,
        nextSample: 0,
        samplesPlayed: 0,
        sampleMs: sampleMs ? Math.ceil(sampleMs) : null,
        setup: setup ? JSON.stringify(setup) : null,
        identity,
        shift,
      }),
    );
    await insertRows(this.db, 'pairings', rows);
    const memberRows = pairings.flatMap(({ members, pairing }) =>
      members.map((entrant, member) => ({ evaluation, entrant, pairing, member })),
    );
    await insertRows(this.db, 'pairingMembers', memberRows);
  }

  async find(evaluation: number, pairing: number): Promise<StoredPairing | undefined> {
    const row = await this.rows(evaluation).where('pairing', '=', pairing).executeTakeFirst();
    return row && parseRow(row);
  }

  /** One that a lease or a result names, and that must therefore exist. */
  async get(key: Pick<Row, 'evaluation' | 'pairing'>): Promise<StoredPairing> {
    const pairing = await this.find(key.evaluation, key.pairing);
    if (!pairing) throw new Error(`evaluation ${key.evaluation} has no pairing ${key.pairing}`);
    return pairing;
  }

  /** By number. Leases or results name them, so they must exist. */
  async getAll(evaluation: number, numbers: Iterable<number>): Promise<Map<number, StoredPairing>> {
    const wanted = [...new Set(numbers)];
    const found = new Map<number, StoredPairing>();
    for (let first = 0; first < wanted.length; first += KEYS_PER_QUERY) {
      const some = wanted.slice(first, first + KEYS_PER_QUERY);
      for (const row of await this.rows(evaluation).where('pairing', 'in', some).execute())
        found.set(row.pairing, parseRow(row));
    }
    if (found.size < wanted.length) throw new Error(`evaluation ${evaluation} lacks a pairing`);
    return found;
  }

  /** Of those with unleased samples, the ones that are furthest behind, so that standings are fair whenever the evaluation stops. */
  async nextToPlay(
    evaluation: number,
    limit: number,
    quick?: QuickPairings,
  ): Promise<StoredPairing[]> {
    let rows = this.unleased(evaluation).selectAll();
    if (quick)
      rows = rows.where((eb) =>
        eb('sampleMs', 'is', null).or('sampleMs', '<=', quick.mostSampleMs),
      );
    if (quick?.except.length) rows = rows.where('pairing', 'not in', quick.except);
    return (await rows.limit(limit).execute()).map(parseRow);
  }

  /** The unleased samples of so many pairings as `nextToPlay` would give. */
  async countUnleased(evaluation: number, limit: number): Promise<number> {
    const next = this.unleased(evaluation).select(['samples', 'nextSample']).limit(limit);
    const { count } = await this.db.sql
      .selectFrom(next.as('next'))
      .select(sql<number>`coalesce(sum(samples - next_sample), 0)`.as('count'))
      .executeTakeFirstOrThrow();
    return count;
  }

  /** Those of these evaluations that have any unleased samples. */
  async withUnleased(evaluations: readonly number[]): Promise<Set<number>> {
    // A scalar subquery, since PostgreSQL may answer EXISTS by reading every pairing.
    const first = this.unleased(sql.ref<number>('evaluations.number')).select('pairing').limit(1);
    const rows = await this.db.sql
      .selectFrom('evaluations')
      .select('number')
      .where('number', 'in', evaluations)
      .where(first, 'is not', null)
      .execute();
    return new Set(rows.map(({ number }) => number));
  }

  /** In schedule order, the first with samples that are neither stored nor under a lease. */
  async firstUnleased(evaluation: number): Promise<StoredPairing | undefined> {
    const row = await this.rows(evaluation)
      .whereRef('nextSample', '<', 'samples')
      .orderBy('pairing')
      .limit(1)
      .executeTakeFirst();
    return row && parseRow(row);
  }

  async all(evaluation: number): Promise<StoredPairing[]> {
    return (await this.rows(evaluation).orderBy('pairing').execute()).map(parseRow);
  }

  async ofEntrants(evaluation: number, entrants: readonly number[]): Promise<StoredPairing[]> {
    if (entrants.length === 0) return [];
    const its = pairingsOfEntrant(this.db, evaluation, ...entrants);
    return (
      await this.rows(evaluation).where('pairing', 'in', its).orderBy('pairing').execute()
    ).map(parseRow);
  }

  /** Those of other evaluations that have results under this one's identity: the fullest, then the newest. */
  async twinsOf({ evaluation, identity }: StoredPairing, owner: string | null, limit: number) {
    if (identity === null) return [];
    return (
      this.db.sql
        .selectFrom('pairings')
        .select(['evaluation', 'pairing', 'shift'])
        .where('identity', '=', identityAsPlayed(identity))
        // A literal, or the partial index would not be used.
        .where(sql<boolean>`samples_played > 0`)
        .where('evaluation', '!=', evaluation)
        .where((outer) =>
          outer.exists(
            outer
              .selectFrom('evaluations')
              .select('number')
              .whereRef('number', '=', 'pairings.evaluation')
              .where((eb) => eb('owner', 'is', null).or('owner', '=', owner)),
          ),
        )
        .orderBy('samplesPlayed', 'desc')
        .orderBy('evaluation', 'desc')
        .limit(limit)
        .execute()
    );
  }

  /** The numbers of those among them for which `twinsOf` may find any. */
  async withTwins(pairings: readonly StoredPairing[]): Promise<Set<number>> {
    const known = pairings.flatMap(({ pairing, identity }) =>
      identity === null ? [] : { pairing, identity: identityAsPlayed(identity) },
    );
    if (!pairings[0] || known.length === 0) return new Set();
    const rows = await this.db.sql
      .selectFrom('pairings')
      .select('identity')
      .distinct()
      .where(
        'identity',
        'in',
        known.map(({ identity }) => identity),
      )
      .where(sql<boolean>`samples_played > 0`)
      .where('evaluation', '!=', pairings[0].evaluation)
      .execute();
    const played = new Set(rows.map(({ identity }) => identity));
    return new Set(known.flatMap(({ pairing, identity }) => (played.has(identity) ? pairing : [])));
  }

  async withResults(evaluation: number): Promise<StoredPairing[]> {
    return (
      await this.rows(evaluation).where('tally', 'is not', null).orderBy('pairing').execute()
    ).map(parseRow);
  }

  async update(
    { evaluation, pairing }: StoredPairing,
    changes: Partial<Pick<Row, Progress>>,
  ): Promise<void> {
    await this.db.sql
      .updateTable('pairings')
      .set(changes)
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', pairing)
      .execute();
  }

  /**
   * Writes these columns of pairings that are stored already. An upsert finds each row by its key, whereas
   * PostgreSQL may plan an update with a join as a scan of all the evaluation's pairings.
   */
  async save(pairings: Iterable<StoredPairing>, ...columns: Progress[]): Promise<void> {
    const rows = [...pairings].map((each) => {
      const { evaluation, pairing, samples, nextSample, samplesPlayed } = each;
      const changes = Object.fromEntries(columns.map((name) => [name, each[name]]));
      return {
        evaluation,
        pairing,
        members: JSON.stringify(each.members),
        samples,
        nextSample,
        samplesPlayed,
        ...changes,
      };
    });
    await insertRows(
      this.db,
      'pairings',
      rows,
      onConflictUpdate(['evaluation', 'pairing'], columns),
    );
  }

  /** None of its matches will be reused. It can still take those of others. */
  async withhold({ evaluation, pairing, identity }: StoredPairing): Promise<void> {
    if (identity === null || identity === withheld(identity)) return;
    await this.db.sql
      .updateTable('pairings')
      .set({ identity: withheld(identity) })
      .where((eb) => eb.and({ evaluation, pairing }))
      .execute();
  }

  /** Leaves every pairing with nothing more to lease. */
  async close(evaluation: number): Promise<void> {
    await this.db.sql
      .updateTable('pairings')
      .set((eb) => ({ samples: eb.ref('nextSample') }))
      .where('evaluation', '=', evaluation)
      .whereRef('nextSample', '<', 'samples')
      .execute();
  }

  /** Leaves an entrant's pairings with nothing to play, and says how many they were. */
  async dropEntrant(evaluation: number, entrant: number): Promise<number> {
    const { numUpdatedRows } = await this.db.sql
      .updateTable('pairings')
      .set({ samples: 0 })
      .where('evaluation', '=', evaluation)
      .where('pairing', 'in', pairingsOfEntrant(this.db, evaluation, entrant))
      .where('samples', '>', 0)
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  }

  private unleased(evaluation: number | RawBuilder<number>) {
    return this.db.sql
      .selectFrom('pairings')
      .where('evaluation', '=', evaluation)
      .whereRef('nextSample', '<', 'samples')
      .orderBy('nextSample')
      .orderBy('pairing');
  }

  private rows(evaluation: number) {
    return this.db.sql.selectFrom('pairings').selectAll().where('evaluation', '=', evaluation);
  }
}
