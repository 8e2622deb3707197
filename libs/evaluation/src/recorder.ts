import type { Report } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import { BUILD_ONLY, type Lease, type Store, type StoredEvaluation } from '@ludus/store';
import { storeBatch, tallySamples, type Batch } from './batch-store.ts';
import { keepBuilds } from './bots/builds.ts';
import { halt, withdraw } from './halt.ts';
import { storeChecks } from './judging.ts';
import { Twins } from './reuse/twins.ts';
import { steeringOf } from './steerings.ts';

const MAX_FAILURES = 5;
const FIRST_RETRY_MS = 250;
/** One transaction reuses no more than a worker might report. The rest of its lease goes out again. */
const MAX_REUSED_BYTES = 2 ** 20;

/** `ignored`: the batch is stored already, or its evaluation is not running. `dropped`: a ladder goes on without it. */
export type Receipt = 'stored' | 'ignored' | 'retry' | 'failed' | 'rejected' | 'dropped';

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
    await keep({
      results,
      worker,
      attempt: ticket.attempt,
      replayFile: Buffer.from(replays, 'base64'),
    });
  } else {
    const twins = await Twins.of(store, evaluation, pairing);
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
async function closeSchedule(store: Store, { number, played }: StoredEvaluation): Promise<Lease[]> {
  const leases = await store.leases.all(number);
  for (const lease of leases) await store.leases.delete(lease);
  await store.pairings.close(number);
  await store.evaluations.update(number, { planned: played });
  return leases;
}

async function settleLease(
  store: Store,
  evaluation: StoredEvaluation,
  report: Report,
): Promise<{ receipt: Receipt; unwanted?: Lease[] }> {
  const lease = await store.leases.find(evaluation.number, report.ticket.lease);
  if (evaluation.status !== 'running' || !lease) return { receipt: 'ignored' };

  const steering = steeringOf(evaluation.spec);
  const endWith = async (receipt: Receipt, error: string): Promise<{ receipt: Receipt }> => {
    if (!steering?.openEnded) return { receipt };
    await store.leases.delete(lease);
    await steering.openEnded.giveUp(store, evaluation, lease, error);
    return { receipt: 'dropped' };
  };

  if (report.kind === 'failed') {
    if (!lease.issued || lease.attempt !== report.ticket.attempt) return { receipt: 'ignored' };
    const deadline = Date.now() + FIRST_RETRY_MS * 2 ** lease.failures;
    await store.leases.save({ ...lease, issued: 0, failures: lease.failures + 1, deadline });
    return lease.failures + 1 < MAX_FAILURES
      ? { receipt: 'retry' }
      : endWith('failed', report.error);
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
export async function recordReport(store: Store, queue: Queue, report: Report): Promise<Receipt> {
  const { evaluation: id } = report.ticket;
  const { receipt = 'ignored', unwanted } =
    (await store.withEvaluation(id, (store, evaluation) =>
      settleLease(store, evaluation, report),
    )) ?? {};
  if (receipt === 'failed' && report.kind === 'failed') {
    await halt(store, queue, id, receipt, `a batch failed ${MAX_FAILURES} times: ${report.error}`);
  } else if (receipt === 'rejected' && report.kind === 'checked') {
    await halt(store, queue, id, receipt, report.problem);
  } else if (receipt === 'stored') {
    if (unwanted) await withdraw(queue, id, unwanted);
    await queue.signal({ kind: 'changed' });
  }
  return receipt;
}
