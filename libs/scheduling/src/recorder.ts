import type { Report, Ticket, WorkerInfo } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import {
  covers,
  newBatchLease,
  type BatchLease,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import { placeBatch, storeBatches, type PlacedBatch } from './batch-log.ts';
import { settleCheck } from './checks.ts';
import { halt, withdraw, type Halt } from './halt.ts';
import type { KindRegistry, Scheduled } from './kind.ts';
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

/** What has come of reports that were recorded together. */
export interface Recording {
  /** In the order of the reports. */
  readonly receipts: readonly Receipt[];
  /** The evaluation may have its last word now, or a ladder its rest. */
  readonly isAtRest: boolean;
  readonly matchesSetAside: number;
}

interface Settlement extends Partial<Pick<Halt, 'error' | 'culprit'>> {
  readonly receipts: readonly Receipt[];
  readonly unwanted?: readonly Lease[];
  /** That were set aside. */
  readonly matches?: number;
  readonly hasMoreToPlay?: boolean;
}

export type PlayedReport = Extract<Report, { kind: 'played' }>;

/** What was played of one lease, or what another evaluation has of it. */
interface Delivery {
  readonly lease: BatchLease;
  readonly batches: readonly PlacedBatch[];
}

const countSamples = (batches: readonly PlacedBatch[]) =>
  batches.reduce((sum, { samples }) => sum + samples.length, 0);

const countMatches = (batches: readonly PlacedBatch[]) =>
  batches.flatMap(({ samples }) => samples).reduce((sum, { length }) => sum + length, 0);

function restOf({ lease, batches }: Delivery) {
  const done = countSamples(batches);
  return { ...lease, firstSample: lease.firstSample + done, samples: lease.samples - done };
}

/** Deletes the leases and appends their batches to the log. What is left of a lease goes out again. */
async function deliver(
  store: Store,
  before: Scheduled,
  deliveries: readonly Delivery[],
): Promise<Omit<Settlement, 'receipts'>> {
  await store.leases.delete(...deliveries.map(({ lease }) => lease));
  await store.leases.save(
    deliveries
      .map(restOf)
      .filter(({ samples }) => samples > 0)
      .map(newBatchLease),
  );
  const batches = deliveries.flatMap((delivery) => delivery.batches);
  if (batches.length === 0) return { hasMoreToPlay: true };

  await storeBatches(store, before, batches);
  for (const { pairing, samples } of batches) pairing.samplesPlayed += samples.length;
  await store.pairings.save(
    new Set(batches.map(({ pairing }) => pairing)),
    'samplesPlayed',
    'sampleMs',
  );
  const counts = {
    played: before.played + countMatches(batches),
    reused: before.reused + countMatches(batches.filter(({ source }) => source)),
  };
  await store.evaluations.update(before.number, counts);

  const evaluation = { ...before, ...counts };
  if ((await evaluation.kind.onStored(store, evaluation, batches)) === 'over')
    return { unwanted: await closeSchedule(store, evaluation) };
  return { hasMoreToPlay: evaluation.played < evaluation.planned };
}

const isCurrent = (lease: Lease, { ticket }: Report) =>
  lease.issued === 1 && lease.attempt === ticket.attempt;

async function settlePlayed(
  store: Store,
  evaluation: Scheduled,
  owed: Map<string, Lease>,
  reports: readonly (PlayedReport & OnLease)[],
): Promise<Settlement> {
  const { number } = evaluation;
  const numbers = [...owed.values()].flatMap((lease) =>
    lease.kind === 'batch' ? lease.pairing : [],
  );
  const pairings = await store.pairings.getAll(number, numbers);
  const voidings = await store.workers.voidings(reports.map(({ worker }) => worker));
  const dismissals = voidings.filter(({ until }) => until === null);

  const [receipts, deliveries]: [Receipt[], Delivery[]] = [[], []];
  for (const report of reports) {
    const { ticket, worker, results, replays, playMs } = report;
    const lease = owed.get(ticket.lease);
    if (!lease) {
      receipts.push('ignored');
      continue;
    }
    const pairing = lease.kind === 'batch' && pairings.get(lease.pairing);
    if (!pairing) throw new Error(`the report from ${worker} does not fit its check`);
    if (dismissals.some((each) => covers(each, { worker, origin: number, playedAt: Date.now() }))) {
      if (isCurrent(lease, report)) await store.leases.save([recalled(lease)]);
      receipts.push('voided');
      continue;
    }
    owed.delete(lease.id);
    // A bot may have broken the limits, so these must never be reused.
    if (report.unconfined) await store.pairings.withhold(pairing);
    const replayFile = Buffer.from(replays, 'base64');
    const batch = placeBatch(evaluation, pairing, lease, {
      results,
      worker,
      attempt: ticket.attempt,
      replayFile,
    });
    pairing.sampleMs = Math.max(playMs / batch.samples.length, 0.001);
    deliveries.push({ lease, batches: [batch] });
    receipts.push('stored');
  }
  return { receipts, ...(await deliver(store, evaluation, deliveries)) };
}

async function settleReusable(
  store: Store,
  evaluation: Scheduled,
  lease: BatchLease,
): Promise<Settlement> {
  const pairing = await store.pairings.get(lease);
  const source = await ReuseSource.of(store, evaluation, pairing);
  const delivery = { lease, batches: [] as PlacedBatch[] };
  for (let bytes = 0, rest = lease; rest.samples > 0 && bytes < MAX_REUSED_BYTES;) {
    const batch = await source.batchAt(rest.firstSample, rest.samples);
    if (!batch) break;
    delivery.batches.push(placeBatch(evaluation, pairing, rest, batch));
    bytes += batch.replayFile.length;
    rest = restOf(delivery);
  }
  return { receipts: ['stored'], ...(await deliver(store, evaluation, [delivery])) };
}

/** Leaves the evaluation with what it has played, and returns the leases that are no longer wanted. */
export async function closeSchedule(
  store: Store,
  { number, played }: StoredEvaluation,
): Promise<Lease[]> {
  const leases = await store.leases.all(number);
  await store.leases.deleteAll(number);
  await store.pairings.close(number);
  await store.evaluations.update(number, { planned: played, setAside: [] });
  return leases;
}

async function settleOther(
  store: Store,
  evaluation: Scheduled,
  lease: Lease | undefined,
  report: Exclude<Report, PlayedReport>,
  workers: readonly WorkerInfo[],
): Promise<Settlement> {
  if (!lease || (report.kind === 'failed' && !isCurrent(lease, report)))
    return { receipts: ['ignored'] };
  if (report.kind === 'reusable') {
    if (lease.kind === 'batch') return settleReusable(store, evaluation, lease);
    throw new Error('a check was reported as reusable');
  }
  const { receipt, ...more } = await (report.kind === 'failed'
    ? remedy(store, evaluation, lease, { ...report, died: false }, workers)
    : settleCheck(store, evaluation, lease, report));
  return { receipts: [receipt], ...more };
}

interface OnLease {
  readonly ticket: Extract<Ticket, { kind: 'lease' }>;
}

/** What one transaction takes: any report by itself, or results of one evaluation. */
export type Reports = readonly [Report] | readonly [PlayedReport, ...PlayedReport[]];

/**
 * Stores each report's results exactly once. The lease is the token for that: the first report to find
 * it, from whichever attempt, deletes it in the transaction that stores the results.
 */
export async function recordReports(
  store: Store,
  queue: Queue,
  kinds: KindRegistry,
  reports: Reports,
): Promise<Recording> {
  const [first] = reports;
  const { ticket } = first;
  if (ticket.kind === 'repeat') {
    await recordRepeat(store, ticket.repeat, first);
    return { receipts: ['repeated'], isAtRest: false, matchesSetAside: 0 };
  }
  const { evaluation: id } = ticket;
  const own = reports as readonly (PlayedReport & OnLease)[];
  // Asked before the transaction, which must not wait for Redis.
  const workers = first.kind === 'failed' ? await queue.workers() : [];
  const settlement = await store.withEvaluation(id, async (store, row) => {
    if (row.status !== 'running') return undefined;
    const owed = await store.leases.find(
      row.number,
      own.map((report) => report.ticket.lease),
    );
    if (owed.size === 0) return undefined;
    const evaluation = await kinds.open(store, row);
    return first.kind === 'played'
      ? settlePlayed(store, evaluation, owed, own)
      : settleOther(store, evaluation, owed.get(ticket.lease), first, workers);
  });
  const ignored: Settlement = { receipts: reports.map(() => 'ignored'), hasMoreToPlay: true };
  const { receipts, unwanted, matches = 0, hasMoreToPlay, ...cause } = settlement ?? ignored;
  const [receipt] = receipts;
  if (receipt === 'failed' || receipt === 'rejected')
    await halt(store, queue, id, { status: receipt, ...cause });
  for (const worker of new Set(
    own.filter((_, at) => receipts[at] === 'voided').map((each) => each.worker),
  ))
    await queue.signal({ kind: 'dismissed', worker });
  if (unwanted) await withdraw(queue, id, unwanted);
  return { receipts, isAtRest: !hasMoreToPlay, matchesSetAside: matches };
}
