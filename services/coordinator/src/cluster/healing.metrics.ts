import { readWorkerRecords, type Healing } from '@ludus/evaluation';
import { healingCounters } from '@ludus/telemetry';
import { Inject, Injectable } from '@nestjs/common';
import { Counter, Gauge } from 'prom-client';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

@Injectable()
export class HealingMetrics {
  readonly voided: Counter;
  private readonly takeovers: Counter;
  private readonly shared: ReturnType<typeof healingCounters>;

  constructor(@Inject(SETUP) { probes, store }: CoordinatorSetup) {
    const registers = [probes.registry];
    const measure = (name: string, help: string, read: () => Promise<number>) =>
      new Gauge({
        name,
        help,
        registers,
        async collect() {
          this.set(await read().catch(() => NaN));
        },
      });
    measure(
      'ludus_workers_suspect',
      'Workers whose fault rate stands out; "ludus workers" names them',
      async () => (await readWorkerRecords(store)).filter(({ suspect }) => suspect).length,
    );
    measure('ludus_replay_bytes', 'Stored replays and logs', () => store.batches.replayBytes());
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
