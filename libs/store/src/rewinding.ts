import type { Database } from './tables.ts';

/** Forgets what was derived from results that have been voided. Use each within a transaction. */
export class Rewinding {
  constructor(private readonly db: Database) {}

  /** With the fingerprints: of one pairing, or of all. */
  async forgetTallies(evaluation: number, pairing?: number): Promise<void> {
    const key = { evaluation, ...(pairing !== undefined && { pairing }) };
    await this.db.sql
      .deleteFrom('fingerprints')
      .where((eb) => eb.and(key))
      .execute();
    await this.db.sql
      .updateTable('pairings')
      .set({ tally: null })
      .where((eb) => eb.and(key))
      .execute();
  }

  /** From this one on. They must have no results. */
  async dropPairings(evaluation: number, first: number): Promise<void> {
    for (const table of ['leases', 'resultMarks', 'pairingMembers', 'pairings'] as const)
      await this.db.sql
        .deleteFrom(table)
        .where('evaluation', '=', evaluation)
        .where('pairing', '>=', first)
        .execute();
  }
}
