import { ServiceError, messageOf } from '@ludus/contracts';
import { sql } from 'kysely';
import path from 'node:path';
import { AccountTable } from './account-table.ts';
import { BatchTable } from './batch-table.ts';
import { BotTable } from './bot-table.ts';
import { BuildTable } from './build-table.ts';
import { ColumnTable } from './column-table.ts';
import { CaseTable } from './case-table.ts';
import { CheckTable } from './check-table.ts';
import { DeletionTable } from './deletion-table.ts';
import { EntryTable } from './entry-table.ts';
import { Erasure } from './erasure.ts';
import { EvaluationTable, type StoredEvaluation } from './evaluation-table.ts';
import { GameTable } from './game-table.ts';
import { InvitationTable } from './invitation-table.ts';
import { KeyTable } from './key-table.ts';
import { LadderTable } from './ladder-table.ts';
import { LeaseTable } from './lease-table.ts';
import { ListTable } from './list-table.ts';
import { migrate } from './migrations/index.ts';
import { PackageTable } from './package-table.ts';
import { PairingTable } from './pairing-table.ts';
import { describePostgres } from './postgres-url.ts';
import { RecountTable } from './recount-table.ts';
import { RepeatTable } from './repeat-table.ts';
import { ResultTable } from './result-table.ts';
import { Rewinding } from './rewinding.ts';
import { Scrubber } from './scrubber.ts';
import { SlotTimeTable } from './slot-time-table.ts';
import type { OpenDatabase } from './tables.ts';
import { WorkLeft } from './work-left.ts';
import { WorkerTable } from './worker-table.ts';

export interface StoreLocation {
  /** PostgreSQL. Without it, the store is an SQLite file in the data folder. */
  readonly databaseUrl?: string | undefined;
  readonly dataFolder: string;
}

export const sqliteFileIn = (dataFolder: string) => path.join(dataFolder, 'ludus.db');

export function describeStore({ databaseUrl, dataFolder }: StoreLocation): string {
  return databaseUrl
    ? `PostgreSQL at ${describePostgres(databaseUrl)}`
    : `SQLite at ${sqliteFileIn(dataFolder)}`;
}

export class Store {
  readonly accounts: AccountTable;
  readonly invitations: InvitationTable;
  readonly games: GameTable;
  readonly bots: BotTable;
  readonly builds: BuildTable;
  readonly columns: ColumnTable;
  readonly cases: CaseTable;
  readonly checks: CheckTable;
  readonly deletions: DeletionTable;
  readonly entries: EntryTable;
  readonly erasure: Erasure;
  readonly evaluations: EvaluationTable;
  readonly packages: PackageTable;
  readonly pairings: PairingTable;
  readonly keys: KeyTable;
  readonly ladders: LadderTable;
  readonly leases: LeaseTable;
  readonly lists: ListTable;
  readonly recounts: RecountTable;
  readonly repeats: RepeatTable;
  readonly results: ResultTable;
  readonly batches: BatchTable;
  readonly slotTime: SlotTimeTable;
  readonly workers: WorkerTable;
  readonly workLeft: WorkLeft;
  readonly rewinding: Rewinding;
  readonly scrubber: Scrubber;

  private constructor(private readonly db: OpenDatabase) {
    this.accounts = new AccountTable(db);
    this.invitations = new InvitationTable(db);
    this.games = new GameTable(db);
    this.bots = new BotTable(db);
    this.builds = new BuildTable(db);
    this.columns = new ColumnTable(db);
    this.cases = new CaseTable(db);
    this.checks = new CheckTable(db);
    this.deletions = new DeletionTable(db);
    this.entries = new EntryTable(db);
    this.erasure = new Erasure(db);
    this.evaluations = new EvaluationTable(db);
    this.packages = new PackageTable(db);
    this.pairings = new PairingTable(db);
    this.keys = new KeyTable(db);
    this.ladders = new LadderTable(db);
    this.leases = new LeaseTable(db);
    this.lists = new ListTable(db);
    this.recounts = new RecountTable(db);
    this.repeats = new RepeatTable(db);
    this.results = new ResultTable(db);
    this.batches = new BatchTable(db);
    this.slotTime = new SlotTimeTable(db);
    this.workers = new WorkerTable(db);
    this.workLeft = new WorkLeft(db);
    this.rewinding = new Rewinding(db);
    this.scrubber = new Scrubber(db);
  }

  /** Creates or upgrades the schema. A store in `memory` is empty, and leaves nothing behind. */
  static async open(location: StoreLocation | 'memory'): Promise<Store> {
    const databaseUrl = location === 'memory' ? undefined : location.databaseUrl;
    const file = location === 'memory' ? ':memory:' : sqliteFileIn(location.dataFolder);
    let db: OpenDatabase | undefined;
    try {
      db = databaseUrl
        ? await (await import('./postgres.ts')).openPostgres(databaseUrl)
        : await (await import('./sqlite.ts')).openSqlite(file);
      await migrate(db);
      return new Store(db);
    } catch (error) {
      await db?.sql.destroy();
      const place = location === 'memory' ? 'SQLite' : describeStore(location);
      throw new ServiceError(`cannot open ${place}: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Use only the store that is handed in: SQLite has one connection, and the transaction holds it. */
  transaction<Value>(work: (store: Store) => Promise<Value>): Promise<Value> {
    return this.db.sql
      .transaction()
      .execute((transaction) => work(new Store({ ...this.db, sql: transaction })));
  }

  /** A transaction that excludes every other on this evaluation. Does nothing if it has been deleted. */
  withEvaluation<Value>(
    id: string,
    work: (store: Store, evaluation: StoredEvaluation) => Promise<Value>,
  ): Promise<Value | undefined> {
    return this.transaction(async (store) => {
      const evaluation = await store.evaluations.lock(id);
      return evaluation && work(store, evaluation);
    });
  }

  async ping(): Promise<void> {
    await sql`select 1`.execute(this.db.sql);
  }

  /** Outside any transaction. */
  async requireRoom(): Promise<void> {
    if (!(await this.db.hasRoom())) throw new ServiceError("the database's disk is full");
  }

  /** Outside any transaction. It takes as long as reading the whole store. */
  async findDamage(): Promise<string | undefined> {
    return this.db.findDamage?.();
  }

  close(): Promise<void> {
    return this.db.sql.destroy();
  }
}
