import type { Need } from '@ludus/contracts';
import {
  newBatchLease,
  type BatchLease,
  type CheckLease,
  type Lease,
  type QuickPairings,
  type Store,
  type StoredPairing,
} from '@ludus/store';
import {
  MAX_BATCH_SAMPLES,
  batchSize,
  extraMsOf,
  isQuick,
  slotsTaken,
  type Pace,
} from './batch-size.ts';
import type { Capacity, Scheduled } from './kind.ts';
import { ableToRun, botsOfCheck, botsOfPairing, nextCheck, type Share } from './lanes.ts';
import { horizonOf, type Horizon } from './lookahead.ts';
import { OpenPairings } from './open-pairings.ts';
import { historyOf, withHistory } from './recovery/history.ts';
import { FIRST_TURN_MS, isSlow } from './sharing/bids.ts';

/** The lock is held, and the first of them kept from the workers, until the last is made. */
const JOBS_PER_TRANSACTION = 500;

/** A lease whose job is to go to a lane, or that is to be filled from stored results. A check has no pairing. */
export interface Order {
  readonly lease: Lease;
  readonly share: Share;
  readonly pairing: StoredPairing | undefined;
  readonly reuse: boolean;
}

const isDue = ({ issued, deadline }: Lease) => !issued && deadline <= Date.now();

/** The jobs that one evaluation has out in each lane, and those to add. It lasts for one transaction on the evaluation. */
export class JobWindow {
  /** Whoever opened the window stores their leases, and the leftovers. */
  readonly orders: Order[] = [];
  /** What was cut off a batch that was too long, and found no room. */
  readonly leftovers: Lease[] = [];
  private readonly taken = new Map<Share, number>();
  private readonly pairings: OpenPairings;
  private horizon: Horizon | undefined;
  private slowIds: ReadonlySet<string> = new Set();
  /** Members' slow bots have all of its slots, so it orders only urgent matches of other bots. */
  private crowded = false;

  constructor(
    private readonly store: Store,
    private readonly evaluation: Scheduled,
    private readonly shares: readonly Share[],
  ) {
    this.pairings = new OpenPairings(store, evaluation);
  }

  /** There may be room for more, in another transaction. */
  get isCutShort(): boolean {
    return this.orders.length >= JOBS_PER_TRANSACTION;
  }

  /** For checks that go on a member's share. */
  async fillWithChecks(checks: readonly Lease[]): Promise<void> {
    await this.reissue(checks, new Set(checks.filter(isDue)));
  }

  async fill(leases: readonly Lease[], hostsMembers: boolean): Promise<void> {
    const { kind } = this.evaluation;
    const due = new Set(leases.filter(isDue));
    const check = nextCheck(leases);
    if (check && kind.schedule !== 'endless') {
      if (due.has(check)) this.issueCheck(check);
      return;
    }

    const now = Date.now();
    const slow = leases.filter((lease) => isSlow(lease, now));
    this.slowIds = new Set(slow.map(({ id }) => id));
    const mixed = hostsMembers && kind.passesSlowBots;
    this.crowded = mixed && slow.length >= this.slots;
    // The slot that a slow job has left is for the quick ones, and not for the next slow one.
    const pausing = mixed && slow.some((lease) => !lease.issued && !due.has(lease));
    const others = pausing
      ? leases.filter((lease) => lease.issued || !this.slowIds.has(lease.id))
      : leases;
    await this.reissue(others, due);
    if (this.crowded && !leases.some((lease) => this.isUrgent(lease))) this.admitOneMore();

    await kind.refill(this.store, this.evaluation, this.capacity(slow));
    await this.pairings.save();
  }

  private get slots(): number {
    return this.shares.reduce((sum, { slots }) => sum + slots, 0);
  }

