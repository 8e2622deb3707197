import type {
  ClusterActivity,
  ClusterInfo,
  Voiding,
  WorkerInfo,
  WorkerRecord,
  WorkerRecords,
} from '@ludus/contracts';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, listOf } from './builder.ts';
import { LISTING } from './evaluations.ts';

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

export const showCluster = builder<ClusterInfo, Visibility>({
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
export const showWorkerRecords = builder<WorkerRecords>({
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

export const showVoiding = builder<Voiding>({
  id: SHOWN,
  worker: SHOWN,
  dismissed: SHOWN,
  matches: SHOWN,
  evaluations: listOf(
    builder<Voiding['evaluations'][number]>({ id: SHOWN, matches: SHOWN, status: SHOWN }),
  ),
  kept: listOf(builder<Voiding['kept'][number]>({ id: SHOWN, matches: SHOWN })),
});
