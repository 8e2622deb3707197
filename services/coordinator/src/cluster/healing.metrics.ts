import { readWorkerRecords, type Healing } from '@ludus/scheduling';
import { healingCounters, measuring } from '@ludus/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { Counter } from 'prom-client';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

@Injectable()
export class HealingMetrics {
  readonly voided: Counter;
  private readonly takeovers: Counter;
  private readonly shared: ReturnType<typeof healingCounters>;

  constructor(@Inject(SETUP) { probes, store }: CoordinatorSetup) {
    const registers = [probes.registry];
    measuring(probes.registry, () => readWorkerRecords(store))(
      'ludus_workers_suspect',
      'Workers whose fault rate stands out; "ludus workers" names them',
      (records) => records.filter(({ suspect }) => suspect).length,
    );
    const failed = measuring(probes.registry, () => store.evaluations.countFailed());
    failed('ludus_evaluations_failed', 'Failed, and not yet resumed or deleted', (count) => count);
    const replays = measuring(probes.registry, () => store.batches.replayBytes());
    replays('ludus_replay_bytes', 'Stored replays and logs', (bytes) => bytes);
    this.takeovers = new Counter({
      name: 'ludus_takeovers_total',
      help: 'Jobs taken from a worker that made no progress',
      registers,
    });
    this.voided = new Counter({
      name: 'ludus_results_voided_total',
      help: 'Results voided, with their copies',
      registers,
    });
    this.shared = healingCounters(probes.registry);
  }

  count(healing: Healing): void {
    if (healing.kind === 'takeover') this.takeovers.inc();
    else if (healing.kind === 'split') this.shared.splits.inc();
    else this.shared.setAside.inc(healing.matches);
  }
}