  private async reissue(leases: readonly Lease[], due: ReadonlySet<Lease>): Promise<void> {
    // Batches that wait out a failure count too, or a broken worker would be fed the whole evaluation.
    await this.countInTheirLanes(leases.filter((lease) => !due.has(lease)));
    const ready = leases.filter((lease) => due.has(lease));
    const turns = (lease: Lease) => historyOf(lease).gaveWayTo.length;
    if (this.crowded) ready.sort((one, other) => turns(one) - turns(other));
    for (const lease of ready) {
      if (!this.emptiest(this.shares)) break;
      if (lease.kind === 'check') this.issueCheck(lease);
      else await this.issueAgain(lease);
    }
  }

  private isUrgent(lease: Lease): boolean {
    return historyOf(lease).urgent && !this.slowIds.has(lease.id);
  }

  private admitOneMore(): void {
    for (const share of this.shares)
      if (share.slots > 0) this.taken.set(share, Math.min(this.takenOf(share), share.slots - 0.5));
  }

  private capacity(slow: readonly Lease[]): Capacity {
    const slotFor = (bots: readonly Need[]) => this.emptiest(ableToRun(this.shares, bots));
    return {
      slots: this.slots,
      slow,
      crowded: this.crowded,
      room: () => this.room,
      canRun: (bots) => ableToRun(this.shares, bots).length > 0,
      hasSlotFor: (bots) => slotFor(bots) !== undefined,
      order: (pairing, pace, most) => {
        const share = this.emptiest(this.ableFor(pairing));
        if (!share) throw new Error('a batch was ordered for which there is no slot');
        const samples = Math.max(1, Math.min(most, batchSize(pace, share)));
        this.send(this.lease(pairing, samples), share, pairing, { pace });
        return samples;
      },
      cutBatches: async (choose = (furthestBehind) => furthestBehind()) => {
        const room = this.room;
        const furthestBehind = (quick?: QuickPairings) => this.pairings.next(room, quick);
        while (this.emptiest(this.shares) && (await this.cutBatch(await choose(furthestBehind))));
      },
    };
  }

  /** For no more batches than this. */
  private get room(): number {
    const free = this.shares.map((share) => Math.max(0, share.slots - this.takenOf(share)));
    const batches = free.reduce((sum, slots) => sum + Math.ceil(2 * slots), 0);
    return Math.min(batches, JOBS_PER_TRANSACTION);
  }

  private async countInTheirLanes(leases: readonly Lease[]): Promise<void> {
    const out = leases.flatMap((lease) => {
      const share = this.shares.find(({ name }) => name === lease.lane);
      if (!share) return [];
      const goesByPace = lease.kind === 'batch' && !share.alone && historyOf(lease).extraMs === 0;
      return { lease, share, pairing: goesByPace ? lease.pairing : undefined };
    });
    await this.pairings.load(out.flatMap(({ pairing }) => pairing ?? []));
    for (const { lease, share, pairing } of out)
      this.take(share, lease, pairing === undefined ? undefined : await this.pairings.get(pairing));
  }

  /** What went wrong in one lane goes to another if it can, since all of a lane's workers may be broken. */
  private shareFor(lease: Lease, able: readonly Share[]): Share | undefined {
    const others = able.filter(({ name }) => name !== lease.lane);
    return this.emptiest(others.length > 0 ? others : able);
  }

  private issueCheck(check: CheckLease): void {
    const share = this.shareFor(check, ableToRun(this.shares, botsOfCheck(this.evaluation, check)));
    if (share) this.send(check, share);
  }

  private async issueAgain(lease: BatchLease, isStored = true): Promise<void> {
    const pairing = await this.pairings.get(lease.pairing);
    const share = this.shareFor(lease, this.ableFor(pairing));
    if (!share) {
      if (!isStored) this.leftovers.push(lease);
      return this.countInTheirLanes([lease]);
    }
    const { reusable, samples } = await this.pairings.stretchAt(
      pairing,
      lease.firstSample,
      lease.samples,
    );
    // What a worker left of a batch may be far too long. Once issued a range is fixed, as a report may come late.
    const fitting = Math.min(samples, batchSize(pairing, share));
    if (reusable || lease.attempt > 0 || lease.samples <= Math.min(samples, 2 * fitting)) {
      this.send(lease, share, pairing, { reuse: reusable });
      return;
    }
    this.send({ ...lease, samples: fitting }, share, pairing);
    const rest = { firstSample: lease.firstSample + fitting, samples: lease.samples - fitting };
    await this.issueAgain(newBatchLease({ ...lease, ...rest }), false);
  }

