// The voiding is stored first. From then on no batch that it covers is stored or copied, so the
// evaluations can be mended one at a time, and an order that is cut short can be given again.

import { InputError, type VoidRequest, type Voiding, type WorkerApi } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Store, StoredEvaluation, StoredVoiding } from '@ludus/store';
import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { deletedIn, pairingsOf } from '../../bots/unplayable.ts';
import { requireEvaluation } from '../../evaluations.ts';
import { halt } from '../halt.ts';
import { closeSchedule } from '../recorder.ts';
import { feedComparison } from '../../kinds/comparison/steering.ts';
import { steeringOf } from '../../kinds/index.ts';
import { loadClosing } from '../../kinds/tuning/steering.ts';
import { rewind } from './rewind.ts';
import { readWorkerRecords } from './suspects.ts';

/** What cannot be played again stays, or deleting a bot could cost another its mark or verdict. */
async function splitBatches(store: Store, evaluation: StoredEvaluation, voiding: StoredVoiding) {
  const { number, spec } = evaluation;
  const all = await store.workers.batchesUnder(voiding, number);
  const unplayable = await pairingsOf(store, number, deletedIn(evaluation));
  // Their later matches depend on the earlier ones.
  const keepsAll = unplayable.size > 0 && steeringOf(spec)?.talliesInOrder === true;
  const stays = ({ pairing }: { pairing: number }) => keepsAll || unplayable.has(pairing);
  return {
    batches: all.filter((batch) => !stays(batch)),
    kept: all.filter(stays).reduce((sum, { matches }) => sum + matches, 0),
  };
}

/** Returns how many matches it has lost, and how many of the worker's it has kept. */
async function mend(store: Store, id: string, voiding: StoredVoiding) {
  const counts = await store.withEvaluation(id, async (store, before) => {
    const { batches, kept } = await splitBatches(store, before, voiding);
    if (batches.length === 0) return { lost: 0, kept };
    await rewind(store, before, voiding.id, batches);
    const now = await requireEvaluation(store, id);
    const { spec } = now;
    // What is voided may all lie beyond a comparison's verdict.
    if (spec.kind === 'compare' && (await feedComparison(store, { ...now, spec })) === 'over')
      await closeSchedule(store, now);
    else if (now.status === 'finished')
      await store.evaluations.update(now.number, { status: 'running', cancelAt: null });
    return { lost: now.voided - before.voided, kept };
  });
  return counts ?? { lost: 0, kept: 0 };
}

export class Workers implements WorkerApi {
  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
  ) {}

  async list() {
    return { workers: await readWorkerRecords(this.store, await this.queue.workers()) };
  }

  async void(worker: string, request: VoidRequest): Promise<Voiding> {
    const { store, queue } = this;
    const voiding = await this.order(worker, request);
    const dismissed = voiding.until === null;
    await store.workers.addVoiding(voiding);
    // If this is lost, the refusal of its next report sends another.
    if (dismissed) await queue.signal({ kind: 'dismissed', worker }).catch(() => undefined);
    // Waits out the transactions that began before the voiding was stored.
    for (const { id } of await store.evaluations.running())
      await store.withEvaluation(id, () => Promise.resolve());

    const lost = new Map<string, number>();
    const kept = [];
    const outdated = [];
    for (const id of await store.workers.evaluationsUnder(voiding)) {
      const closing = await loadClosing(store, id);
      const counts = await mend(store, id, voiding);
      lost.set(id, counts.lost);
      if (counts.lost > 0) outdated.push(closing);
      if (counts.kept > 0) kept.push({ id, matches: counts.kept });
      // SQLite answers without yielding, and a server has other things to do.
      await nextTurn();
    }
    // A tuning ends with a new comparison, of the values that it then finds.
    for (const closing of outdated) if (closing) await halt(store, queue, closing.id, 'cancelled');
    await queue.signal({ kind: 'changed' }).catch(() => undefined);

    const evaluations = [];
    for (const [id, matches] of lost) {
      const status = (await store.evaluations.find('id', id))?.status;
      if (status && matches > 0) evaluations.push({ id, matches, status });
    }
    const matches = evaluations.reduce((sum, each) => sum + each.matches, 0);
    return { id: voiding.id, worker, dismissed, matches, evaluations, kept };
  }

  private async order(worker: string, request: VoidRequest): Promise<StoredVoiding> {
    const at = Date.now();
    const since = request.since === undefined ? null : Date.parse(request.since);
    const until = request.until === undefined ? null : Math.min(Date.parse(request.until), at);
    if (since !== null && since >= (until ?? at))
      throw new InputError('the time to void must begin before it ends, and in the past');
    const evaluation =
      request.evaluation === undefined
        ? undefined
        : await requireEvaluation(this.store, request.evaluation);
    if (!(await this.store.workers.isKnown(worker))) {
      throw new InputError(
        `no worker called "${worker}" has a stored result; "ludus workers" lists them`,
        'not-found',
      );
    }
    const id = randomBytes(8).toString('hex');
    return { id, worker, origin: evaluation?.number ?? null, since, until, at };
  }
}
