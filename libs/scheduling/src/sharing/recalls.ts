// Takes jobs back from the queue and from workers. None of this counts against a job, a bot or a worker.

import type { Ticket } from '@ludus/contracts';
import { jobId, type Queue } from '@ludus/queue';
import type { Store } from '@ludus/store';
import { historyOf, recalled, withHistory, type Attempted } from '../recovery/history.ts';
import type { Bid } from './bids.ts';
import type { Recall } from './giving-way.ts';

function takenBack<Row extends Attempted>(row: Row, { rival, pauseMs }: Recall): Row {
  const gaveWayTo = [...historyOf(row).gaveWayTo, ...(rival === undefined ? [] : [rival])];
  return withHistory(recalled(row, pauseMs && Date.now() + pauseMs), { gaveWayTo });
}

/** Another scheduler may have come first, or the job's report. */
const isOut = <Row extends Attempted>(row: Row | undefined, { attempt }: Ticket): row is Row =>
  row?.issued === 1 && row.attempt === attempt;

async function recallRepeat(store: Store, id: string, recall: Recall): Promise<void> {
  const repeat = await store.repeats.find(id);
  if (!isOut(repeat, recall.job.ticket)) return;
  const { issued, deadline, history } = takenBack(repeat, recall);
  await store.repeats.change(repeat, { issued, deadline, history });
}

/** Of one evaluation, by the leases' ids. */
function recallLeases(store: Store, id: string, recalls: ReadonlyMap<string, Recall>) {
  return store.withEvaluation(id, async (store, { number }) => {
    const changed = (await store.leases.all(number)).flatMap((lease) => {
      const recall = recalls.get(lease.id);
      return recall && isOut(lease, recall.job.ticket) ? takenBack(lease, recall) : [];
    });
    await store.leases.save(changed);
  });
}

/** Those in the queue go first, or they would move into the slots that the rest leave. */
export async function withdrawJobs(
  queue: Queue,
  jobs: readonly { lane: string; ticket: Ticket }[],
): Promise<void> {
  if (jobs.length === 0) return;
  await Promise.all(jobs.map(({ lane, ticket }) => queue.removeJobs(lane, [ticket])));
  await queue.signal({ kind: 'withdrawn', tickets: jobs.map(({ ticket }) => ticket) });
}

/** Each lease keeps its range, so the same samples are played again under their own numbers. */
export async function carryOutRecalls(store: Store, queue: Queue, recalls: readonly Recall[]) {
  const byEvaluation = new Map<string, Map<string, Recall>>();
  for (const recall of recalls) {
    const { ticket } = recall.job;
    if (ticket.kind === 'repeat') await recallRepeat(store, ticket.repeat, recall);
    else {
      const own = byEvaluation.get(ticket.evaluation) ?? new Map<string, Recall>();
      byEvaluation.set(ticket.evaluation, own.set(ticket.lease, recall));
    }
  }
  for (const [id, own] of byEvaluation) await recallLeases(store, id, own);
  await withdrawJobs(
    queue,
    recalls.map(({ job }) => job),
  );
}

/**
 * A signal may be lost, or come just before its job, which would then hold a slot on nobody's account.
 * `held` must have been read before the bids were, or a new job would be taken for such a stray.
 */
export async function dropStrays(queue: Queue, held: readonly Ticket[], bids: readonly Bid[]) {
  if (held.length === 0) return;
  const wanted = new Set(bids.flatMap(({ jobs }) => jobs.map(({ ticket }) => jobId(ticket))));
  const tickets = held.filter((ticket) => !wanted.has(jobId(ticket)));
  if (tickets.length > 0) await queue.signal({ kind: 'withdrawn', tickets });
}
