/** Who played each batch and when, what its replays take up, and what has been voided. */
export interface HealingTables {
  /** One row for each stored batch, apart from its replays so that it is cheap to change. */
  batches: {
    evaluation: number;
    pairing: number;
    firstSample: number;
    samples: number;
    matches: number;
    /** Matches with a fault. */
    faults: number;
    worker: string;
    /** The evaluation that it was played for, and when. Reuse copies both. */
    origin: number;
    playedAt: number;
    storedAt: number;
    /** Of its replay file. */
    bytes: number;
    /** The steps of pruning that it has been through. */
    pruned: number;
  };

  /** The sum of an evaluation's `batches.bytes`. */
  replayUsage: { evaluation: number; bytes: number };

  /** Matches, and matches with a fault. A tuning's pairings count under the first with the same bots. */
  workerCounts: {
    evaluation: number;
    pairing: number;
    worker: string;
    matches: number;
    faults: number;
    lastAt: number;
  };

  /** Each order to void a worker's results. A null sets no bound. */
  voidings: {
    id: string;
    worker: string;
    origin: number | null;
    since: number | null;
    until: number | null;
    at: number;
  };

  voidedResults: {
    voiding: string;
    evaluation: number;
    pairing: number;
    sample: number;
    rotation: number;
    seed: number;
    actionHash: string;
    seats: string;
    worker: string;
  };
}
