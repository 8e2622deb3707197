// Who holds each lane's slots, and who should. No I/O.

import { groupBy } from '@ludus/contracts';
import { lengthsFor, type Lengths } from '../batch-size.ts';
import type { Lane, Share } from '../lanes.ts';
import { isLong, widthOfAll, type Bid, type OutJob } from './bids.ts';
import {
  HEAD_START_MS,
  byLead,
  divide,
  fadedLead,
  leadsAfter,
  type Contender,
} from './division.ts';

/** By `Part.leadKey`. One that is missing has the whole head start. */
export type Leads = ReadonlyMap<string, number>;

/** With a width that fits the lane. */
export interface LaneJob extends OutJob {
  readonly bid: Bid;
}

/** What an owner, or one of its bids, has of a lane. */
export interface Part extends Contender {
  readonly leadKey: string;
  readonly slots: number;
  /** Fewer, while its owner's other bids hold more than their parts. */
  readonly usableSlots: number;
  readonly jobs: readonly LaneJob[];
}

interface OwnersPart extends Part {
  readonly bids: ReadonlyMap<Bid, Part>;
}

export interface Allotment {
  readonly lane: Lane & Lengths;
  /** Both in the order of their issue. */
  readonly running: readonly LaneJob[];
  readonly queued: readonly LaneJob[];
  readonly owners: ReadonlyMap<string, OwnersPart>;
  /** The owners who have used up their slot time, and get no slot. */
  readonly spent: ReadonlySet<string>;
}

const hasBegun = ({ place }: OutJob) => place === 'playing' || place === 'held';

/** A queue is first in, first out, so the slots that no job is known to hold are with the oldest of the rest. */
function splitRunning(lane: Lane, jobs: readonly LaneJob[]): Pick<Allotment, 'running' | 'queued'> {
  const [running, queued]: [LaneJob[], LaneJob[]] = [[], []];
  let free = lane.slots - widthOfAll(jobs.filter(hasBegun));
  for (const job of [...jobs].sort((one, other) => one.issuedAt - other.issuedAt)) {
    (hasBegun(job) || free > 0 ? running : queued).push(job);
    if (!hasBegun(job)) free -= job.width;
  }
  return { running, queued };
}

interface Bidder extends Contender {
  readonly bid: Bid;
  readonly jobs: readonly LaneJob[];
}

/** The slots that it holds and will not soon give up. A quick job beyond a part is only a spare. */
function lastingSlots({ bid, jobs }: Bidder, part: number, now: number): number {
  // Members' bots can be made to give way.
  if (bid.hostsMembers) return 0;
  return widthOfAll(jobs.filter((job) => part === 0 || isLong(job, now)));
}

/** What a bid holds beyond its part is not to be had twice, so the other bids divide what is left. */
function divideUsable(slots: number, bidders: readonly Bidder[], now: number) {
  const usable = new Map<Bid, number>();
  let [left, rest] = [slots, byLead(bidders)];
  const settle = (bidder: Bidder, part: number) => {
    usable.set(bidder.bid, part);
    left -= lastingSlots(bidder, part, now);
  };
  for (;;) {
    // Each holder for which no slot is left pushes out the next, and dividing anew each time would be quadratic.
    for (let last; rest.length > left && (last = rest.pop());) settle(last, 0);
    const parts = [...divide(left, rest)];
    if (parts.every(([bidder, part]) => lastingSlots(bidder, part, now) <= part))
      return new Map([...usable, ...parts.map(([{ bid }, part]) => [bid, part] as const)]);
    rest = [];
    for (const [bidder, part] of parts) {
      if (lastingSlots(bidder, part, now) >= part) settle(bidder, part);
      else rest.push(bidder);
    }
  }
}

