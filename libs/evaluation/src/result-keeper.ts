import type { Logger, Report } from '@ludus/contracts';
import type { Consumer, Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { Pump } from './pump.ts';
import { recordReport, type Receipt } from './recorder.ts';
import { refreshSummary } from './summary.ts';

const REFIT_INTERVAL_MS = 500;
/** A large pool is refitted less often, so that storing results keeps most of the time. */
const REST_PER_REFIT = 10;

export interface ResultKeeperOptions {
  readonly logger: Logger;
  readonly onRecord?: (report: Report, receipt: Receipt) => void;
  readonly onRefit?: (seconds: number) => void;
}

/** Stores the reports that workers send, and keeps each evaluation's ratings current. */
export class ResultKeeper {
  private readonly consumer: Consumer;
  private readonly pump: Pump;
  private refitAt = 0;

  constructor(
    private readonly store: Store,
    queue: Queue,
    private readonly options: ResultKeeperOptions,
  ) {
    this.pump = new Pump('rating', REFIT_INTERVAL_MS, options.logger, () => this.refit());
    this.consumer = queue.consumeReports(async (report) => {
      const receipt = await recordReport(store, queue, report);
      options.onRecord?.(report, receipt);
      this.pump.wake();
    });
  }

  async stop(): Promise<void> {
    await this.consumer.close();
    await this.pump.stop();
  }

  private async refit(): Promise<void> {
    const startedAt = performance.now();
    const rested = startedAt >= this.refitAt;
    const due = (await this.store.evaluations.stale()).filter(
      ({ status, played, planned }) => rested || status !== 'running' || played === planned,
    );
    for (const evaluation of due) await refreshSummary(this.store, evaluation);
    if (due.length === 0) return;
    const tookMs = performance.now() - startedAt;
    this.refitAt =
      performance.now() + Math.max(REFIT_INTERVAL_MS, Math.min(tookMs * REST_PER_REFIT, 60_000));
    this.options.onRefit?.(tookMs / 1000);
  }
}
