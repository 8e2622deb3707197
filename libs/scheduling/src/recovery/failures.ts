// A batch that keeps going wrong is split until one sample is left. That sample is played alone on its
// worker, and after a control: a sample that has been played before. So it is blamed only for what
// happens to a worker that has nothing else to do, and has just shown that it works.

import { SCHEDULES, type Claim, type WorkerInfo } from '@ludus/contracts';
import {
  newBatchLease,
  type BatchLease,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import type { Cause, Scheduled } from '../kind.ts';
import { ableToRun, fitFor, loadBots } from '../lanes.ts';
import { historyOf, isSuspect, recalled, withHistory } from './history.ts';
import { setAside } from './set-aside.ts';

const MAX_FAILURES = 5;
/** Failures on this many workers end an evaluation, however many others there are. */
const MAX_FAILING_WORKERS = 10;
const FIRST_RETRY_MS = 250;
/** A batch that was starved of cores is given longer for the machine to calm down, and its last tries are alone. */
const STARVED = { failures: 4, firstRetryMs: 1000 };
/** Each split may cost a worker. This many parts bring the largest batch down to a sample in three. */
const PARTS = 16;
/** Three failures after a control, or six deaths where no control can be had. */
const STRIKES = { proven: 2, unproven: 1, out: 6 };

export interface JobFailure extends Pick<Claim, 'worker' | 'stage'>, Cause {
  readonly died: boolean;
}

export type Remedy =
  | { readonly receipt: 'retry' | 'split' | 'dropped' }
  | { readonly receipt: 'set-aside'; readonly matches: number }
  /** The caller halts the evaluation, once the transaction is over. */
  | { readonly receipt: 'failed'; readonly error: string };

function strikesAfter(lease: Lease, { stage, died }: JobFailure): number {
  const { strikes } = historyOf(lease);
  // What strikes a control as well is not the sample's doing.
  if (stage === 'control') return 0;
  if (stage === 'proven') return strikes + STRIKES.proven;
  const single = lease.kind === 'check' || lease.samples === 1;
  return strikes + (died && single && isSuspect(lease) ? STRIKES.unproven : 0);
}

async function split(store: Store, lease: BatchLease): Promise<void> {
  await store.leases.delete(lease);
  const size = Math.ceil(lease.samples / PARTS);
  const parts: Lease[] = [];
  for (let offset = 0; offset < lease.samples; offset += size) {
    const range = {
      firstSample: lease.firstSample + offset,
      samples: Math.min(size, lease.samples - offset),
    };
    const { id } = newBatchLease({ ...lease, ...range });
    parts.push(withHistory({ ...lease, ...range, id }, { takeovers: 0 }));
  }
  await store.leases.save(parts);
}

/** One broken worker among sound ones must not end an evaluation. */
async function othersMayDoBetter(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  workers: readonly WorkerInfo[],
): Promise<boolean> {
  const { failedOn } = historyOf(lease);
  const bots = await loadBots(store, evaluation, lease);
  const tried = ableToRun(fitFor(workers, evaluation.spec), bots).map(({ name }) =>
    failedOn.includes(name),
  );
  return failedOn.length < MAX_FAILING_WORKERS && tried.includes(true) && tried.includes(false);
}

/** A busy machine is no fault of any bot or sample, so nothing is split, set aside or held against anyone. */
async function remedyStarved(
  store: Store,
  evaluation: Scheduled,
  before: Lease,
  { worker, error }: JobFailure,
  workers: readonly WorkerInfo[],
): Promise<Remedy> {
  const { losses, failedOn } = historyOf(before);
  const waitMs = STARVED.firstRetryMs * 2 ** Math.min(before.failures, STARVED.failures);
  const lease = withHistory(
    { ...recalled(before, Date.now() + waitMs), failures: before.failures + 1 },
    { losses: losses + 1, failedOn: [...new Set([...failedOn, worker])] },
  );
  await store.leases.save([lease]);
  // A ladder is everyone's and has no deadline, so it waits for a quieter time.
  const isOutOfTries =
    lease.failures >= STARVED.failures && SCHEDULES[evaluation.spec.kind] !== 'endless';
  return isOutOfTries && !(await othersMayDoBetter(store, evaluation, lease, workers))
    ? { receipt: 'failed', error }
    : { receipt: 'retry' };
}

/** Within a transaction on the evaluation, which the caller must then read again. */
export async function remedy(
  store: Store,
  evaluation: Scheduled,
  before: Lease,
  failure: JobFailure,
  workers: readonly WorkerInfo[],
): Promise<Remedy> {
  const { worker, error, code } = failure;
  if (code === 'starved') return remedyStarved(store, evaluation, before, failure, workers);
  const { losses, failedOn } = historyOf(before);
  const strikes = strikesAfter(before, failure);
  // Workers die all the time, and that ends no evaluation.
  const failed = !failure.died && failure.stage !== 'proven';
  const waitMs = failed ? FIRST_RETRY_MS * 2 ** Math.min(before.failures, MAX_FAILURES - 1) : 0;
  const lease = withHistory(
    { ...recalled(before, Date.now() + waitMs), failures: before.failures + Number(failed) },
    {
      losses: losses + 1,
      strikes,
      failedOn: failed ? [...new Set([...failedOn, worker])] : failedOn,
    },
  );
  await store.leases.save([lease]);

  const giveUp = async (cause: Cause, error: string): Promise<Remedy> =>
    (await evaluation.kind.onUnplayable(store, evaluation, lease, cause))
      ? { receipt: 'dropped' }
      : { receipt: 'failed', error };
  if (strikes >= STRIKES.out) {
    const cause = { error: failure.died ? 'it killed every worker that played it' : error, code };
    // With nothing played, nothing shows that this match is worse than the others.
    if (lease.kind === 'batch' && evaluation.played > 0)
      return { receipt: 'set-aside', matches: await setAside(store, evaluation, lease, cause) };
    const summary = `a job killed ${STRIKES.out} workers that had nothing else to do`;
    return giveUp({ error: summary }, summary);
  }
  if (lease.kind === 'batch' && lease.samples > 1 && isSuspect(lease)) {
    await split(store, lease);
    return { receipt: 'split' };
  }
  const isOutOfTries = failed && lease.failures >= MAX_FAILURES;
  if (isOutOfTries && !(await othersMayDoBetter(store, evaluation, lease, workers)))
    return giveUp(failure, `a batch failed ${lease.failures} times: ${error}`);
  return { receipt: 'retry' };
}
