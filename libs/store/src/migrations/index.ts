import { ServiceError } from '@ludus/contracts';
import { Migrator, type Kysely } from 'kysely';
import type { Database, Engine } from '../tables.ts';
import { createInitialTables } from './0001-initial.ts';
import { addLanes } from './0002-lanes.ts';
import { addGames } from './0003-games.ts';
import { addLists } from './0004-lists.ts';
import { addSteering } from './0005-steering.ts';
import { addLadders } from './0006-ladders.ts';
import { addResultMarks } from './0007-result-marks.ts';
import { addAccounts } from './0008-accounts.ts';
import { addBotEntries } from './0009-bot-entries.ts';
import { addHealing } from './0010-healing.ts';
import { addRepeats } from './0011-repeats.ts';
import { addSeedRules } from './0012-seeds-and-copies.ts';
import { addDeletions } from './0013-deletions.ts';
import { addSharing } from './0014-sharing.ts';
import { addPackageParts } from './0015-package-parts.ts';
import { withholdProcessResults } from './0016-process-results.ts';
import { addBuildsAndCulprits } from './0017-kinds.ts';
import { addRevisions } from './0018-revisions.ts';
import { addAttributes } from './0019-attributes.ts';
import { addCaseSets } from './0020-case-sets.ts';
import { addBooks } from './0021-books.ts';
import { addOrigins } from './0022-origins.ts';
import { addInvitations } from './0023-invitations.ts';
import { addContests } from './0024-contests.ts';

/** Append only: users' databases have run the ones that are here. */
const MIGRATIONS: Record<string, (db: Kysely<unknown>, engine: Engine) => Promise<void>> = {
  '0001-initial': createInitialTables,
  '0002-lanes': addLanes,
  '0003-games': addGames,
  '0004-lists': addLists,
  '0005-steering': addSteering,
  '0006-ladders': addLadders,
  '0007-result-marks': addResultMarks,
  '0008-accounts': addAccounts,
  '0009-bot-entries': addBotEntries,
  '0010-healing': addHealing,
  '0011-repeats': addRepeats,
  '0012-seeds-and-copies': addSeedRules,
  '0013-deletions': addDeletions,
  '0014-sharing': addSharing,
  '0015-package-parts': addPackageParts,
  '0016-process-results': withholdProcessResults,
  '0017-kinds': addBuildsAndCulprits,
  '0018-revisions': addRevisions,
  '0019-attributes': addAttributes,
  '0020-case-sets': addCaseSets,
  '0021-books': addBooks,
  '0022-origins': addOrigins,
  '0023-invitations': addInvitations,
  '0024-contests': addContests,
};

/** Safe when several processes start at once: the migrator holds a lock, and runs in a transaction. */
export async function migrate({ engine, sql }: Database): Promise<void> {
  const migrations = Object.fromEntries(
    Object.entries(MIGRATIONS).map(([name, run]) => [
      name,
      { up: (db: Kysely<unknown>) => run(db, engine) },
    ]),
  );
  const migrator = new Migrator({
    db: sql.withoutPlugins(),
    provider: { getMigrations: () => Promise.resolve(migrations) },
    migrationTableName: 'ludus_migrations',
    migrationLockTableName: 'ludus_migration_lock',
  });
  const { error } = await migrator.migrateToLatest();
  if (error === undefined) return;
  if (error instanceof Error && /previously executed migration .* is missing/.test(error.message)) {
    throw new ServiceError('it was written by a newer Ludus; upgrade this one');
  }
  throw error as Error;
}
