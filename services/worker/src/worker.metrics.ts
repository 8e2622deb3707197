import type { Report } from '@ludus/contracts';
import { Counter, Gauge, Histogram } from 'prom-client';
import type { WorkerSetup } from './setup.ts';

export class WorkerMetrics {
  readonly busySlots: Gauge;
  readonly repeats: Counter;
  private readonly jobs: Counter<'outcome'>;
  private readonly matches: Counter;
  private readonly batchSeconds: Histogram;

  constructor({ probes, slots }: WorkerSetup) {
    const registers = [probes.registry];
    new Gauge({
      name: 'ludus_worker_slots',
      help: 'Matches that this worker can play at a time',
      registers,
    }).set(slots);
    this.busySlots = new Gauge({
      name: 'ludus_worker_slots_busy',
      help: 'Slots that have a job',
      registers,
    });
    this.jobs = new Counter({
      name: 'ludus_worker_jobs_total',
      help: 'Jobs reported on',
      labelNames: ['outcome'],
      registers,
    });
    this.matches = new Counter({
      name: 'ludus_matches_played_total',
      help: 'Matches played by this worker',
      registers,
    });
    this.repeats = new Counter({
      name: 'ludus_matches_repeated_total',
      help: 'Matches played again because the cause of a fault was in doubt',
      registers,
    });
    this.batchSeconds = new Histogram({
      name: 'ludus_batch_seconds',
      help: 'Time taken to play a batch',
      registers,
    });
  }

  countReport(report: Report): void {
    this.jobs.inc({ outcome: report.kind });
    if (report.kind !== 'played') return;
    this.matches.inc(report.results.length);
    this.batchSeconds.observe(report.playMs / 1000);
  }
}
