import { groupBy, settingOf } from '@ludus/contracts';
import type { Store } from '@ludus/store';
import type { Scheduled } from '../kind.ts';
import { nextCheck } from '../lanes.ts';
import type { Allotment, LaneJob } from './allotment.ts';
import type { Bid } from './bids.ts';
import type { Survey } from './survey.ts';

/** Every job waits a little, and a reason that comes and goes would tell nothing. */
const NOTICE_MS = 2000;
const CHANGES_PER_TICK = 1000;

interface Situation {
  /** The jobs that are being played. */
  readonly playing: ReadonlyMap<Bid, readonly LaneJob[]>;
  /** By lane, whose they are. */
  readonly owners: ReadonlyMap<string, ReadonlySet<string>>;
  readonly spent: ReadonlySet<string>;
}

function situationOf(allotments: readonly Allotment[], spent: ReadonlySet<string>): Situation {
  const lanes = allotments.map(({ lane, running }) => ({
    name: lane.name,
    jobs: running.filter(({ place }) => place !== 'held'),
  }));
  const jobs = lanes.flatMap((lane) => lane.jobs);
  const owners = new Map(
    lanes.map((lane) => [lane.name, new Set(lane.jobs.map(({ bid }) => bid.owner))]),
  );
  return { playing: groupBy(jobs, ({ bid }) => bid), owners, spent };
}

/** Completes "It is waiting, because". Anyone may read it, so it names no member. */
function reasonToWait(survey: Survey, { playing, owners, spent }: Situation): string | undefined {
  const { evaluation, leases, bid, builds, unmet } = survey;
  if (unmet !== undefined) return unmet;

  const own = [bid, ...builds.map((build) => build.bid)].flatMap((each) => playing.get(each) ?? []);
  if (own.length > 0) {
    const checks = new Set(leases.flatMap(({ id, kind }) => (kind === 'check' ? id : [])));
    const building =
      nextCheck(leases) &&
      own.every(({ ticket }) => ticket.kind === 'lease' && checks.has(ticket.lease));
    return building && evaluation.kind.schedule !== 'none' ? 'its bots are being built' : undefined;
  }
  if (spent.has(bid.owner))
    return `its owner's slot time is used up, and renews through the day (${settingOf('memberSlotSeconds')})`;
  const holders = [...bid.wants].flatMap(([lane, slots]) =>
    slots > 0 ? (owners.get(lane) ?? []) : [],
  );
  if (holders.some((names) => names.has(bid.owner)))
    return "its owner's other work has all of the owner's share of the slots";
  return holders.some(({ size }) => size > 0)
    ? "others have the slots, and its owner's share is to come"
    : undefined;
}

/** Keeps each evaluation's reason in SQL, where any coordinator finds it. It writes only when one changes. */
export class WaitingReasons {
  private idleSince = new Map<string, number>();

  constructor(private readonly store: Store) {}

  async update(
    surveys: readonly Survey[],
    allotments: readonly Allotment[],
    spent: ReadonlySet<string>,
  ): Promise<void> {
    const situation = situationOf(allotments, spent);
    const changes: { evaluation: Scheduled; reason: string | null }[] = [];
    const [idleSince, now] = [new Map<string, number>(), performance.now()];
    for (const survey of surveys) {
      const { evaluation } = survey;
      const { id, waiting } = evaluation;
      const reason = reasonToWait(survey, situation) ?? null;
      const since = this.idleSince.get(id) ?? now;
      if (reason !== null) idleSince.set(id, since);
      if (reason === waiting || (reason !== null && now - since < NOTICE_MS)) continue;
      changes.push({ evaluation, reason });
    }
    for (const [reason, all] of groupBy(changes, ({ reason }) => reason)) {
      const some = all.slice(0, CHANGES_PER_TICK).map(({ evaluation }) => evaluation);
      const saved = await this.store.evaluations.saveWaiting(
        some.map(({ number }) => number),
        reason,
      );
      // This raises no revision, so the surveys are not read again.
      for (const evaluation of some) if (saved.has(evaluation.number)) evaluation.waiting = reason;
    }
    this.idleSince = idleSince;
  }
}
