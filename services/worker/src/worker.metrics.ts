import type { Conditions, Report } from '@ludus/contracts';
import type { Replay } from '@ludus/match';
import { metricsIn } from '@ludus/telemetry';
import { exponentialBuckets, type Registry } from 'prom-client';

export type WorkerMetrics = ReturnType<typeof countPlay>;

export function countPlay(registry: Registry) {
  const { counter, histogram } = metricsIn(registry);
  const jobs = counter('ludus_worker_jobs_total', 'Jobs reported on', 'outcome');
  const matches = counter('ludus_matches_played_total', 'Matches played by this worker');
  const batchSeconds = histogram('ludus_batch_seconds', 'Time taken to play a batch');
  const matchSeconds = histogram(
    'ludus_match_seconds',
    'Time taken by a match, as the mean of its batch',
    { labelNames: ['game'], buckets: exponentialBuckets(0.0005, 3, 13) },
  );
  const moveSeconds = histogram(
    'ludus_move_seconds',
    "A bot's CPU time for a move, in the first match of each batch",
    { labelNames: ['game'], buckets: exponentialBuckets(0.00001, 3, 14) },
  );

  return {
    repeats: counter(
      'ludus_matches_repeated_total',
      'Matches played again because the cause of a fault was in doubt',
    ),
    buildSeconds: histogram(
      'ludus_build_seconds',
      'Time taken to build a process, or to read its build from the cache',
      { labelNames: ['language'], buckets: exponentialBuckets(0.03, 3, 9) },
    ),

    timeMatches({ game, gameHash }: Conditions, played: readonly { replay: string }[], ms: number) {
      // Users name their own games, and labels must stay few.
      const labels = { game: gameHash ? 'own' : game };
      for (let left = played.length; left > 0; left--)
        matchSeconds.observe(labels, ms / 1000 / played.length);
      // Parsing every replay would take a good part of the time that playing them did.
      if (!played[0]) return;
      const { turns, cpuMicros } = JSON.parse(played[0].replay) as Replay;
      cpuMicros.forEach((byTurn, seat) => {
        byTurn.forEach((micros, turn) => {
          if ((turns[turn - 1]?.[seat] ?? null) !== null) moveSeconds.observe(labels, micros / 1e6);
        });
      });
    },

    countReport(report: Report): void {
      jobs.inc({ outcome: report.kind });
      if (report.kind !== 'played') return;
      matches.inc(report.results.length);
      batchSeconds.observe(report.playMs / 1000);
    },
  };
}
