import type { Logger, Report } from '@ludus/contracts';
import { PeriodicTask, type Consumer, type Queue } from '@ludus/queue';
import {
  GroupCommit,
  pruneReplays,
  recordReports,
  wakeScheduler,
  type Receipt,
  type Reports,
} from '@ludus/scheduling';
import type { Store } from '@ludus/store';
import { finishDeletions } from './bots/deletion.ts';
import { Kinds } from './kinds/index.ts';
import { refreshSummary } from './summary.ts';

const REFIT_INTERVAL_MS = 500;
/** A large pool is refitted less often, so that storing results keeps most of the time. */
const REST_PER_REFIT = 10;
const PRUNE_INTERVAL_MS = 5000;
const ERASE_INTERVAL_MS = 5000;
/** With a rest, so that many small transactions are told of together. */
const HERALD_MS = { rest: 10, idle: 60_000 };

export interface ResultKeeperOptions {
  readonly logger: Logger;
  readonly kinds?: Kinds;
  /** Without it, no replay is pruned. */
  readonly replayBudgetBytes?: number | undefined;
  readonly onRecord?: (report: Report, receipt: Receipt) => void;
  readonly onRefit?: (seconds: number) => void;
  readonly onSetAside?: (matches: number) => void;
  readonly onPrune?: (bytes: number) => void;
}

/** Stores the reports that workers send, keeps each evaluation's ratings current, and erases deleted bots that had to wait. */
export class ResultKeeper {
  private readonly consumer: Consumer;
  private readonly refitter: PeriodicTask;
  private readonly pruner: PeriodicTask;
  private readonly eraser: PeriodicTask;
  private readonly herald: PeriodicTask;
  private readonly stopping = new AbortController();
  private readonly kinds: Kinds;
  private refitAt = 0;
  /** Stored since the scheduler was last woken. */
  private untold: { matches: number } | undefined;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly options: ResultKeeperOptions,
  ) {
    this.kinds = options.kinds ?? new Kinds();
    this.refitter = new PeriodicTask('rating', REFIT_INTERVAL_MS, options.logger, () =>
      this.refit(),
    );
    this.pruner = new PeriodicTask('pruning replays', PRUNE_INTERVAL_MS, options.logger, () =>
      this.prune(),
    );
    this.eraser = new PeriodicTask('erasing deleted bots', ERASE_INTERVAL_MS, options.logger, () =>
      finishDeletions(store, queue, this.stopping.signal),
    );
    this.herald = new PeriodicTask('telling of results', HERALD_MS.idle, options.logger, () =>
      this.tell(),
    );
    const commits = new GroupCommit((reports) => this.record(reports));
    this.consumer = queue.consumeReports((report) => commits.add(report));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.consumer.close();
    await Promise.all([
      this.refitter.stop(),
      this.pruner.stop(),
      this.eraser.stop(),
      this.herald.stop(),
    ]);
  }

  private async record(reports: Reports): Promise<void> {
    const { store, queue, kinds, options } = this;
    const { receipts, isAtRest, matchesSetAside } = await recordReports(
      store,
      queue,
      kinds,
      reports,
    );
    if (matchesSetAside > 0) options.onSetAside?.(matchesSetAside);
    for (const [index, receipt] of receipts.entries()) {
      const report = reports[index] ?? reports[0];
      options.onRecord?.(report, receipt);
      if (receipt !== 'stored') continue;
      this.untold ??= { matches: 0 };
      if (report.kind === 'played') this.untold.matches += report.results.length;
    }
    if (this.untold) this.herald.wake();
    if (isAtRest || performance.now() >= this.refitAt) this.refitter.wake();
  }

  /** The results are safe by now, and neither a late tick nor a gap in a chart is a reason to try again. */
  private async tell(): Promise<number> {
    const { untold, queue } = this;
    if (!untold) return 0;
    this.untold = undefined;
    await wakeScheduler(queue);
    if (untold.matches > 0) await queue.throughput.add(untold.matches).catch(() => undefined);
    return HERALD_MS.rest;
  }

  private async prune(): Promise<void> {
    const { replayBudgetBytes, onPrune } = this.options;
    if (replayBudgetBytes === undefined) return;
    if ((await pruneReplays(this.store, replayBudgetBytes, onPrune)).more) this.pruner.wake();
  }

  private async refit(): Promise<void> {
    const startedAt = performance.now();
    const rested = startedAt >= this.refitAt;
    const due = await this.store.evaluations.stale(rested ? 'all' : 'at-rest');
    for (const row of due) await refreshSummary(this.store, await this.kinds.open(this.store, row));
    if (due.length === 0) return;
    const tookMs = performance.now() - startedAt;
    this.refitAt =
      performance.now() + Math.max(REFIT_INTERVAL_MS, Math.min(tookMs * REST_PER_REFIT, 60_000));
    this.options.onRefit?.(tookMs / 1000);
  }
}
