// A match that is played again waits for a slot, and gives way, as any other job of its caller's does.
// It has no lease: one that is lost is said to have failed, and its caller may ask again.

import {
  conditionsOfRepeat,
  groupBy,
  isDeleted,
  parseMatchId,
  type Job,
  type Report,
  type Ticket,
} from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Store, StoredRepeat } from '@ludus/store';
import { loadBatchJob } from './jobs.ts';
import type { KindRegistry } from './kind.ts';
import { botsOfPairing, type Share } from './lanes.ts';
import { lookedAt } from './recovery/history.ts';
import { ADMINS, outJobOf, wantsOf, widthOfAll, type Bid } from './sharing/bids.ts';

/** Every report wakes the scheduler, and there is seldom a repeat to find. */
const QUIET_MS = 200;

const KEPT_FILES = 50;

const ticketOfRepeat = ({ id, attempt }: StoredRepeat): Ticket => ({
  kind: 'repeat',
  repeat: id,
  attempt,
});
const failure = (outcome: string) => ({ status: 'failed', outcome, file: null }) as const;

export async function recordRepeat(store: Store, id: string, report: Report): Promise<void> {
  if (report.kind === 'played') {
    const outcome = JSON.stringify(report.results[0]);
    const file = Buffer.from(report.replays, 'base64');
    await store.repeats.settle(id, { status: 'played', outcome, file });
    return store.repeats.keepNewestFiles(KEPT_FILES);
  }
  // Anyone may read this, and a worker's own words can quote a bot's source.
  const why = report.kind === 'failed' ? "it failed; see that worker's log" : 'the game broke';
  await store.repeats.settle(id, failure(`on the worker ${report.worker}, ${why}`));
}

export interface RepeatBid {
  readonly bid: Bid;
  readonly repeats: readonly StoredRepeat[];
}

/** One for each caller. */
function bidsOf(waiting: readonly StoredRepeat[]): RepeatBid[] {
  return [...groupBy(waiting, ({ caller }) => caller)].map(([owner, repeats]) => {
    const out = repeats.filter(({ issued }) => issued);
    const jobs = out.map((repeat) => outJobOf(ticketOfRepeat(repeat), repeat, repeat.slots));
    const wants = wantsOf(repeats.map(({ lane, slots }) => ({ lane, width: slots })));
    // The key is no evaluation's, since their ids have no vowels.
    return { repeats, bid: { key: 'repeats', owner, wants, jobs, hostsMembers: false } };
  });
}

export class RepeatJobs {
  private quietUntil = 0;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly kinds: KindRegistry,
    private readonly exposed: boolean,
    private readonly nextDeadline: () => number,
  ) {}

  async loadBids(): Promise<RepeatBid[]> {
    if (performance.now() < this.quietUntil) return [];
    const waiting = await this.store.repeats.waiting();
    if (waiting.length === 0) this.quietUntil = performance.now() + QUIET_MS;
    return bidsOf(waiting);
  }

  /** Looks after those that are out, and issues what fits into `shares`, which has every lane. */
  async fill({ bid, repeats }: RepeatBid, shares: readonly Share[]): Promise<void> {
    const takenIn = (lane: string) => widthOfAll(bid.jobs.filter((job) => job.lane === lane));
    const free = new Map(shares.map(({ name, slots }) => [name, slots - takenIn(name)]));
    for (const repeat of repeats.filter(({ deadline }) => deadline <= Date.now())) {
      const share = shares.find(({ name }) => name === repeat.lane);
      const room = free.get(repeat.lane) ?? 0;
      if (!share || repeat.issued) await this.lookAt(repeat, share !== undefined);
      else if (room > 0) {
        free.set(repeat.lane, room - repeat.slots);
        await this.issue({ ...repeat, slots: Math.min(repeat.slots, share.widest) });
      }
    }
  }

  private async lookAt(repeat: StoredRepeat, hasWorkers: boolean): Promise<void> {
    const { store, queue } = this;
    const ticket = ticketOfRepeat(repeat);
    if (!hasWorkers) await queue.removeJobs(repeat.lane, [ticket]);
    const [trace] = await queue.trace(repeat.lane, [ticket]);
    await store.repeats.change(
      repeat,
      !trace || trace.state === 'gone'
        ? failure('its job was lost with a worker; try again')
        : { history: lookedAt(repeat, trace).history, deadline: this.nextDeadline() },
    );
  }

  private async issue(repeat: StoredRepeat): Promise<void> {
    const attempt = repeat.attempt + 1;
    const job = await this.jobOf(repeat, ticketOfRepeat({ ...repeat, attempt }));
    const changes = job
      ? { attempt, issued: 1, issuedAt: Date.now(), deadline: this.nextDeadline() }
      : failure('the match or one of its bots has been deleted');
    if ((await this.store.repeats.change(repeat, changes)) && job) await this.queue.addJobs([job]);
  }

  private async jobOf(
    { matchId, fromTurn, lane, caller, slots }: StoredRepeat,
    ticket: Ticket,
  ): Promise<Job | undefined> {
    const { store, exposed } = this;
    const key = parseMatchId(matchId);
    const row = key && (await store.evaluations.find('id', key.evaluation));
    const pairing = row && (await store.pairings.find(row.number, key.pairing));
    if (!pairing || botsOfPairing(row, pairing).some(isDeleted)) return undefined;
    const range = { firstSample: key.sample, samples: 1, only: key.rotation };
    const envelope = { ticket, lane, exposed, ...(caller !== ADMINS && { slots }) };
    const job = await loadBatchJob(
      store,
      await this.kinds.open(store, row),
      pairing,
      range,
      envelope,
    );
    return { ...job, conditions: conditionsOfRepeat(job.conditions, fromTurn) };
  }
}
