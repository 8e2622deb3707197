import type { BotCheck, Report, WorkerInfo } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import {
  versionOf,
  type BatchLease,
  type CheckLease,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import { storeBatch, type Batch } from './batch-log.ts';
import { halt, withdraw, type Halt } from './halt.ts';
import type { KindRegistry, Sample, Scheduled } from './kind.ts';
import { botsOfCheck } from './lanes.ts';
import { remedy, type Remedy } from './recovery/failures.ts';
import { recalled } from './recovery/history.ts';
import { recordRepeat } from './repeat-jobs.ts';
import { ReuseSource } from './reuse.ts';

/** One transaction reuses no more than a worker might report. The rest of its lease goes out again. */
const MAX_REUSED_BYTES = 2 ** 20;

/**
 * `ignored`: the batch is stored already, or its evaluation is not running. `voided`: its worker has been
 * dismissed. `dropped`: its evaluation goes on without it. `repeated`: a stored match, played again for its logs.
 */
export type Receipt = 'stored' | 'ignored' | 'voided' | 'rejected' | 'repeated' | Remedy['receipt'];

interface Settlement extends Partial<Pick<Halt, 'error' | 'culprit'>> {
  readonly receipt: Receipt;
  readonly unwanted?: Lease[];
  /** That were set aside. */
  readonly matches?: number;
}

/** Appends what was played, or what another evaluation has, to the log. What is left of the lease goes out again. */
async function storeResults(
  store: Store,
  before: Scheduled,
  lease: BatchLease,
  report: Extract<Report, { kind: 'played' | 'reusable' }>,
): Promise<Settlement> {
  const pairing = await store.pairings.get(lease);
  const samples: Sample[] = [];
  const rest = () => ({
    ...lease,
    firstSample: lease.firstSample + samples.length,
    samples: lease.samples - samples.length,
  });
  const keep = async (batch: Batch) =>
    samples.push(...(await storeBatch(store, before, pairing, rest(), batch)));

  if (report.kind === 'played') {
    const { results, worker, ticket, replays } = report;
    // A bot may have broken the limits, so these must never be reused.
    if (report.unconfined) await store.pairings.withhold(pairing);
    await keep({
      results,
      worker,
      attempt: ticket.attempt,
      replayFile: Buffer.from(replays, 'base64'),
    });
  } else {
    const source = await ReuseSource.of(store, before, pairing);
    for (let bytes = 0; samples.length < lease.samples && bytes < MAX_REUSED_BYTES;) {
      const batch = await source.batchAt(rest().firstSample, rest().samples);
      if (!batch) break;
      await keep(batch);
      bytes += batch.replayFile.length;
    }
  }

  const pace = {
    samplesPlayed: pairing.samplesPlayed + samples.length,
    ...(report.kind === 'played' && { sampleMs: Math.max(report.playMs / samples.length, 0.001) }),
  };
  await store.pairings.update(pairing, pace);
  const matches = samples.reduce((sum, { length }) => sum + length, 0);
  const counts = {
    played: before.played + matches,
    reused: before.reused + (report.kind === 'played' ? 0 : matches),
  };
  await store.evaluations.update(before.number, counts);
  if (samples.length < lease.samples) await store.leases.addBatch(rest());
  if (samples.length === 0) return { receipt: 'stored' };

  const evaluation = { ...before, ...counts };
  const stored = { pairing: { ...pairing, ...pace }, firstSample: lease.firstSample, samples };
  if ((await evaluation.kind.onStored(store, evaluation, stored)) !== 'over')
    return { receipt: 'stored' };
  return { receipt: 'stored', unwanted: await closeSchedule(store, evaluation) };
}

/** Each version keeps what its last check said. */
async function keepBuilds(
  store: Store,
  evaluation: Scheduled,
  lease: CheckLease,
  checks: readonly BotCheck[],
) {
  const builds = botsOfCheck(evaluation, lease).flatMap(({ bot }, index) => {
    const [key, check] = [{ game: evaluation.game, ...versionOf(bot) }, checks[index]];
    return check && key.version > 0 ? { bot, key, ...check } : [];
  });
  // In one order, or two evaluations of the same bots could each wait for a row that the other holds.
  builds.sort((one, other) => (one.bot < other.bot ? -1 : 1));
  for (const { key, problem, buildOutput } of builds)
    await store.builds.save(key, problem !== null, problem ?? buildOutput);
}

/** A batch is reported in this way too, if a user's game has broken in it. */
async function settleCheck(
  store: Store,
  evaluation: Scheduled,
  lease: Lease,
  { problem: error, culprit, checks }: Extract<Report, { kind: 'checked' }>,
): Promise<Settlement> {
  const { kind } = evaluation;
  if (lease.kind === 'check') await keepBuilds(store, evaluation, lease, checks);
  if (error !== null) {
    if (await kind.onUnplayable(store, evaluation, lease, { error })) return { receipt: 'dropped' };
    const isAboutBot = lease.kind === 'check' && culprit !== undefined;
    return {
      receipt: 'rejected',
      error,
      ...(isAboutBot && { culprit: lease.firstEntrant + culprit }),
    };
  }
  if (lease.kind !== 'check') throw new Error('a batch was reported as checked');
  await store.leases.delete(lease);
  await kind.onChecked(store, evaluation, lease, checks);
  return { receipt: 'stored' };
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
  evaluation: Scheduled,
  lease: Lease,
  report: Report,
  workers: readonly WorkerInfo[],
): Promise<Settlement> {
  const current = lease.issued === 1 && lease.attempt === report.ticket.attempt;
  if (report.kind === 'failed')
    return current
      ? remedy(store, evaluation, lease, { ...report, died: false }, workers)
      : { receipt: 'ignored' };
  if (report.kind === 'checked') return settleCheck(store, evaluation, lease, report);
  if (lease.kind !== 'batch')
    throw new Error(`the report from ${report.worker} does not fit its check`);

  const origin = { worker: report.worker, origin: evaluation.number, playedAt: Date.now() };
  if (report.kind === 'played' && (await store.workers.findVoiding(origin))?.until === null) {
    if (current) await store.leases.save(recalled(lease));
    return { receipt: 'voided' };
  }
  await store.leases.delete(lease);
  return storeResults(store, evaluation, lease, report);
}

/**
 * Stores a report's results exactly once. The lease is the token for that: the first report to find
 * it, from whichever attempt, deletes it in the transaction that stores the results.
 */
export async function recordReport(
  store: Store,
  queue: Queue,
  kinds: KindRegistry,
  report: Report,
  onSetAside?: (matches: number) => void,
): Promise<Receipt> {
  const { ticket } = report;
  if (ticket.kind === 'repeat')
    return recordRepeat(store, ticket.repeat, report).then(() => 'repeated');
  const { evaluation: id } = ticket;
  // Asked before the transaction, which must not wait for Redis.
  const workers = report.kind === 'failed' ? await queue.workers() : [];
  const settlement = await store.withEvaluation(id, async (store, row) => {
    const lease =
      row.status === 'running' ? await store.leases.find(row.number, ticket.lease) : undefined;
    return lease && settleLease(store, await kinds.open(store, row), lease, report, workers);
  });
  const { receipt, unwanted, matches, ...cause }: Settlement = settlement ?? { receipt: 'ignored' };
  if (receipt === 'failed' || receipt === 'rejected')
    await halt(store, queue, id, { status: receipt, ...cause });
  if (receipt === 'voided') await queue.signal({ kind: 'dismissed', worker: report.worker });
  if (matches) onSetAside?.(matches);
  if (unwanted) await withdraw(queue, id, unwanted);
  if (receipt === 'stored') await queue.signal({ kind: 'changed' });
  return receipt;
}
