// Slot time is measured by looking at the jobs that are out, and not from their reports. So it costs
// nothing for each report, and a match that is cancelled, taken back or lost counts like any other.

import { slotSecondsUsed, type Quotas } from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { advanceLeads, heldSince, type Allotment, type Leads } from './allotment.ts';
import { ADMINS } from './bids.ts';

const STEP_MS = 250;
/** Nobody is charged for the time in which no scheduler looked. */
const LONGEST_STEP_MS = 5000;
/** Matches under way may finish on slots that nobody wants, until the quota is used this many times over. */
const OVERDRAFT = 2;
/** The part of a day's slot time that it costs to kill a worker, which takes everyone's jobs with it. */
const DEATH_COST = 1 / 24;

/** What all schedulers have measured, as this one last read it. */
export class Meter {
  leads: Leads = new Map();
  /** The owners who have used up their slot time. */
  spent: ReadonlySet<string> = new Set();
  overdrawn: ReadonlySet<string> = new Set();
  private at = 0;
  private readAt = -Infinity;

  /** Without quotas, slot time is neither counted nor limited. */
  constructor(
    private readonly store: Store,
    private readonly quotas: Quotas | undefined,
  ) {}

  /** Says whether it is time for another step, and if so reads what the last one left. */
  async refresh(owners: readonly string[]): Promise<boolean> {
    if (performance.now() - this.readAt < STEP_MS) return false;
    this.readAt = performance.now();
    const { store, quotas } = this;
    const { at, leads } = await store.slotTime.readMeter();
    [this.at, this.leads] = [at, new Map(JSON.parse(leads) as [string, number][])];
    if (!quotas) return true;
    const uses = await store.slotTime.of(owners);
    const over = (seconds: number) =>
      new Set(
        uses.filter((use) => slotSecondsUsed(use, quotas) >= seconds).map(({ owner }) => owner),
      );
    this.spent = over(quotas.memberSlotSeconds);
    this.overdrawn = over(OVERDRAFT * quotas.memberSlotSeconds);
    return true;
  }

  /** Of several schedulers that have read one step, the first to take the next one counts. */
  async step(allotments: readonly Allotment[], now: number): Promise<void> {
    const { at, quotas } = this;
    if (now <= at) return;
    const from = Math.max(at, now - LONGEST_STEP_MS);
    const leads = advanceLeads(this.leads, allotments, { from, now, ageMs: now - at });
    const heldMs = new Map<string, number>();
    for (const allotment of allotments)
      for (const [{ bid }, ms] of heldSince(allotment, from, now))
        if (bid.owner !== ADMINS) heldMs.set(bid.owner, (heldMs.get(bid.owner) ?? 0) + ms);
    await this.store.transaction(async ({ slotTime }) => {
      const isFirst = await slotTime.moveMeter(at, { at: now, leads: JSON.stringify([...leads]) });
      if (isFirst && quotas) await slotTime.charge(heldMs, quotas, now);
    });
  }

  /** For a job that was alone on a worker when that died. */
  async chargeDeath(owner: string): Promise<void> {
    const { store, quotas } = this;
    if (!quotas || owner === ADMINS) return;
    const ms = DEATH_COST * quotas.memberSlotSeconds * 1000;
    await store.slotTime.charge(new Map([[owner, ms]]), quotas, Date.now());
  }
}
