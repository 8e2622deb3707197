import { rotationsIn, type Report } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import { halt } from './halt.ts';
import { storeChecks } from './judging.ts';
import { addSample, fingerprintOf, parseTally } from './tally.ts';

const MAX_FAILURES = 5;
const FIRST_RETRY_MS = 250;

type Played = Extract<Report, { kind: 'played' }>;

/** `ignored`: the batch is stored already, or its evaluation is not running. */
export type Receipt = 'stored' | 'ignored' | 'retry' | 'failed' | 'rejected';

async function storeResults(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  report: Played,
): Promise<void> {
  const { spec } = evaluation;
  const pairing = await store.pairings.find(evaluation.number, lease.pairing ?? -1);
  const rotations = rotationsIn(spec, pairing?.members ?? []);
  const size = rotations.length;
  // With an odd number of games, a judging's last sample has one match.
  const room = spec.kind === 'judge' ? spec.need.games - lease.firstSample * size : Infinity;
  const results = report.results.slice(0, room);
  const count = results.length === room ? Math.ceil(room / size) : results.length / size;
  if (!pairing || !Number.isInteger(count) || count > lease.samples) {
    throw new Error(`the report from ${report.worker} does not fit its batch`);
  }
  const samples = Array.from({ length: count }, (_, index) =>
    results.slice(index * size, (index + 1) * size),
  );

  await store.results.add({
    evaluation: evaluation.number,
    pairing: pairing.pairing,
    firstSample: lease.firstSample,
    firstRotation: rotations[0],
    worker: report.worker,
    attempt: report.ticket.attempt,
    samples,
    replayFile: Buffer.from(report.replays, 'base64'),
  });

  const fingerprints = samples.map(fingerprintOf);
  const unseen = await store.results.addFingerprints(
    evaluation.number,
    pairing.pairing,
    fingerprints,
  );
  const tally = parseTally(pairing.tally);
  samples.forEach((matches, index) => {
    addSample(
      tally,
      lease.firstSample + index,
      matches,
      !unseen.delete(fingerprints[index] ?? ''),
      rotations,
    );
  });
  await store.pairings.update(pairing, {
    tally: JSON.stringify(tally),
    samplesPlayed: pairing.samplesPlayed + count,
    sampleMs: Math.max(report.playMs / count, 0.001),
  });
  await store.evaluations.update(evaluation.number, {
    played: evaluation.played + results.length,
  });
  if (count < lease.samples) {
    await store.leases.add({
      ...lease,
      firstSample: lease.firstSample + count,
      samples: lease.samples - count,
    });
  }
}

async function settleLease(
  store: Store,
  evaluation: StoredEvaluation,
  report: Report,
): Promise<Receipt> {
  const lease = await store.leases.find(evaluation.number, report.ticket.lease);
  if (evaluation.status !== 'running' || !lease) return 'ignored';

  if (report.kind === 'failed') {
    if (!lease.issued || lease.attempt !== report.ticket.attempt) return 'ignored';
    const deadline = Date.now() + FIRST_RETRY_MS * 2 ** lease.failures;
    await store.leases.save({ ...lease, issued: 0, failures: lease.failures + 1, deadline });
    return lease.failures + 1 < MAX_FAILURES ? 'retry' : 'failed';
  }
  if (report.kind === 'checked' && report.problem !== null) return 'rejected';
  if (report.kind === 'played') await storeResults(store, evaluation, lease, report);
  else await storeChecks(store, evaluation, lease, report.checks ?? []);
  await store.leases.delete(lease);
  return 'stored';
}

/**
 * Stores a report's results exactly once. The lease is the token for that: the first report to find
 * it, from whichever attempt, deletes it in the transaction that stores the results.
 */
export async function recordReport(store: Store, queue: Queue, report: Report): Promise<Receipt> {
  const { evaluation: id } = report.ticket;
  const receipt =
    (await store.withEvaluation(id, (store, evaluation) =>
      settleLease(store, evaluation, report),
    )) ?? 'ignored';
  if (receipt === 'failed' && report.kind === 'failed') {
    await halt(store, queue, id, receipt, `a batch failed ${MAX_FAILURES} times: ${report.error}`);
  } else if (receipt === 'rejected' && report.kind === 'checked') {
    await halt(store, queue, id, receipt, report.problem);
  } else if (receipt === 'stored') {
    await queue.signal({ kind: 'changed' });
  }
  return receipt;
}
