import type { Report } from '@ludus/contracts';
import { healingCounters } from '@ludus/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram } from 'prom-client';
import { SETUP, type ResultsSetup } from './setup.ts';

@Injectable()
export class ResultsMetrics {
  readonly refitSeconds: Histogram;
  readonly prunedBytes: Counter;
  readonly healing: ReturnType<typeof healingCounters>;
  private readonly reports: Counter<'receipt'>;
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
    for (const { fault } of report.results.flatMap((result) => result.seats)) {
      if (fault) this.faults.inc({ kind: fault.kind });
    }
  }
}
