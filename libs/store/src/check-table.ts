import { decodeText, type BotCheck } from '@ludus/contracts';
import type { Database } from './tables.ts';

/** They are stored as the replay files of this pairing, which no evaluation has. */
const CHECKS = -1;

/**
 * The checks of a judging's submissions, by number. They are kept out of the spec, which is read for every batch, as a
 * compiler may have much to say.
 */
export class CheckTable {
  constructor(private readonly db: Database) {}

  async add(evaluation: number, submission: number, check: BotCheck): Promise<void> {
    const file = Buffer.from(JSON.stringify(check));
    await this.db.sql
      .insertInto('replays')
      .values({ evaluation, pairing: CHECKS, firstSample: submission, file })
      .execute();
  }

  async replace(evaluation: number, submission: number, check: BotCheck): Promise<void> {
    await this.db.sql
      .updateTable('replays')
      .set({ file: Buffer.from(JSON.stringify(check)) })
      .where((eb) => eb.and({ evaluation, pairing: CHECKS, firstSample: submission }))
      .execute();
  }

  /** By submission, from `first` up to `end`. */
  async range(evaluation: number, first: number, end: number): Promise<Map<number, BotCheck>> {
    const rows = await this.db.sql
      .selectFrom('replays')
      .select(['firstSample', 'file'])
      .where('evaluation', '=', evaluation)
      .where('pairing', '=', CHECKS)
      .where('firstSample', '>=', first)
      .where('firstSample', '<', end)
      .execute();
    const parse = (file: Uint8Array) => JSON.parse(decodeText(file)) as BotCheck;
    return new Map(rows.map(({ firstSample, file }) => [firstSample, parse(file)]));
  }
}
