// A batch that keeps going wrong is split until one sample is left. That sample is played alone on its
// worker, and after a control: a sample that has been played before. So it is blamed only for what
// happens to a worker that has nothing else to do, and has just shown that it works.

import type { Claim, WorkerInfo } from '@ludus/contracts';
import { historyOf, isSuspect, recalled, withHistory } from '@ludus/scheduling';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import { steeringOf } from '../../kinds/index.ts';
import { ableToRun, botsOfPairing, fitFor, needsOfCheck } from '../lanes.ts';
import { setAside } from './set-aside.ts';

const MAX_FAILURES = 5;
/** Failures on this many workers end an evaluation, however many others there are. */
const MAX_FAILING_WORKERS = 10;
const FIRST_RETRY_MS = 250;
/** Each split may cost a worker. This many parts bring the largest batch down to a sample in three. */
const PARTS = 16;
/** Three failures after a control, or six deaths where no control can be had. */
const STRIKES = { proven: 2, unproven: 1, out: 6 };

export interface JobFailure extends Pick<Claim, 'worker' | 'stage'> {
  readonly died: boolean;
  readonly error: string;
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
  const single = lease.pairing === null || lease.samples === 1;
  return strikes + (died && single && isSuspect(lease) ? STRIKES.unproven : 0);
}

async function split(store: Store, lease: Lease): Promise<void> {
  await store.leases.delete(lease);
  const size = Math.ceil(lease.samples / PARTS);
  for (let offset = 0; offset < lease.samples; offset += size) {
    const range = {
      firstSample: lease.firstSample + offset,
      samples: Math.min(size, lease.samples - offset),
    };
    const { id } = await store.leases.add({ ...lease, ...range });
    await store.leases.save(withHistory({ ...lease, ...range, id }, { takeovers: 0 }));
  }
}

/** One broken worker among sound ones must not end an evaluation. */
async function othersMayDoBetter(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  workers: readonly WorkerInfo[],
): Promise<boolean> {
  const { failedOn } = historyOf(lease);
  const pairing = await store.pairings.find(evaluation.number, lease.pairing ?? -1);
  const bots = pairing ? botsOfPairing(evaluation, pairing) : needsOfCheck(evaluation, lease);
  const tried = ableToRun(fitFor(workers, evaluation.spec), bots).map(({ name }) =>
    failedOn.includes(name),
  );
  return failedOn.length < MAX_FAILING_WORKERS && tried.includes(true) && tried.includes(false);
}

/** A ladder goes on without the job. */
async function giveUp(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  { error, summary }: { error: string; summary: string },
): Promise<Remedy> {
  const openEnded = steeringOf(evaluation.spec)?.openEnded;
  if (!openEnded) return { receipt: 'failed', error: summary };
  await store.leases.delete(lease);
  await openEnded.giveUp(store, evaluation, lease, error);
  return { receipt: 'dropped' };
}

/** Within a transaction on the evaluation, which the caller must then read again. */
export async function remedy(
  store: Store,
  evaluation: StoredEvaluation,
  before: Lease,
  failure: JobFailure,
  workers: readonly WorkerInfo[],
): Promise<Remedy> {
  const { worker, error } = failure;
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
  await store.leases.save(lease);

  if (strikes >= STRIKES.out) {
    const reason = failure.died ? 'it killed every worker that played it' : error;
    // With nothing played, nothing shows that this match is worse than the others.
    if (lease.pairing !== null && evaluation.played > 0)
      return { receipt: 'set-aside', matches: await setAside(store, evaluation, lease, reason) };
    const summary = `a job killed ${STRIKES.out} workers that had nothing else to do`;
    return giveUp(store, evaluation, lease, { error: summary, summary });
  }
  if (lease.pairing !== null && lease.samples > 1 && isSuspect(lease)) {
    await split(store, lease);
    return { receipt: 'split' };
  }
  const worn = failed && lease.failures >= MAX_FAILURES;
  if (worn && !(await othersMayDoBetter(store, evaluation, lease, workers))) {
    const summary = `a batch failed ${lease.failures} times: ${error}`;
    return giveUp(store, evaluation, lease, { error, summary });
  }
  return { receipt: 'retry' };
}
