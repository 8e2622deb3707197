import { BUILTIN_PREFIX, parseBotReference, type EvaluationSpec } from '@ludus/contracts';
import { sql } from 'kysely';
import { insertRows } from './insert-rows.ts';
import { identityAsPlayed } from './pairing-table.ts';
import type { Database, Tables } from './tables.ts';

export type Entry = Tables['entries'];

/** A registered bot, or one version of it. */
export interface BotKey {
  readonly game: string;
  readonly name: string;
  readonly version?: number | undefined;
}

export interface UnfinishedEvaluation extends Pick<
  Tables['evaluations'],
  'id' | 'status' | 'owner'
> {
  readonly kind: EvaluationSpec['kind'];
  /** Of its latest batch. */
  readonly lastStoredAt: number | null;
}

/** A built-in or deleted bot has version 0. */
export function versionOf(bot: string): { name: string; version: number } {
  if (bot.startsWith(BUILTIN_PREFIX)) return { name: bot, version: 0 };
  const { name, version } = parseBotReference(bot);
  return { name, version: typeof version === 'number' ? version : 0 };
}

export async function saveEntries(
  db: Database,
  evaluation: number,
  spec: EvaluationSpec,
): Promise<void> {
  const { game } = spec.conditions;
  await db.sql.deleteFrom('entries').where('evaluation', '=', evaluation).execute();
  const rows = spec.entrants.map(({ name, bot, hash }, entrant) => {
    // PostgreSQL's JSON refuses half a surrogate pair, which its text would replace.
    const label = Buffer.from(name).toString();
    return { evaluation, entrant, game, ...versionOf(bot), label, hash, kind: spec.kind };
  });
  await insertRows(db, 'entries', rows);
}

/** Finds a bot's evaluations and tallies without reading any spec or result. */
export class EntryTable {
  constructor(private readonly db: Database) {}

  /** Newest first, with those that only build it. */
  evaluationsOf(bot: BotKey) {
    return this.db.sql
      .selectFrom('evaluations')
      .select(['number', 'id', 'reused', 'owner'])
      .where('number', 'in', this.of(bot).select('evaluation'))
      .orderBy('number', 'desc')
      .execute();
  }

  /**
   * Its ladders, and its other evaluations that have matches left and can be resumed. In one query, as a tuning
   * that ends begins a comparison.
   */
  unfinishedWith({ game, name }: BotKey): Promise<UnfinishedEvaluation[]> {
    return this.db.sql
      .selectFrom('evaluations')
      .innerJoin('entries', 'entries.evaluation', 'evaluations.number')
      .select(['number', 'id', 'kind', 'status', 'owner'])
      .select((eb) =>
        eb
          .selectFrom('batches')
          .select((batches) => batches.fn.max('storedAt').as('at'))
          .whereRef('batches.evaluation', '=', 'number')
          .where('entries.kind', '!=', 'ladder')
          .as('lastStoredAt'),
      )
      .distinct()
      .where('entries.game', '=', game)
      .where('name', '=', name)
      .where('kind', '!=', 'build')
      .where('status', '!=', 'rejected')
      .where((eb) =>
        eb('status', '!=', 'finished').or('kind', '=', 'ladder').or('setAside', '!=', '[]'),
      )
      .orderBy('number')
      .execute();
  }

  /** The newest that come before an evaluation's number. */
  playedIn(bot: BotKey, before: number, limit: number) {
    return this.db.sql
      .selectFrom('evaluations')
      .select(['number', 'id'])
      .where('number', 'in', this.of(bot).where('kind', '!=', 'build').select('evaluation'))
      .where('number', '<', before)
      .orderBy('number', 'desc')
      .limit(limit)
      .execute();
  }

  /** The ids of one owner's comparisons that have this content of the bot as their candidate, newest first. */
  async comparisonsOf(
    { game, name, hash }: BotKey & { hash: string },
    owner: string | null,
  ): Promise<string[]> {
    const own = this.of({ game, name }).where((eb) =>
      eb.and({ kind: 'compare', entrant: 0, hash }),
    );
    const rows = await this.db.sql
      .selectFrom('evaluations')
      .select('id')
      .where('number', 'in', own.select('evaluation'))
      .where('owner', owner === null ? 'is' : '=', owner)
      .orderBy('number', 'desc')
      .execute();
    return rows.map(({ id }) => id);
  }

  entriesOf(bot: BotKey): Promise<Entry[]> {
    return this.of(bot).selectAll().orderBy('entrant').execute();
  }

  /** Every entrant of the evaluations that it is in. */
  companyOf(bot: BotKey) {
    return this.db.sql
      .selectFrom('entries')
      .select(['evaluation', 'entrant', 'name', 'version', 'label'])
      .where('evaluation', 'in', this.of(bot).select('evaluation'))
      .execute();
  }

  /** Its pairings that have results in this range of evaluations: the newest evaluation's first, in schedule order. */
  async talliesOf(bot: BotKey, [first, last] = [0, 2 ** 31 - 1]) {
    const own = this.of(bot)
      .where('evaluation', '>=', first)
      .where('evaluation', '<=', last)
      .select(['evaluation', 'entrant']);
    const its = this.db.sql
      .selectFrom('pairingMembers')
      .select(['evaluation', 'pairing'])
      .where(sql<boolean>`(evaluation, entrant) in ${own}`);
    const rows = await this.db.sql
      .selectFrom('pairings')
      .select(['evaluation', 'pairing', 'members', 'identity', 'tally'])
      .where(sql<boolean>`(evaluation, pairing) in ${its}`)
      .where('tally', 'is not', null)
      .execute();
    return rows
      .sort((one, other) => other.evaluation - one.evaluation || one.pairing - other.pairing)
      .map((row) => ({
        ...row,
        members: JSON.parse(row.members) as number[],
        identity: row.identity && identityAsPlayed(row.identity),
      }));
  }

  private of({ game, name, version }: BotKey) {
    const all = this.db.sql.selectFrom('entries').where('game', '=', game).where('name', '=', name);
    return version === undefined ? all : all.where('version', '=', version);
  }
}
