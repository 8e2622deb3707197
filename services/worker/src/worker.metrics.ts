import type { Conditions, Report } from '@ludus/contracts';
import type { Replay } from '@ludus/match';
import { Counter, Gauge, Histogram, exponentialBuckets } from 'prom-client';
import type { WorkerSetup } from './setup.ts';

export class WorkerMetrics {
  /** Set once there is a worker to ask. */
  countBusySlots = () => 0;
  readonly repeats: Counter;
  readonly buildSeconds: Histogram<'language'>;
  private readonly matchSeconds: Histogram<'game'>;
  private readonly moveSeconds: Histogram<'game'>;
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
    const busySlots: Gauge = new Gauge({
      name: 'ludus_worker_slots_busy',
      help: 'Slots that have a job which is not yet reported on',
      registers,
      collect: () => busySlots.set(this.countBusySlots()),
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
    this.matchSeconds = new Histogram({
      name: 'ludus_match_seconds',
      help: 'Time taken by a match, as the mean of its batch',
      labelNames: ['game'],
      buckets: exponentialBuckets(0.0005, 3, 13),
      registers,
    });
    this.moveSeconds = new Histogram({
      name: 'ludus_move_seconds',
      help: "A bot's CPU time for a move, in the first match of each batch",
      labelNames: ['game'],
      buckets: exponentialBuckets(0.00001, 3, 14),
      registers,
    });
    this.buildSeconds = new Histogram({
      name: 'ludus_build_seconds',
      help: 'Time taken to build a process, or to read its build from the cache',
      labelNames: ['language'],
      buckets: exponentialBuckets(0.03, 3, 9),
      registers,
    });
  }

  timeMatches({ game, gameHash }: Conditions, played: readonly { replay: string }[], ms: number) {
    // Users name their own games, and labels must stay few.
    const labels = { game: gameHash ? 'own' : game };
    for (let left = played.length; left > 0; left--)
      this.matchSeconds.observe(labels, ms / 1000 / played.length);
    // Parsing every replay would take a good part of the time that playing them did.
    if (!played[0]) return;
    const { turns, cpuMicros } = JSON.parse(played[0].replay) as Replay;
    cpuMicros.forEach((byTurn, seat) => {
      byTurn.forEach((micros, turn) => {
        if ((turns[turn - 1]?.[seat] ?? null) !== null)
          this.moveSeconds.observe(labels, micros / 1e6);
      });
    });
  }

  countReport(report: Report): void {
    this.jobs.inc({ outcome: report.kind });
    if (report.kind !== 'played') return;
    this.matches.inc(report.results.length);
    this.batchSeconds.observe(report.playMs / 1000);
  }
}
