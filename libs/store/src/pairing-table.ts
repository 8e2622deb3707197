import { insertRows } from './insert-rows.ts';
import type { Database, Tables } from './tables.ts';

type Row = Tables['pairings'];

/** The tally is JSON whose meaning is the evaluation library's. */
export type StoredPairing = Omit<Row, 'members'> & { members: number[] };

const parseRow = (row: Row): StoredPairing => ({
  ...row,
  members: JSON.parse(row.members) as number[],
});

export class PairingTable {
  constructor(private readonly db: Database) {}

  async add(
    evaluation: number,
    pairings: readonly (readonly number[])[],
    samples: number | readonly number[],
  ): Promise<void> {
    const rows = pairings.map((members, pairing) => ({
      evaluation,
      pairing,
      members: JSON.stringify(members),
      samples: typeof samples === 'number' ? samples : (samples[pairing] ?? 0),
      nextSample: 0,
      samplesPlayed: 0,
    }));
    await insertRows(this.db, 'pairings', rows);
    const memberRows = pairings.flatMap((members, pairing) =>
      members.map((entrant, member) => ({ evaluation, entrant, pairing, member })),
    );
    await insertRows(this.db, 'pairingMembers', memberRows);
  }

  async find(evaluation: number, pairing: number): Promise<StoredPairing | undefined> {
    const row = await this.rows(evaluation).where('pairing', '=', pairing).executeTakeFirst();
    return row && parseRow(row);
  }

  /** The one that is furthest behind, so that standings are fair whenever the evaluation stops. */
  async nextToPlay(evaluation: number): Promise<StoredPairing | undefined> {
    const row = await this.rows(evaluation)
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

  async withResults(evaluation: number): Promise<StoredPairing[]> {
    return (
      await this.rows(evaluation).where('tally', 'is not', null).orderBy('pairing').execute()
    ).map(parseRow);
  }

  async update(
    { evaluation, pairing }: StoredPairing,
    changes: Partial<Pick<Row, 'nextSample' | 'samplesPlayed' | 'sampleMs' | 'tally'>>,
  ): Promise<void> {
    await this.db.sql
      .updateTable('pairings')
      .set(changes)
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', pairing)
      .execute();
  }

  /** Leaves an entrant's pairings with nothing to play, and says how many they were. */
  async dropEntrant(evaluation: number, entrant: number): Promise<number> {
    const its = this.db.sql
      .selectFrom('pairingMembers')
      .select('pairing')
      .where('evaluation', '=', evaluation)
      .where('entrant', '=', entrant);
    const { numUpdatedRows } = await this.db.sql
      .updateTable('pairings')
      .set({ samples: 0 })
      .where('evaluation', '=', evaluation)
      .where('pairing', 'in', its)
      .where('samples', '>', 0)
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  }

  private rows(evaluation: number) {
    return this.db.sql.selectFrom('pairings').selectAll().where('evaluation', '=', evaluation);
  }
}
