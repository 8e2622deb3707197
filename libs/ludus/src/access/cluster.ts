import type {
  ClusterActivity,
  ClusterInfo,
  ClusterQuery,
  VoidRequest,
  Voiding,
  WorkerInfo,
  WorkerRecord,
  WorkerRecords,
} from '@ludus/contracts';
import { describeActivity } from '@ludus/evaluations';
import { SHOWN, builder, listOf } from './answers/builder.ts';
import type { Caller } from './caller.ts';
import { LISTING } from './evaluations.ts';
import type { Visibility } from './visibility.ts';

const showActivity = builder<ClusterActivity, Visibility>({
  waitingJobs: SHOWN,
  activeJobs: SHOWN,
  reports: SHOWN,
  matchesPerSecond: SHOWN,
  history: SHOWN,
  running: SHOWN,
  evaluations: listOf(
    builder<ClusterActivity['evaluations'][number], Visibility>({
      ...LISTING,
      jobs: SHOWN,
    }),
  ),
});

const showCluster = builder<ClusterInfo, Visibility>({
  exposed: SHOWN,
  authorized: SHOWN,
  workers: listOf(
    builder<WorkerInfo>({
      name: SHOWN,
      slots: SHOWN,
      busy: SHOWN,
      runners: SHOWN,
      games: SHOWN,
      jobFormat: SHOWN,
    }),
  ),
  activity: showActivity,
});

/** This and a voiding are answers to admins alone. */
const showWorkerRecords = builder<WorkerRecords>({
  workers: listOf(
    builder<WorkerRecord>({
      name: SHOWN,
      present: SHOWN,
      matches: SHOWN,
      faults: SHOWN,
      expectedFaults: SHOWN,
      suspect: SHOWN,
      lastResultAt: SHOWN,
    }),
  ),
});

const showVoiding = builder<Voiding>({
  id: SHOWN,
  worker: SHOWN,
  dismissed: SHOWN,
  matches: SHOWN,
  evaluations: listOf(
    builder<Voiding['evaluations'][number]>({ id: SHOWN, matches: SHOWN, status: SHOWN }),
  ),
  kept: listOf(builder<Voiding['kept'][number]>({ id: SHOWN, matches: SHOWN })),
});

export function clusterMethods(caller: Caller) {
  const { stored, context, identity } = caller;
  const { exposed } = caller.rules;
  return {
    ...caller.allow(['reader', 'worker'], {
      async get(query: ClusterQuery) {
        const workers = await stored.listWorkers();
        // A worker's token reads no evaluations.
        const isWanted = query.activity && identity.role !== 'worker';
        const activity = isWanted ? await describeActivity(context, workers) : undefined;
        const authorized = caller.isIn(['worker']);
        return showCluster({ workers, exposed, authorized, activity }, await caller.visibility());
      },
    }),
    ...caller.allow(['admin'], {
      listWorkers: async () =>
        showWorkerRecords(await stored.workers.list(), await caller.visibility()),
      voidWorker: async (name: string, request: VoidRequest) =>
        showVoiding(await stored.workers.void(name, request), await caller.visibility()),
    }),
  };
}
