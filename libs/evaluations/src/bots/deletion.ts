// A deletion is stored first, which locks the bot. It is then erased from one evaluation at a time, and its
// versions go last. Every step can be taken twice, so any process may finish what another has begun.

import {
  InputError,
  anonymousName,
  whyUnresumable,
  type BotDeletion,
  type Quotas,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import { reload, ticketOf } from '@ludus/scheduling';
import type { BotKey, Deletion, Lease, Store, UnfinishedEvaluation } from '@ludus/store';
import pLimit, { type LimitFunction } from 'p-limit';
import { dropUnplayable } from '../evaluations.ts';
import { KINDS, Kinds } from '../kinds/index.ts';
import type { Opened } from '../kinds/kind.ts';
import { eraseFromSums, renameBot } from './anonymize.ts';
import { isVersionOf } from './anonymous-names.ts';
import { eraseFromMatches } from './erase-matches.ts';
import { countMatches } from './record.ts';

type Step = (store: Store, evaluation: Opened) => Promise<Lease[]>;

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

const DAY_MS = 24 * 3_600_000;
/** How long the owner of an evaluation has to see it to its end. */
const GRACE_MS = 7 * DAY_MS;

/** Deleting a bot must not end another's evaluation at a moment of the deleter's choosing, and no member may put the erasure off for ever. */
function isWaitedFor(
  { kind, owner, status, lastStoredAt }: UnfinishedEvaluation,
  deletion: Deletion,
  now: number,
): boolean {
  // It holds other people's marks, and all admins count as one owner.
  if (KINDS[kind].givesMarks && owner === null) return true;
  if (owner === deletion.deleter || (owner !== null && owner === deletion.owner)) return false;
  const isInGrace = now < deletion.requestedAt + GRACE_MS;
  // A waiting bot takes none of its owner's quota, so without a bound two members could fill the disk.
  if (owner !== null)
    return isInGrace && !deletion.overQuota && (KINDS[kind].givesMarks || status === 'running');
  // One that no worker can play would run for ever.
  return isInGrace || (status === 'running' && now < (lastStoredAt ?? 0) + DAY_MS);
}

const isEndless = ({ kind }: UnfinishedEvaluation) => KINDS[kind].schedule === 'endless';

/** The evaluations that must end first. A ladder has no end, so the bot just leaves it. */
async function findWaitedFor(store: Store, deletion: Deletion) {
  const unfinished = await store.entries.unfinishedWith(deletion);
  const now = Date.now();
  return unfinished.filter((each) => !isEndless(each) && isWaitedFor(each, deletion, now));
}

/** Carries out one deletion. */
class Eraser {
  private readonly anonymous: BotKey;
  private readonly kinds = new Kinds();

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
    for (const { id } of (await store.entries.unfinishedWith(deletion)).filter(isEndless)) {
      await this.change(id, (store, ladder) => {
        const own = ladder.spec.entrants.flatMap((entrant, index) =>
          isVersionOf(deletion, entrant) ? index : [],
        );
        return ladder.kind.dropEntrants(store, ladder, own);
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
  private async takeOut(store: Store, before: Opened): Promise<Lease[]> {
    const { number, kind, status } = before;
    const leases = await store.leases.all(number);
    if (kind.schedule === 'none') return store.evaluations.delete(number).then(() => leases);
    await renameBot(store, before, this.deletion);
    await eraseFromSums(store, before);
    // A stopped one is left as it is until it is resumed.
    if (status !== 'running' && kind.schedule !== 'endless') return [];
    const evaluation = await reload(store, before);
    if (!whyUnresumable(evaluation)) return dropUnplayable(store, evaluation);
    await store.evaluations.update(number, { status: 'cancelled' });
    return leases;
  }

  private async eraseMatches(): Promise<void> {
    const { store, anonymous, signal } = this;
    const entries = await store.entries.entriesOf(anonymous);
    for (const evaluation of await store.entries.evaluationsOf(anonymous)) {
      const own = entries.filter((entry) => entry.evaluation === evaluation.number);
      const entrants = own.map(({ entrant }) => entrant);
      await eraseFromMatches(store, this.kinds, evaluation, entrants, signal);
      // A rebuild or a voiding may have summed the matches again before they were erased.
      await this.kinds.change(store, evaluation.id, eraseFromSums);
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
    const unwanted = await this.kinds.change(store, id, async (store, evaluation) =>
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
    const refereed = await store.deletions.findRefereed(bot);
    if (refereed !== undefined)
      throw new InputError(
        `"${bot.name}" is the referee of ${refereed}, which could not go on without it. Wait for that to end, or delete it first`,
        'conflict',
      );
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
