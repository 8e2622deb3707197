import type { ParameterValues } from '@ludus/contracts';
import { sql } from 'kysely';
import { insertRows } from './insert-rows.ts';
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
  /** Its pace, if that is known beforehand for all that are inserted together. */
  readonly sampleMs?: number | null | undefined;
}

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
        ...(sampleMs ? { sampleMs: Math.ceil(sampleMs) } : {}),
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

  /** The one that is furthest behind, so that standings are fair whenever the evaluation stops. */
  async nextToPlay(
    evaluation: number,
    quick?: { except: readonly number[]; mostSampleMs: number },
  ): Promise<StoredPairing | undefined> {
    let rows = this.rows(evaluation);
    if (quick)
      rows = rows.where((eb) =>
        eb('sampleMs', 'is', null).or('sampleMs', '<=', quick.mostSampleMs),
      );
    if (quick?.except.length) rows = rows.where('pairing', 'not in', quick.except);
    const row = await rows
      .whereRef('nextSample', '<', 'samples')
      .orderBy('nextSample')
      .orderBy('pairing')
      .limit(1)
      .executeTakeFirst();
    return row && parseRow(row);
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

  async withResults(evaluation: number): Promise<StoredPairing[]> {
    return (
      await this.rows(evaluation).where('tally', 'is not', null).orderBy('pairing').execute()
    ).map(parseRow);
  }

  async update(
    { evaluation, pairing }: StoredPairing,
    changes: Partial<Pick<Row, 'samples' | 'nextSample' | 'samplesPlayed' | 'sampleMs' | 'tally'>>,
  ): Promise<void> {
    await this.db.sql
      .updateTable('pairings')
      .set(changes)
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', pairing)
      .execute();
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

  private rows(evaluation: number) {
    return this.db.sql.selectFrom('pairings').selectAll().where('evaluation', '=', evaluation);
  }
}
