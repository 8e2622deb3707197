// Which jobs are taken back, so that one that is entitled to a slot gets it. No I/O.
//
// A match cannot be paused, so one that gives way starts again. What an owner holds beyond their share
// goes within seconds. Their last job has as good a claim as anyone's, and is stopped only once it has had
// a turn in which most jobs end. Turns grow with each cut, so every match gets one that is long enough.

import { groupBy } from '@ludus/contracts';
import type { Allotment, LaneJob } from './allotment.ts';
import { FIRST_TURN_MS, QUICKER, isLong, widthOfAll, type OutJob } from './bids.ts';
import { HEAD_START_MS } from './division.ts';

/** Quick batches free a slot sooner than this. */
const PATIENCE_MS = 1500;
/** The turn of an owner's last job while a new bid waits, which leaves that time for a few matches within 30 s. */
const TURN_MS = 20_000;
/** A bid that has had its head start waits so many turns, and is made up for them afterwards. */
const TURNS_FOR_OLD_BIDS = 6;

export interface Recall {
  readonly job: OutJob;
  /** Whom it gives way to. None if it has not begun, and only loses its place in the queue. */
  readonly rival?: string;
  /** How long it stays out of the queue. */
  readonly pauseMs?: number;
}

/** A job that has been cut short itself allows others as long a turn, or many long matches would cut each other in turn. */
function growthOf(holder: LaneJob, taker: LaneJob, rival: string): number {
  const times = holder.gaveWayTo.filter((each) => each === rival).length;
  return 2 ** Math.max(times, taker.gaveWayTo.length);
}

/** The jobs that hold a lane's slots, as they are exchanged one by one. */
class Holders {
  /** The youngest first, since it loses least. */
  private jobs: LaneJob[];

  constructor(
    private readonly allotment: Allotment,
    private readonly now: number,
    private readonly turnMs: number,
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
        this.now - (job.place === 'held' ? job.issuedAt : job.since) >= this.turnOf(job, taker),
    );
    const going = inTheWay.sort((one, other) => other.width - one.width).slice(0, taker.width);
    this.jobs = this.jobs.filter((job) => !going.includes(job));
    return going.map((job) => this.recall(job, taker));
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

  /** Nor the other members in that evaluation. */
  private ofOwnBid(taker: LaneJob): Recall | undefined {
    const own = this.jobs.filter(({ bid }) => bid === taker.bid);
    const [job] = own;
    if (!taker.urgent || !job || !own.every((each) => isLong(each, this.now))) return undefined;
    const rival = taker.bid.key;
    const grownMs = FIRST_TURN_MS * growthOf(job, taker, rival);
    const pauseMs = own.length > 1 ? FIRST_TURN_MS : grownMs;
    const turn = taker.gaveWayTo.length > 0 ? QUICKER * grownMs : pauseMs;
    return this.now - job.since >= turn ? { job, rival, pauseMs } : undefined;
  }

  private overShare(
    taker: LaneJob,
    jobs: readonly LaneJob[],
    partyOf: (job: LaneJob) => { name: string; part: { slots: number; wants: number } | undefined },
  ): Recall | undefined {
    const byParty = groupBy(jobs, (job) => partyOf(job).name);
    const { name, part: due } = partyOf(taker);
    const widths = new Map([...byParty].map(([party, own]) => [party, widthOfAll(own)]));
    const has = widths.get(name) ?? 0;
    if (has >= (due?.slots ?? 0)) return undefined;

    const job = jobs.find((job) => {
      const { name, part } = partyOf(job);
      const own = byParty.get(name) ?? [];
      if (!part || !isLong(job, this.now)) return false;
      // Its owner has no slot time left.
      if (part.wants === 0) return true;
      const holds = widths.get(name) ?? 0;
      // The odd slot changes hands when a job ends, which costs nothing.
      if (holds <= part.slots || (has > 0 && holds - has < 2)) return false;
      if (job !== own.at(-1)) return true;
      // While the oldest fits in the share, a younger one goes as soon as that is long.
      return job.width > part.slots && this.now - job.since >= this.turnOf(job, taker);
    });
    return job && this.recall(job, taker);
  }

  private isNew({ bid, gaveWayTo }: LaneJob): boolean {
    const part = this.allotment.owners.get(bid.owner)?.bids.get(bid);
    return gaveWayTo.length === 0 && (part?.leadMs ?? 0) < HEAD_START_MS.bid;
  }

  /** An owner's new bids count as one, so that no stream of them keeps a long match from ever ending. */
  private rivalOf(taker: LaneJob): string {
    return this.isNew(taker) ? taker.bid.owner : taker.bid.key;
  }

  /** How long an owner's last job keeps its slots from this one. */
  private turnOf(job: LaneJob, taker: LaneJob): number {
    if (job.width > taker.width || job.place === 'held') return this.shortTurnOf(job, taker);
    const growth = growthOf(job, taker, this.rivalOf(taker));
    if (this.isNew(taker)) return Math.max(this.turnMs, FIRST_TURN_MS * growth);
    return Math.max(TURNS_FOR_OLD_BIDS * this.turnMs * growth, QUICKER * taker.sampleMs);
  }

  /** For a job that blocks more than it would free. A new bid may meet one before each of its few jobs. */
  private shortTurnOf(job: LaneJob, taker: LaneJob): number {
    const growth = growthOf(job, taker, this.rivalOf(taker));
    return FIRST_TURN_MS * (this.isNew(taker) ? Math.min(growth, 2) : growth);
  }

  /** A wide job would block a worker again as soon as it was back in the queue. */
  private recall(job: LaneJob, taker: LaneJob): Recall {
    const pauseMs = this.shortTurnOf(job, taker);
    return { job, rival: this.rivalOf(taker), ...(job.width > 1 && { pauseMs }) };
  }
}

/** Work is thrown away only for a job that is already waiting, never for a share that might go unused. */
export function recallsIn(allotment: Allotment, now: number, turnMs = TURN_MS): Recall[] {
  const { running, queued, owners } = allotment;
  if (owners.size < 2 && !running.some(({ bid }) => bid.hostsMembers)) return [];
  const holders = new Holders(allotment, now, turnMs);
  const recalls = running.flatMap((job) => (job.place === 'held' ? holders.clearWayFor(job) : []));
  const anyLong = running.some((job) => isLong(job, now));
  const owed = new Map([...owners].map(([owner, { slots }]) => [owner, slots]));
  for (const { bid, width } of running) owed.set(bid.owner, (owed.get(bid.owner) ?? 0) - width);
  const isOwed = ({ bid }: LaneJob) => (owed.get(bid.owner) ?? 0) > 0;

  const ahead = new Set<LaneJob>();
  for (const job of queued.filter(({ issuedAt }) => now - issuedAt >= PATIENCE_MS)) {
    const recall = anyLong && holders.makeRoomFor(job);
    if (recall) recalls.push(recall);
    // Those before it in the queue would take the slot that is freed for it, or that comes free.
    for (const other of recall || isOwed(job) ? ahead : []) {
      if (!recall && isOwed(other)) continue;
      ahead.delete(other);
      recalls.push({ job: other });
    }
    if (!recall) ahead.add(job);
  }
  return recalls;
}
