import { settingOf, type WorkerInfo } from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { nextCheck, whyWaiting } from '../lanes.ts';
import type { Allotment } from './allotment.ts';
import type { Survey } from './survey.ts';

/** Every job waits a little, and a reason that comes and goes would tell nothing. */
const NOTICE_MS = 2000;

export interface Situation {
  readonly workers: readonly WorkerInfo[];
  readonly allotments: readonly Allotment[];
  readonly spent: ReadonlySet<string>;
}

/** Completes "It is waiting, because". Anyone may read it, so it names no member. */
export function reasonToWait(survey: Survey, situation: Situation): string | undefined {
  const { evaluation, leases, bid, builds } = survey;
  const { workers, allotments, spent } = situation;
  const unmet = whyWaiting(workers, evaluation.spec, survey);
  if (unmet !== undefined) return unmet;

  const running = allotments.flatMap(({ lane, running }) =>
    bid.wants.get(lane.name) ? running.filter(({ place }) => place !== 'held') : [],
  );
  const own = running.filter((job) => job.bid === bid || builds.some((one) => one.bid === job.bid));
  if (own.length > 0) {
    const checks = new Set(leases.flatMap(({ id, kind }) => (kind === 'check' ? id : [])));
    const building =
      nextCheck(leases) &&
      own.every(({ ticket }) => ticket.kind === 'lease' && checks.has(ticket.lease));
    return building && evaluation.kind.schedule !== 'none' ? 'its bots are being built' : undefined;
  }
  if (spent.has(bid.owner))
    return `its owner's slot time is used up, and renews through the day (${settingOf('memberSlotSeconds')})`;
  if (running.some((job) => job.bid.owner === bid.owner))
    return "its owner's other work has all of the owner's share of the slots";
  return running.length > 0 ? "others have the slots, and its owner's share is to come" : undefined;
}

/** Keeps each evaluation's reason in SQL, where any coordinator finds it. It writes only when one changes. */
export class WaitingReasons {
  private idleSince = new Map<string, number>();

  constructor(private readonly store: Store) {}

  async update(surveys: readonly Survey[], situation: Situation): Promise<void> {
    const [idleSince, now] = [new Map<string, number>(), performance.now()];
    for (const survey of surveys) {
      const { id, number, waiting } = survey.evaluation;
      const reason = reasonToWait(survey, situation) ?? null;
      const since = this.idleSince.get(id) ?? now;
      if (reason !== null) idleSince.set(id, since);
      if (reason !== waiting && (reason === null || now - since >= NOTICE_MS))
        await this.store.evaluations.saveWaiting(number, reason);
    }
    this.idleSince = idleSince;
  }
}