  private async cutBatch(pairing: StoredPairing | undefined): Promise<boolean> {
    if (!pairing) return false;
    const able = this.ableFor(pairing);
    const share = this.emptiest(able);
    if (!share) return false;
    const slots = able.reduce((sum, each) => sum + each.slots, 0);
    const { farSample, mostSamples } = (this.horizon ??= horizonOf(
      this.evaluation,
      pairing,
      slots,
    ));
    const { nextSample } = pairing;
    if (nextSample >= farSample) return false;
    const left = pairing.samples - nextSample;
    const stretch = await this.pairings.stretchAt(
      pairing,
      nextSample,
      Math.min(left, MAX_BATCH_SAMPLES),
    );
    let { samples } = stretch;
    if (!stretch.reusable) {
      const samplesLeft = Math.max(left, await this.pairings.countUnleased(slots));
      const size = batchSize(pairing, share, { samplesLeft, slots });
      samples = Math.min(samples, size, mostSamples, farSample - nextSample);
    }
    this.send(this.lease(pairing, samples), share, pairing, { reuse: stretch.reusable });
    return true;
  }

  private lease(pairing: StoredPairing, samples: number): BatchLease {
    const lease = newBatchLease({ ...pairing, firstSample: pairing.nextSample, samples });
    this.pairings.advance(pairing, samples);
    return lease;
  }

  private send(
    before: Lease,
    share: Share,
    pairing?: StoredPairing,
    { reuse = false, pace = pairing }: { reuse?: boolean; pace?: Pace | undefined } = {},
  ): void {
    const urgent = this.crowded;
    const sampleMs = pairing?.sampleMs ?? 0;
    const plays = pace && before.kind === 'batch' && !reuse;
    const extraMs = plays ? extraMsOf(pace, before.samples, share) : 0;
    let lease = before;
    if (urgent || sampleMs > FIRST_TURN_MS) lease = withHistory(lease, { urgent, sampleMs });
    if (extraMs > 0) lease = withHistory(lease, { extraMs });
    this.take(share, lease, pairing);
    this.orders.push({ lease, share, pairing, reuse });
  }

  private ableFor(pairing: StoredPairing): Share[] {
    return ableToRun(this.shares, botsOfPairing(this.evaluation, pairing));
  }

  /** Of those with room, the one that another batch would leave least full. */
  private emptiest(shares: readonly Share[]): Share | undefined {
    const fullness = (share: Share) => (this.takenOf(share) + 1) / share.slots;
    return shares
      .filter((share) => this.hasRoom(share))
      .sort((one, other) => fullness(one) - fullness(other))[0];
  }

  /** A wide job that is wider than the share must still be played. */
  private hasRoom(share: Share): boolean {
    if (this.isCutShort) return false;
    const taken = this.takenOf(share);
    return taken === 0 ? share.slots > 0 : taken + this.evaluation.width - 1 < share.slots;
  }

  private takenOf(share: Share): number {
    return this.taken.get(share) ?? 0;
  }

  /** A check takes a whole slot. So does a slow batch of a pairing that used to be quick. */
  private take(share: Share, lease: Lease, pace: Pace | undefined): void {
    const { width } = this.evaluation;
    const { extraMs } = historyOf(lease);
    const quick = (extraMs > 0 || (pace && isQuick(pace))) && !this.slowIds.has(lease.id);
    const hasSpare = lease.kind === 'batch' && width === 1 && (share.alone || quick);
    this.taken.set(
      share,
      this.takenOf(share) + (hasSpare ? slotsTaken(extraMs, share.alone) : width),
    );
  }
}
