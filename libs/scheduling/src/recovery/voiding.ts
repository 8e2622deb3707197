// The voiding is stored first. From then on no batch that it covers is stored or copied, so the
// evaluations can be rewound one at a time, and an order that is cut short can be given again.

import {
  InputError,
  deletedIn,
  type VoidRequest,
  type Voiding,
  type WorkerApi,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Store, StoredVoiding } from '@ludus/store';
import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { halt, wakeScheduler } from '../halt.ts';
import { reload, type KindRegistry, type Scheduled } from '../kind.ts';
import { closeSchedule } from '../recorder.ts';
import { strike } from './rewind.ts';
import { readWorkerRecords } from './suspects.ts';

/** What cannot be played again stays, or deleting a bot could cost another its mark or verdict. */
async function splitBatches(store: Store, evaluation: Scheduled, voiding: StoredVoiding) {
  const { number, kind, spec } = evaluation;
  const all = await store.workers.batchesUnder(voiding, number);
  const unplayable = new Set(
    (await store.pairings.ofEntrants(number, deletedIn(spec))).map(({ pairing }) => pairing),
  );
  const keepsAll = unplayable.size > 0 && kind.schedule === 'sequential';
  const stays = ({ pairing }: { pairing: number }) => keepsAll || unplayable.has(pairing);
  return {
    batches: all.filter((batch) => !stays(batch)),
    kept: all.filter(stays).reduce((sum, { matches }) => sum + matches, 0),
  };
}

/** Returns how many matches it has lost, how many of the worker's it has kept, and the successor that it has outdated. */
async function voidIn(store: Store, before: Scheduled, voiding: StoredVoiding) {
  const { batches, kept } = await splitBatches(store, before, voiding);
  if (batches.length === 0) return { lost: 0, kept };
  const { kind } = before;
  const end = await kind.rewind(
    store,
    await strike(store, before, voiding.id, batches),
    voiding.id,
    batches,
  );
  const now = await reload(store, before);
  if (end === 'over') await closeSchedule(store, now);
  else if (now.status === 'finished')
    await store.evaluations.update(now.number, { status: 'running', cancelAt: null });
  return { lost: now.voided - before.voided, kept, outdated: kind.successorOf(before) };
}

export class Workers implements WorkerApi {
  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly kinds: KindRegistry,
  ) {}

  async list() {
    return { workers: await readWorkerRecords(this.store, await this.queue.workers()) };
  }

  async void(worker: string, request: VoidRequest): Promise<Voiding> {
    const { store, queue } = this;
    const voiding = await this.makeVoiding(worker, request);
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
      const counts = await store.withEvaluation(id, async (store, row) =>
        voidIn(store, await this.kinds.open(store, row), voiding),
      );
      if (!counts) continue;
      lost.set(id, counts.lost);
      if (counts.outdated !== undefined) outdated.push(counts.outdated);
      if (counts.kept > 0) kept.push({ id, matches: counts.kept });
      // SQLite answers without yielding, and a server has other things to do.
      await nextTurn();
    }
    // An evaluation that plays on again will start a new successor when it ends.
    for (const id of outdated) await halt(store, queue, id);
    await wakeScheduler(queue);

    const evaluations = [];
    for (const [id, matches] of lost) {
      const status = (await store.evaluations.find('id', id))?.status;
      if (status && matches > 0) evaluations.push({ id, matches, status });
    }
    const matches = evaluations.reduce((sum, each) => sum + each.matches, 0);
    return { id: voiding.id, worker, dismissed, matches, evaluations, kept };
  }

  private async makeVoiding(worker: string, request: VoidRequest): Promise<StoredVoiding> {
    const at = Date.now();
    const since = request.since === undefined ? null : Date.parse(request.since);
    const until = request.until === undefined ? null : Math.min(Date.parse(request.until), at);
    if (since !== null && since >= (until ?? at))
      throw new InputError('the time to void must begin before it ends, and in the past');
    const evaluation =
      request.evaluation === undefined
        ? undefined
        : await this.store.evaluations.get(request.evaluation);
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
