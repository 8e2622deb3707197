// Who holds each lane's slots, and who should. No I/O.

import { groupBy } from '@ludus/contracts';
import { lengthsFor, type Lengths } from '../batch-size.ts';
import type { Lane, Share } from '../lanes.ts';
import { isLong, widthOfAll, type Bid, type OutJob } from './bids.ts';
import { HEAD_START_MS, divide, fadedLead, leadsAfter, type Contender } from './division.ts';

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
  readonly jobs: readonly LaneJob[];
}

interface OwnersPart extends Part {
  readonly bids: ReadonlyMap<Bid, Part>;
  /** Those of them that hold more than their part. */
  readonly beyond: readonly (readonly [Bid, Part])[];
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
function seat(lane: Lane, jobs: readonly LaneJob[]): Pick<Allotment, 'running' | 'queued'> {
  const [running, queued]: [LaneJob[], LaneJob[]] = [[], []];
  let free = lane.slots - widthOfAll(jobs.filter(hasBegun));
  for (const job of [...jobs].sort((one, other) => one.issuedAt - other.issuedAt)) {
    (hasBegun(job) || free > 0 ? running : queued).push(job);
    if (!hasBegun(job)) free -= job.width;
  }
  return { running, queued };
}

export function allot(
  lane: Lane,
  bids: readonly Bid[],
  leads: Leads,
  spent: ReadonlySet<string>,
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
    const parts = [...divide(slots, own)].map(
      ([{ bid, ...part }, slots]) => [bid, { ...part, slots }] as const,
    );
    const beyond = parts.filter(([, each]) => widthOfAll(each.jobs) > each.slots);
    return [owner, { ...part, slots, bids: new Map(parts), beyond }] as const;
  });
  const jobs = contenders.flatMap((each) => each.jobs);
  const lengths = lengthsFor(lane.slots, bidders.length);
  return { lane: { ...lane, ...lengths }, ...seat(lane, jobs), owners: new Map(owners), spent };
}

/** The slots that a bid may fill now. */
export function shareOf({ lane, owners, spent }: Allotment, bid: Bid, now: number): Share {
  if (spent.has(bid.owner)) return { ...lane, slots: 0, alone: false };
  const own = owners.get(bid.owner);
  const part = own?.bids.get(bid);
  const hasSiblings = (own?.bids.size ?? 0) > (part ? 1 : 0);
  const hasRivals = owners.size > (own ? 1 : 0);
  if (!hasRivals && !hasSiblings) return { ...lane, alone: true };
  if (!own || !part?.slots) return { ...lane, slots: 0, alone: false };
  // What an owner's other bids hold beyond their parts is not to be had twice, unless they can be made to give way.
  const excess = (hasRivals ? own.beyond : [])
    .filter(([other]) => other !== bid && !other.hostsMembers)
    .map(([, { slots, jobs }]) => {
      const lasting = jobs.filter((job) => slots === 0 || isLong(job, now));
      return Math.max(0, widthOfAll(lasting) - slots);
    })
    .reduce((sum, each) => sum + each, 0);
  return { ...lane, slots: Math.max(0, part.slots - excess), alone: false };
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
    // A turn that is not used passes all the same, or an idle evaluation that never ends would keep the slot for ever.
    const heldMs = ({ jobs }: Part, usableSlots: number) =>
      jobs.length === 0
        ? Math.min(usableSlots, 1) * (now - from)
        : jobs.reduce((sum, job) => sum + (held.get(job) ?? 0), 0);
    const advance = (slots: number, parts: (readonly [Part, number])[], headStartMs: number) => {
      const contenders = parts
        .filter(([{ wants }]) => wants > 0)
        .map(([part, usableSlots]) => ({ ...part, heldMs: heldMs(part, usableSlots) }));
      for (const [{ leadKey }, leadMs] of leadsAfter(slots, contenders, headStartMs))
        next.set(leadKey, leadMs);
    };
    const owners = [...allotment.owners.values()];
    const ownersParts = owners.map((part) => [part, part.slots] as const);
    advance(allotment.lane.slots, ownersParts, HEAD_START_MS.owner);
    for (const { slots, bids } of owners) {
      // A bid's turn does not pass while its owner's other work has the slot, or it could be over each time that ends.
      const parts = [...bids].map(
        ([bid, part]) => [part, shareOf(allotment, bid, now).slots] as const,
      );
      advance(slots, parts, HEAD_START_MS.bid);
    }
  }
  return new Map([...next].filter(([, leadMs]) => leadMs > 0));
}
