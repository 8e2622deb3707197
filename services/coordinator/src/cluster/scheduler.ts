import {
  Scheduler,
  WORKER_SORTS,
  demandBySort,
  loadBacklog,
  readWorkerRecords,
  type Backlog,
  type SortDemand,
} from '@ludus/scheduling';
import { healingCounters, measuring, metricsIn } from '@ludus/telemetry';
import type { CoordinatorSetup } from '../setup.ts';

const HEALINGS = {
  takeover: 'took over a job that made no progress',
  split: 'split a batch that keeps going wrong',
  'set-aside': 'set aside a match that takes down its workers',
};

/** Apart, so that the figures that need only the store are served while the queue is away. */
function measureBacklog({ probes: { registry }, store, queue, kinds, quotas }: CoordinatorSetup) {
  let reading: Promise<Backlog> | undefined;
  const read = () =>
    (reading ??= loadBacklog(store, kinds, quotas).finally(() => (reading = undefined)));
  const backlog = measuring(registry, read);
  backlog('ludus_evaluations_running', 'Evaluations under way', (all) => all.evaluations.length);
  backlog('ludus_matches_unplayed', 'Matches that they still lack', (all) => all.matches);
  backlog('ludus_backlog_seconds', 'What those would take on one slot', (all) => all.seconds);
  backlog('ludus_backlog_age_seconds', 'Since the oldest began', (all) => all.ageSeconds);

  const demand = measuring(registry, async () =>
    demandBySort(...(await Promise.all([read(), queue.workers()]))),
  );
  const bySort = (name: string, help: string, figure: keyof SortDemand) =>
    demand(
      name,
      help,
      (all) => WORKER_SORTS.map((workers) => [{ workers }, all[workers][figure]]),
      ['workers'],
    );
  bySort('ludus_playable_seconds', 'The backlog that is for this sort of worker', 'seconds');
  bySort('ludus_slots_wanted', 'Slots that it would keep busy for a minute', 'wantedSlots');
  bySort('ludus_slots_capable', 'Slots that are there to play it', 'capableSlots');
}

/** These are read from the store and the queue at each scrape, so every coordinator says the same. */
function measureCluster({ probes: { registry }, store, queue }: CoordinatorSetup): void {
  const depths = measuring(registry, () => queue.depths());
  depths('ludus_jobs_waiting', 'Jobs that no worker has taken yet', (all) => all.waitingJobs);
  depths('ludus_jobs_active', 'Jobs that workers are playing', (all) => all.activeJobs);
  depths('ludus_reports_waiting', 'Reports that are not stored yet', (all) => all.reports);
  const workers = measuring(registry, () => queue.workers());
  workers('ludus_workers', 'Workers that have announced themselves lately', (all) => all.length);
  measuring(registry, () => readWorkerRecords(store))(
    'ludus_workers_suspect',
    'Workers whose fault rate stands out; "ludus workers" names them',
    (records) => records.filter(({ suspect }) => suspect).length,
  );
  const failed = measuring(registry, () => store.evaluations.countFailed());
  failed('ludus_evaluations_failed', 'Failed, and not yet resumed or deleted', (count) => count);
  const replays = measuring(registry, () => store.batches.replayBytes());
  replays('ludus_replay_bytes', 'Stored replays and logs', (bytes) => bytes);
}

/** Runs the scheduler, and tells the log and the metrics what it does. */
export function startScheduler(setup: CoordinatorSetup): Scheduler {
  const { store, queue, kinds, probes, logger, access, quotas, stuckMs } = setup;
  measureBacklog(setup);
  measureCluster(setup);
  const { counter, gauge } = metricsIn(probes.registry);
  const { splits, setAside } = healingCounters(probes.registry);
  const waiting = gauge(
    'ludus_evaluations_waiting',
    'Running evaluations with a job that no worker can run',
  );
  const takeovers = counter(
    'ludus_takeovers_total',
    'Jobs taken from a worker that made no progress',
  );
  const issued = counter(
    'ludus_jobs_issued_total',
    'Jobs queued, for the first time or again',
    'attempt',
  );
  for (const attempt of ['first', 'again']) issued.inc({ attempt }, 0);

  return new Scheduler(store, queue, kinds, {
    logger,
    exposed: access.exposed,
    quotas,
    stuckMs,
    onHeal: (healing) => {
      const { kind, ticket, ...more } = healing;
      if (healing.kind === 'takeover') takeovers.inc();
      else if (healing.kind === 'split') splits.inc();
      else setAside.inc(healing.matches);
      logger.warn({ ...ticket, ...more }, HEALINGS[kind]);
    },
    onIssue: ({ ticket }) => {
      issued.inc({ attempt: ticket.attempt > 1 ? 'again' : 'first' });
      if (ticket.attempt > 1) logger.info(ticket, 'issued a job again');
    },
    onWaiting: (evaluations) => waiting.set(evaluations),
  });
}