export function allot(
  lane: Lane,
  bids: readonly Bid[],
  leads: Leads,
  spent: ReadonlySet<string>,
  now: number,
): Allotment {
  const contender = (path: string[], wants: number, jobs: LaneJob[]) => {
    const leadKey = JSON.stringify([lane.name, ...path]);
    return { leadKey, leadMs: leads.get(leadKey) ?? 0, wants, jobs };
  };
  const bidders = bids.flatMap((bid) => {
    const wants = bid.wants.get(lane.name);
    if (!wants) return [];
    const jobs = bid.jobs
      .filter((job) => job.lane === lane.name && job.place !== 'reported')
      .map((job) => ({ ...job, bid, width: Math.min(job.width, lane.widest) }));
    return { ...contender([bid.owner, bid.key], spent.has(bid.owner) ? 0 : wants, jobs), bid };
  });
  const byOwner = groupBy(bidders, ({ bid }) => bid.owner);
  const contenders = [...byOwner].map(([owner, own]) => {
    const wants = own.reduce((sum, each) => sum + each.wants, 0);
    const jobs = own.flatMap((each) => each.jobs);
    return { owner, own, ...contender([owner], wants, jobs) };
  });
  const owners = [...divide(lane.slots, contenders)].map(([{ owner, own, ...part }, slots]) => {
    // Without rivals, a job too many only waits in the queue behind its owner's.
    const usable = contenders.length > 1 ? divideUsable(slots, own, now) : undefined;
    const parts = [...divide(slots, own)].map(
      ([{ bid, ...part }, slots]) =>
        [bid, { ...part, slots, usableSlots: Math.min(slots, usable?.get(bid) ?? slots) }] as const,
    );
    return [owner, { ...part, slots, usableSlots: slots, bids: new Map(parts) }] as const;
  });
  const jobs = contenders.flatMap((each) => each.jobs);
  const lengths = lengthsFor(lane.slots, bidders.length);
  return {
    lane: { ...lane, ...lengths },
    ...splitRunning(lane, jobs),
    owners: new Map(owners),
    spent,
  };
}

/** The slots that a bid may fill now. */
export function shareOf({ lane, owners, spent }: Allotment, bid: Bid): Share {
  if (spent.has(bid.owner)) return { ...lane, slots: 0, alone: false };
  const own = owners.get(bid.owner);
  const part = own?.bids.get(bid);
  const hasSiblings = (own?.bids.size ?? 0) > (part ? 1 : 0);
  const hasRivals = owners.size > (own ? 1 : 0);
  if (!hasRivals && !hasSiblings) return { ...lane, alone: true };
  return { ...lane, slots: part?.usableSlots ?? 0, alone: false };
}

/** How long each job that is being played has held its slots since `from`. */
export function heldSince({ running }: Allotment, from: number, now: number) {
  const held = (job: LaneJob) => job.width * Math.max(0, now - Math.max(from, job.issuedAt));
  return new Map(running.filter(({ place }) => place !== 'held').map((job) => [job, held(job)]));
}

/** The leads at `now`, if the lanes have been like this since `from`, and `leads` are `ageMs` old. */
export function advanceLeads(
  leads: Leads,
  allotments: readonly Allotment[],
  { from, now, ageMs }: { from: number; now: number; ageMs: number },
): Leads {
  const next = new Map([...leads].map(([key, leadMs]) => [key, fadedLead(leadMs, ageMs)]));
  for (const allotment of allotments) {
    const held = heldSince(allotment, from, now);
    // A turn that is not used passes all the same, or an idle bid would keep the slot for ever. One that
    // cannot be used yet does not, or it could be over each time that the slot comes free.
    const heldMs = ({ usableSlots, jobs }: Part) =>
      jobs.length === 0
        ? Math.min(usableSlots, 1) * (now - from)
        : jobs.reduce((sum, job) => sum + (held.get(job) ?? 0), 0);
    const advance = (slots: number, parts: Iterable<Part>, headStartMs: number) => {
      const contenders = [...parts]
        .filter(({ wants }) => wants > 0)
        .map((part) => ({ ...part, heldMs: heldMs(part) }));
      for (const [{ leadKey }, leadMs] of leadsAfter(slots, contenders, headStartMs))
        next.set(leadKey, leadMs);
    };
    advance(allotment.lane.slots, allotment.owners.values(), HEAD_START_MS.owner);
    for (const { slots, bids } of allotment.owners.values())
      advance(slots, bids.values(), HEAD_START_MS.bid);
  }
  return new Map([...next].filter(([, leadMs]) => leadMs > 0));
}
