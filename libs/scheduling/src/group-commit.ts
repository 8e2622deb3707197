// Each transaction takes its evaluation's lock and a dozen statements, whatever it stores. So the results
// that arrive during one transaction are stored together in the next.

import type { Report } from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { PlayedReport, Reports } from './recorder.ts';

/** Fewer than a pool's connections, so that ratings and health checks find one. */
const TRANSACTIONS_AT_ONCE = 4;
/** The scheduler waits for the lock meanwhile. */
const MATCHES_PER_GROUP = 2000;
/** The quicker reports come, the longer it gathers them. */
const GATHERING_MS = { perReport: 5, most: 100 };

interface Entry {
  readonly report: PlayedReport;
  readonly settle: (outcome: Promise<void>) => void;
}

type Group = [Entry, ...Entry[]];

function takeGroup(waiting: Entry[]): Group {
  let matches = 0;
  const last = waiting.findIndex(
    ({ report }) => (matches += report.results.length) >= MATCHES_PER_GROUP,
  );
  return waiting.splice(0, last < 0 ? waiting.length : last + 1) as Group;
}

export class GroupCommit {
  /** Of each evaluation that is being written. */
  private readonly waiting = new Map<string, Entry[]>();
  private readonly limit = pLimit(TRANSACTIONS_AT_ONCE);

  constructor(private readonly record: (reports: Reports) => Promise<void>) {}

  /** Resolves once the report is recorded. */
  add(report: Report): Promise<void> {
    const { ticket } = report;
    if (report.kind !== 'played' || ticket.kind !== 'lease')
      return this.limit(() => this.record([report]));
    return new Promise((settle) => {
      const entry = { report, settle };
      if (!this.waiting.get(ticket.evaluation)?.push(entry))
        void this.drain(ticket.evaluation, [entry]);
    });
  }

  private async drain(id: string, waiting: Entry[]): Promise<void> {
    this.waiting.set(id, waiting);
    while (waiting.length > 0) {
      const { length, left } = await this.limit(async () => {
        const group = takeGroup(waiting);
        const counts = { length: group.length, left: waiting.length };
        await this.commit(group);
        return counts;
      });
      if (left === 0 && length + waiting.length > 1)
        await sleep(
          Math.min(GATHERING_MS.most, GATHERING_MS.perReport * (length + waiting.length)),
        );
    }
    this.waiting.delete(id);
  }

  /** One report that cannot be stored must not take the others with it. */
  private async commit([first, ...rest]: Group): Promise<void> {
    const outcome = this.record([first.report, ...rest.map(({ report }) => report)]);
    const [{ status }] = await Promise.allSettled([outcome]);
    for (const entry of [first, ...rest])
      if (status === 'fulfilled' || rest.length === 0) entry.settle(outcome);
      else await this.commit([entry]);
  }
}
