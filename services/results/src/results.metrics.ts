import type { Report } from '@ludus/contracts';
import { Inject, Injectable } from '@nestjs/common';
import { Counter, Histogram } from 'prom-client';
import { SETUP, type ResultsSetup } from './setup.ts';

@Injectable()
export class ResultsMetrics {
  readonly refitSeconds: Histogram;
  private readonly reports: Counter<'receipt'>;
  private readonly matches: Counter;
  private readonly faults: Counter<'kind'>;

  constructor(@Inject(SETUP) { probes }: ResultsSetup) {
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
    this.refitSeconds = new Histogram({
      name: 'ludus_refit_seconds',
      help: 'Time taken to bring ratings up to date',
      registers,
    });
  }

  countReport(report: Report, receipt: string): void {
    this.reports.inc({ receipt });
    if (receipt !== 'stored' || report.kind !== 'played') return;
    this.matches.inc(report.results.length);
    for (const { fault } of report.results.flatMap((result) => result.seats)) {
      if (fault) this.faults.inc({ kind: fault.kind });
    }
  }
}
