import type { Report } from '@ludus/contracts';
import { FAULT_KINDS } from '@ludus/match';
import { healingCounters } from '@ludus/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram, exponentialBuckets } from 'prom-client';
import { SETUP, type ResultsSetup } from './setup.ts';

@Injectable()
export class ResultsMetrics {
  readonly refitSeconds: Histogram;
  readonly prunedBytes: Counter;
  readonly healing: ReturnType<typeof healingCounters>;
  private readonly reports: Counter<'receipt'>;
  private readonly lagSeconds: Histogram;
  private readonly matches: Counter;
  private readonly faults: Counter<'kind'>;

  constructor(@Inject(SETUP) { probes, replayBudgetBytes = Infinity }: ResultsSetup) {
    const registers = [probes.registry];
    this.reports = new Counter({
      name: 'ludus_reports_total',
      help: 'Reports from workers, by what became of them',
      labelNames: ['receipt'],
      registers,
    });
    this.matches = new Counter({
      name: 'ludus_matches_stored_total',
      help: 'Results stored',
      registers,
    });
    this.faults = new Counter({
      name: 'ludus_bot_faults_total',
      help: 'Faults of bots in stored results',
      labelNames: ['kind'],
      registers,
    });
    // Prometheus sees no increase in a series' first value.
    for (const kind of FAULT_KINDS) this.faults.inc({ kind }, 0);
    this.reports.inc({ receipt: 'stored' }, 0);
    this.lagSeconds = new Histogram({
      name: 'ludus_result_lag_seconds',
      help: "From a batch's end, by its worker's clock, until it is stored",
      buckets: exponentialBuckets(0.01, 3, 9),
      registers,
    });
    this.healing = healingCounters(probes.registry);
    this.prunedBytes = new Counter({
      name: 'ludus_replay_bytes_pruned_total',
      help: 'Replays and logs removed to stay within the budget',
      registers,
    });
    new Gauge({
      name: 'ludus_replay_budget_bytes',
      help: 'What replays and logs may take up',
      registers,
    }).set(replayBudgetBytes);
    this.refitSeconds = new Histogram({
      name: 'ludus_refit_seconds',
      help: 'Time taken to bring ratings up to date',
      registers,
    });
  }

  countReport(report: Report, receipt: string): void {
    this.reports.inc({ receipt });
    if (receipt === 'split') this.healing.splits.inc();
    if (receipt !== 'stored' || report.kind !== 'played') return;
    this.matches.inc(report.results.length);
    if (report.endedAt) this.lagSeconds.observe(Math.max(0, Date.now() - report.endedAt) / 1000);
    for (const { fault } of report.results.flatMap((result) => result.seats)) {
      if (fault) this.faults.inc({ kind: fault.kind });
    }
  }
}
