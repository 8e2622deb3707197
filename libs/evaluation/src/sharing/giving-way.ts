// Which jobs are taken back, so that one that is entitled to a slot gets it. No I/O.
//
// A match cannot be paused, so one that gives way starts again. An owner's oldest job is therefore the
// last to go, and its turn doubles each time that it gives way to the same rival: whoever comes new waits
// only for seconds, and every match gets a turn that is long enough in the end.

import type { Allotment, LaneJob } from './allotment.ts';
import { FIRST_TURN_MS, QUICKER, isLong, widthOfAll, type OutJob } from './bids.ts';

/** Quick batches free a slot sooner than this. */
const PATIENCE_MS = 1500;

export interface Recall {
  readonly job: OutJob;
  /** Whom it gives way to. None if it has not begun, and only loses its place in the queue. */
  readonly rival?: string;
  /** How long it stays out of the queue. */
  readonly pauseMs?: number;
}

/** A job that has been cut short itself allows others as long a turn, or many long matches would cut each other in turn. */
export function turnMs(
  holder: Pick<LaneJob, 'gaveWayTo'>,
  taker: Pick<LaneJob, 'gaveWayTo'>,
  rival: string,
): number {
  const times = holder.gaveWayTo.filter((each) => each === rival).length;
  return FIRST_TURN_MS * 2 ** Math.max(times, taker.gaveWayTo.length);
}

/** The jobs that hold a lane's slots, as they are exchanged one by one. */
class Holders {
  /** The youngest first, since it loses least. */
  private jobs: LaneJob[];

  constructor(
    private readonly allotment: Allotment,
    private readonly now: number,
  ) {
    this.jobs = [...allotment.running].reverse().sort((one, other) => other.since - one.since);
  }

  /** For a job in the queue. */
  makeRoomFor(taker: LaneJob): Recall | undefined {
    const recall = this.ofOtherOwner(taker) ?? this.ofOtherBid(taker) ?? this.ofOwnBid(taker);
    if (recall) this.jobs = [...this.jobs.filter((job) => job !== recall.job), taker];
    return recall;
  }

  /** For a job that a worker has taken and holds back, because it or one before it takes several slots. */
  clearWayFor(taker: LaneJob): Recall[] {
    const { owner } = taker.bid;
    const inTheWay = this.jobs.filter(
      (job) =>
        job.worker === taker.worker &&
        job.issuedAt < taker.issuedAt &&
        job.bid.owner !== owner &&
        Math.max(job.width, taker.width) > 1 &&
        this.now - (job.place === 'held' ? job.issuedAt : job.since) >= turnMs(job, taker, owner),
    );
    const going = inTheWay.sort((one, other) => other.width - one.width).slice(0, taker.width);
    this.jobs = this.jobs.filter((job) => !going.includes(job));
    return going.map((job) => this.recall(job, taker, owner));
  }

  private ofOtherOwner(taker: LaneJob): Recall | undefined {
    const { owners } = this.allotment;
    return this.overShare(taker, this.jobs, ({ bid }) => ({
      name: bid.owner,
      part: owners.get(bid.owner),
    }));
  }

  /** An owner's own work waits its turn, but a member's slow bot must not hold up an admin's other work. */
  private ofOtherBid(taker: LaneJob): Recall | undefined {
    const { owner } = taker.bid;
    const parts = this.allotment.owners.get(owner)?.bids;
    const jobs = this.jobs.filter(
      ({ bid }) => bid === taker.bid || (bid.owner === owner && bid.hostsMembers),
    );
    return this.overShare(taker, jobs, ({ bid }) => ({ name: bid.key, part: parts?.get(bid) }));
  }

  /** Nor the other members on that ladder or in that judging. */
  private ofOwnBid(taker: LaneJob): Recall | undefined {
    const own = this.jobs.filter(({ bid }) => bid === taker.bid);
    const [job] = own;
    if (!taker.urgent || !job || !own.every((each) => isLong(each, this.now))) return undefined;
    const rival = taker.bid.key;
    const pauseMs = own.length > 1 ? FIRST_TURN_MS : turnMs(job, taker, rival);
    const turn = taker.gaveWayTo.length > 0 ? QUICKER * turnMs(job, taker, rival) : pauseMs;
    return this.now - job.since >= turn ? { job, rival, pauseMs } : undefined;
  }

  private overShare(
    taker: LaneJob,
    jobs: readonly LaneJob[],
    partyOf: (job: LaneJob) => { name: string; part: { slots: number; wants: number } | undefined },
  ): Recall | undefined {
    const byParty = new Map<string, LaneJob[]>();
    for (const job of jobs) {
      const { name } = partyOf(job);
      if (!byParty.get(name)?.push(job)) byParty.set(name, [job]);
    }
    const { name: rival, part: due } = partyOf(taker);
    const has = widthOfAll(byParty.get(rival) ?? []);
    if (has >= (due?.slots ?? 0)) return undefined;

    const job = jobs.find((job) => {
      const { name, part } = partyOf(job);
      const own = byParty.get(name) ?? [];
      if (!part || !isLong(job, this.now)) return false;
      // Its owner has no slot time left.
      if (part.wants === 0) return true;
      const holds = widthOfAll(own);
      // The odd slot changes hands when a job ends, which costs nothing.
      if (holds <= part.slots || (has > 0 && holds - has < 2)) return false;
      return job !== own.at(-1) || this.now - job.since >= turnMs(job, taker, rival);
    });
    return job && this.recall(job, taker, rival);
  }

  /** A wide job would block a worker again as soon as it was back in the queue. */
  private recall(job: LaneJob, taker: LaneJob, rival: string): Recall {
    return { job, rival, ...(job.width > 1 && { pauseMs: turnMs(job, taker, rival) }) };
  }
}

/** Work is thrown away only for a job that is already waiting, never for a share that might go unused. */
export function recallsIn(allotment: Allotment, now: number): Recall[] {
  const { running, queued, owners } = allotment;
  if (owners.size < 2 && !running.some(({ bid }) => bid.hostsMembers)) return [];
  const holders = new Holders(allotment, now);
  const recalls = running.flatMap((job) => (job.place === 'held' ? holders.clearWayFor(job) : []));
  if (!running.some((job) => isLong(job, now))) return recalls;

  const ahead: LaneJob[] = [];
  for (const job of queued) {
    const recall = now - job.issuedAt >= PATIENCE_MS && holders.makeRoomFor(job);
    // Those before it in the queue would take the slot that is freed for it.
    if (recall) recalls.push(recall, ...ahead.splice(0).map((job) => ({ job })));
    else ahead.push(job);
  }
  return recalls;
}
