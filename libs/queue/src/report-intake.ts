import type { Job as BullJob, Worker as BullWorker } from 'bullmq';
import { REPORTS_AT_ONCE } from './queue.ts';

const BYTES_AT_ONCE = 16 * 2 ** 20;
/** What a result takes in memory, roughly. */
const RESULT_BYTES = 500;

/** It has not been checked yet, so it may be anything. */
function bytesOf({ data }: BullJob): number {
  const { replays, results } = Object(data) as Partial<Record<string, ArrayLike<unknown> | null>>;
  return (replays?.length ?? 0) + RESULT_BYTES * (results?.length ?? 0);
}

/** A report may hold megabytes of replays, so a consumer takes no more while those that it has are large. */
export class ReportIntake {
  private bytes = 0;
  private worker: BullWorker | undefined;

  /** They are counted as they are fetched, since BullMQ fetches all that it may before it starts on one. */
  watch(worker: BullWorker): void {
    this.worker = worker;
    worker.on('active', (job) => {
      // One that has stalled too often is failed without being handled.
      if (!job.deferredFailure) this.add(bytesOf(job));
    });
  }

  release(job: BullJob): void {
    this.add(-bytesOf(job));
  }

  private add(bytes: number): void {
    this.bytes += bytes;
    if (this.worker) this.worker.concurrency = this.bytes < BYTES_AT_ONCE ? REPORTS_AT_ONCE : 1;
  }
}
