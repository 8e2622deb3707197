import type { Report, WorkerInfo } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import { recalled } from '@ludus/scheduling';
import { BUILD_ONLY, type Lease, type Store, type StoredEvaluation } from '@ludus/store';
import { keepBuilds } from '../bots/builds.ts';
import { steeringOf } from '../kinds/index.ts';
import { storeChecks } from '../kinds/judging/plan.ts';
import { isRepeat, recordRepeat } from '../repeats.ts';
import { storeBatch, tallySamples, type Batch } from './batch-store.ts';
import { halt, withdraw } from './halt.ts';
import { remedy, type Remedy } from './recovery/failures.ts';
import { ReuseSource } from './reuse.ts';

/** One transaction reuses no more than a worker might report. The rest of its lease goes out again. */
const MAX_REUSED_BYTES = 2 ** 20;

/**
 * `ignored`: the batch is stored already, or its evaluation is not running. `voided`: its worker has been
 * dismissed. `dropped`: a ladder goes on without it. `repeated`: a stored match, played again for its logs.
 */
export type Receipt = 'stored' | 'ignored' | 'voided' | 'rejected' | 'repeated' | Remedy['receipt'];

interface Settlement {
  readonly receipt: Receipt;
  readonly unwanted?: Lease[];
  readonly error?: string;
  /** That were set aside. */
  readonly matches?: number;
}

/** Returns the evaluation as it then stands. */
async function storeResults(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  report: Extract<Report, { kind: 'played' | 'reusable' }>,
): Promise<StoredEvaluation> {
  const pairing = await store.pairings.find(evaluation.number, lease.pairing ?? -1);
  if (!pairing) throw new Error(`the report from ${report.worker} does not fit its batch`);
  const rest = { ...lease };
  let matches = 0;
  const keep = async (batch: Batch) => {
    const samples = await storeBatch(store, evaluation, pairing, rest, batch);
    if (!steeringOf(evaluation.spec)?.talliesInOrder)
      await tallySamples(store, evaluation, pairing, rest.firstSample, samples);
    matches += samples.reduce((sum, { length }) => sum + length, 0);
    rest.firstSample += samples.length;
    rest.samples -= samples.length;
  };

  if (report.kind === 'played') {
    const { results, worker, ticket, replays } = report;
    // A bot may have broken the limits, so these must not become a judging's.
    if (report.unconfined) await store.pairings.withhold(pairing);
    await keep({
      results,
      worker,
      attempt: ticket.attempt,
      replayFile: Buffer.from(replays, 'base64'),
    });
  } else {
    const twins = await ReuseSource.of(store, evaluation, pairing);
    for (let bytes = 0; rest.samples > 0 && bytes < MAX_REUSED_BYTES;) {
      const batch = await twins.batchAt(rest.firstSample, rest.samples);
      if (!batch) break;
      await keep(batch);
      bytes += batch.replayFile.length;
    }
  }

  const samples = lease.samples - rest.samples;
  await store.pairings.update(pairing, {
    samplesPlayed: pairing.samplesPlayed + samples,
    ...(report.kind === 'played' && { sampleMs: Math.max(report.playMs / samples, 0.001) }),
  });
  const counts = {
    played: evaluation.played + matches,
    reused: evaluation.reused + (report.kind === 'played' ? 0 : matches),
  };
  await store.evaluations.update(evaluation.number, counts);
  if (rest.samples > 0) await store.leases.add(rest);
  return { ...evaluation, ...counts };
}

/** Leaves the evaluation with what it has played, and returns the leases that are no longer wanted. */
export async function closeSchedule(
  store: Store,
  { number, played }: StoredEvaluation,
): Promise<Lease[]> {
  const leases = await store.leases.all(number);
  for (const lease of leases) await store.leases.delete(lease);
  await store.pairings.close(number);
  await store.evaluations.update(number, { planned: played, setAside: [] });
  return leases;
}

async function settleLease(
  store: Store,
  evaluation: StoredEvaluation,
  report: Report,
  workers: readonly WorkerInfo[],
): Promise<Settlement> {
  const lease = await store.leases.find(evaluation.number, report.ticket.lease);
  if (evaluation.status !== 'running' || !lease) return { receipt: 'ignored' };

  const steering = steeringOf(evaluation.spec);
  const endWith = async (receipt: Receipt, error: string): Promise<Settlement> => {
    if (!steering?.openEnded) return { receipt, error };
    await store.leases.delete(lease);
    await steering.openEnded.giveUp(store, evaluation, lease, error);
    return { receipt: 'dropped' };
  };

  const current = lease.issued === 1 && lease.attempt === report.ticket.attempt;
  if (report.kind === 'failed') {
    const { worker, error, stage = 'play' } = report;
    const failure = { worker, error, stage, died: false };
    return current ? remedy(store, evaluation, lease, failure, workers) : { receipt: 'ignored' };
  }
  const origin = { worker: report.worker, origin: evaluation.number, playedAt: Date.now() };
  if (report.kind === 'played' && (await store.workers.findVoiding(origin))?.until === null) {
    if (current) await store.leases.save(recalled(lease));
    return { receipt: 'voided' };
  }
  if (report.kind === 'checked' && lease.pairing === null)
    await keepBuilds(store, evaluation, lease, report);
  if (evaluation.requestHash === BUILD_ONLY) {
    await store.evaluations.delete(evaluation.number);
    return { receipt: 'stored' };
  }
  if (report.kind === 'checked' && report.problem !== null)
    return endWith('rejected', report.problem);
  await store.leases.delete(lease);
  if (report.kind === 'checked') {
    const { checks = [] } = report;
    await (steering?.openEnded?.checked(store, evaluation, lease, checks) ??
      storeChecks(store, evaluation, lease, checks));
    return { receipt: 'stored' };
  }
  const now = await storeResults(store, evaluation, lease, report);
  const stored = { lease, matches: now.played - evaluation.played };
  if ((await steering?.advance(store, now, stored)) !== 'over') return { receipt: 'stored' };
  return { receipt: 'stored', unwanted: await closeSchedule(store, now) };
}

/**
 * Stores a report's results exactly once. The lease is the token for that: the first report to find
 * it, from whichever attempt, deletes it in the transaction that stores the results.
 */
export async function recordReport(
  store: Store,
  queue: Queue,
  report: Report,
  onSetAside?: (matches: number) => void,
): Promise<Receipt> {
  if (isRepeat(report.ticket)) return recordRepeat(store, report).then(() => 'repeated');
  const { evaluation: id } = report.ticket;
  // Asked before the transaction, which must not wait for Redis.
  const workers = report.kind === 'failed' ? await queue.workers() : [];
  const { receipt, unwanted, error, matches }: Settlement = (await store.withEvaluation(
    id,
    (store, evaluation) => settleLease(store, evaluation, report, workers),
  )) ?? { receipt: 'ignored' };
  if (receipt === 'failed' || receipt === 'rejected') await halt(store, queue, id, receipt, error);
  if (receipt === 'voided') await queue.signal({ kind: 'dismissed', worker: report.worker });
  if (matches) onSetAside?.(matches);
  if (unwanted) await withdraw(queue, id, unwanted);
  if (receipt === 'stored') await queue.signal({ kind: 'changed' });
  return receipt;
}
