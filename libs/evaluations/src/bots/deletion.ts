// A deletion is stored first, which locks the bot. It is then erased from one evaluation at a time, and its
// versions go last. Every step can be taken twice, so any process may finish what another has begun.

import { InputError, anonymousName, type BotDeletion, type Quotas } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import {
  BUILD_ONLY,
  type BotKey,
  type Deletion,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import pLimit, { type LimitFunction } from 'p-limit';
import { requireEvaluation } from '../evaluations.ts';
import { ticketOf } from '../scheduling/lanes.ts';
import { eraseFromSums, isVersionOf, renameBot } from './anonymize.ts';
import { eraseFromMatches } from './erase-matches.ts';
import { countMatches } from './record.ts';
import { goOnWithoutDeleted, leaveLadder } from './unplayable.ts';
import { findWaitedFor } from './waiting.ts';

type Step = (store: Store, evaluation: StoredEvaluation) => Promise<Lease[]>;

class EnteredMeanwhile extends Error {}

/** By deletion. However often it is asked for, a process goes through a bot's matches once. */
const turns = new WeakMap<Store, Map<number, LimitFunction>>();

async function inTurn<Value>(store: Store, { number }: Deletion, work: () => Promise<Value>) {
  const limits = turns.get(store) ?? new Map<number, LimitFunction>();
  const limit = limits.get(number) ?? pLimit(1);
  turns.set(store, limits.set(number, limit));
  return limit(() =>
    work().finally(() => {
      if (limit.pendingCount === 0) limits.delete(number);
    }),
  );
}

/** Carries out one deletion. */
class Eraser {
  private readonly anonymous: BotKey;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly deletion: Deletion,
    private readonly signal?: AbortSignal,
  ) {
    this.anonymous = { game: deletion.game, name: anonymousName(deletion.number) };
  }

  /** Returns the evaluations that it waits for. With none, the bot is erased. */
  run(): Promise<BotDeletion['waitingFor']> {
    return inTurn(this.store, this.deletion, async () => {
      if (!(await this.store.deletions.isPending(this.deletion))) return [];
      await this.leaveLadders();
      return this.erase();
    });
  }

  /** It leaves ladders at once, even if the rest must wait. */
  private async leaveLadders(): Promise<void> {
    const { store, deletion } = this;
    for (const { id, kind } of await store.entries.unfinishedWith(deletion)) {
      if (kind !== 'ladder') continue;
      await this.change(id, (store, ladder) => {
        const own = ladder.spec.entrants.flatMap((entrant, index) =>
          isVersionOf(deletion, entrant) ? index : [],
        );
        return leaveLadder(store, ladder, new Set(own));
      });
    }
  }

  private async erase(): Promise<BotDeletion['waitingFor']> {
    const { store, queue, deletion } = this;
    for (;;) {
      const waitedFor = await findWaitedFor(store, deletion);
      if (waitedFor.length > 0)
        return waitedFor.map(({ id, kind, status }) => ({ id, kind, status }));
      for (const { id } of await store.entries.evaluationsOf(deletion))
        await this.change(id, (store, evaluation) => this.takeOut(store, evaluation));
      await this.eraseMatches();
      if (await this.dropVersions()) break;
    }
    // Workers also ask by themselves, and the scheduler's next tick finds every change.
    await queue.signal({ kind: 'erased' }).catch(() => undefined);
    return [];
  }

  /** From here on, no batch with the bot is stored or reused. */
  private async takeOut(store: Store, evaluation: StoredEvaluation): Promise<Lease[]> {
    const { id, number, requestHash } = evaluation;
    if (requestHash === BUILD_ONLY) {
      const leases = await store.leases.all(number);
      await store.evaluations.delete(number);
      return leases;
    }
    await renameBot(store, evaluation, this.deletion);
    await eraseFromSums(store, id);
    return goOnWithoutDeleted(store, await requireEvaluation(store, id));
  }

  private async eraseMatches(): Promise<void> {
    const { store, anonymous, signal } = this;
    const entries = await store.entries.entriesOf(anonymous);
    for (const evaluation of await store.entries.evaluationsOf(anonymous)) {
      const own = entries.filter((entry) => entry.evaluation === evaluation.number);
      const entrants = own.map(({ entrant }) => entrant);
      await eraseFromMatches(store, evaluation, entrants, signal);
      // A rebuild or a voiding may have summed the matches again before they were erased.
      await store.withEvaluation(evaluation.id, (store, { id }) => eraseFromSums(store, id));
    }
  }

  /** Says no if a tuning has begun its closing comparison meanwhile. */
  private dropVersions(): Promise<boolean> {
    const { deletion } = this;
    return this.store
      .transaction(async (store) => {
        if (!(await store.deletions.close(deletion))) return true;
        await store.erasure.dropBot(deletion);
        await store.scrubber.request();
        if ((await store.entries.evaluationsOf(deletion)).length > 0) throw new EnteredMeanwhile();
        return true;
      })
      .catch((error: unknown) => {
        if (error instanceof EnteredMeanwhile) return false;
        throw error;
      });
  }

  /** Takes the step in a transaction, and then calls off the jobs of the leases that it returns. */
  private async change(id: string, step: Step): Promise<void> {
    const { store, queue, deletion } = this;
    this.signal?.throwIfAborted();
    const unwanted = await store.withEvaluation(id, async (store, evaluation) =>
      (await store.deletions.isPending(deletion)) ? step(store, evaluation) : [],
    );
    try {
      for (const lease of unwanted?.filter(({ issued }) => issued) ?? []) {
        const ticket = ticketOf({ id }, lease);
        await queue.removeJobs(lease.lane, [ticket]);
        await queue.signal({ kind: 'taken-over', ticket });
      }
    } catch {
      // This only saves work: without it the batches are played, and their reports ignored.
    }
  }
}

/** Asking again for a bot that waits says what it still waits for. `deleter` is a member, or null for an admin. */
export async function deleteBot(
  store: Store,
  queue: Queue,
  bot: BotKey,
  deleter: string | null,
  { memberMb }: Quotas,
): Promise<BotDeletion> {
  const opened = await store.transaction(async (store) => {
    const deletion = await store.deletions.open(bot, deleter, memberMb * 2 ** 20);
    return deletion && { deletion, versions: await store.bots.countVersions(bot) };
  });
  if (!opened) throw new InputError(`the bot "${bot.name}" has just been deleted`, 'not-found');
  const { deletion, versions } = opened;
  const waitingFor = await new Eraser(store, queue, deletion).run();

  const anonymous = anonymousName(deletion.number);
  const now = waitingFor.length > 0 ? bot : { game: bot.game, name: anonymous };
  const evaluations = await store.entries.playedIn(now, 2 ** 31 - 1, 2 ** 31 - 1);
  return {
    versions,
    matches: await countMatches(store, now),
    anonymousName: anonymous,
    waitingFor,
    changedEvaluations: evaluations.map(({ id }) => id),
    deletedEvaluations: [],
  };
}

/** Erases each deleted bot that need wait no more, and scrubs the store. One that fails does not hold up the rest. */
export async function finishDeletions(
  store: Store,
  queue: Queue,
  signal?: AbortSignal,
): Promise<void> {
  const failures: unknown[] = [];
  for (const deletion of await store.deletions.pending()) {
    try {
      await new Eraser(store, queue, deletion, signal).run();
    } catch (error) {
      if (signal?.aborted) return;
      failures.push(error);
    }
  }
  await store.scrubber.run(signal);
  if (failures.length > 0) throw failures[0];
}
