import type { Need } from '@ludus/contracts';
import type { BatchLease, CheckLease, Lease, Store, StoredPairing } from '@ludus/store';
import { MAX_BATCH_SAMPLES, batchSize, slotsTaken } from './batch-size.ts';
import type { Capacity, Scheduled } from './kind.ts';
import { ableToRun, botsOfCheck, botsOfPairing, nextCheck, type Share } from './lanes.ts';
import { historyOf, withHistory } from './recovery/history.ts';
import { ReuseSource } from './reuse.ts';
import { FIRST_TURN_MS, isSlow } from './sharing/bids.ts';

/** Sends a lease's job to a lane, or has it filled from stored results. A check has no pairing. */
type Issue = (lease: Lease, lane: Share, pairing?: StoredPairing, reuse?: boolean) => Promise<void>;

const isDue = ({ issued, deadline }: Lease) => !issued && deadline <= Date.now();

/** The jobs that one evaluation has out in each lane. It lasts for one transaction on the evaluation. */
export class JobWindow {
  private readonly taken = new Map<Share, number>();
  private readonly pairings = new Map<number, StoredPairing>();
  private slow: readonly Lease[] = [];
  /** Members' slow bots have all of its slots, so it orders only urgent matches of other bots. */
  private crowded = false;

  constructor(
    private readonly store: Store,
    private readonly evaluation: Scheduled,
    private readonly shares: readonly Share[],
    private readonly issue: Issue,
  ) {}

  /** For checks that go on a member's share. */
  async fillWithChecks(checks: readonly Lease[]): Promise<void> {
    await this.reissue(checks, new Set(checks.filter(isDue)));
  }

  async fill(leases: readonly Lease[], hostsMembers: boolean): Promise<void> {
    const { kind } = this.evaluation;
    const due = new Set(leases.filter(isDue));
    const check = nextCheck(leases);
    if (check && kind.schedule !== 'endless') {
      if (due.has(check)) await this.issueCheck(check);
      return;
    }

    const now = Date.now();
    this.slow = leases.filter((lease) => isSlow(lease, now));
    const mixed = hostsMembers && kind.passesSlowBots;
    this.crowded = mixed && this.slow.length >= this.slots;
    // The slot that a slow job has left is for the quick ones, and not for the next slow one.
    const pausing = mixed && this.slow.some((lease) => !lease.issued && !due.has(lease));
    const others = pausing
      ? leases.filter((lease) => lease.issued || !this.slow.includes(lease))
      : leases;
    await this.reissue(others, due);
    if (this.crowded && !leases.some((lease) => this.isUrgent(lease))) this.admitOneMore();

    await kind.refill(this.store, this.evaluation, this.capacity());
  }

  private get slots(): number {
    return this.shares.reduce((sum, { slots }) => sum + slots, 0);
  }

  private async reissue(leases: readonly Lease[], due: ReadonlySet<Lease>): Promise<void> {
    // Batches that wait out a failure count too, or a broken worker would be fed the whole evaluation.
    for (const lease of leases) if (!due.has(lease)) await this.countInItsLane(lease);
    const ready = leases.filter((lease) => due.has(lease));
    const turns = (lease: Lease) => historyOf(lease).gaveWayTo.length;
    if (this.crowded) ready.sort((one, other) => turns(one) - turns(other));
    for (const lease of ready) {
      if (!this.emptiest(this.shares)) break;
      await (lease.kind === 'check' ? this.issueCheck(lease) : this.issueAgain(lease));
    }
  }

  private isUrgent(lease: Lease): boolean {
    return historyOf(lease).urgent && !this.slow.includes(lease);
  }

  private admitOneMore(): void {
    for (const share of this.shares)
      if (share.slots > 0) this.taken.set(share, Math.min(this.takenOf(share), share.slots - 0.5));
  }

  private capacity(): Capacity {
    const slotFor = (bots: readonly Need[]) => this.emptiest(ableToRun(this.shares, bots));
    return {
      slots: this.slots,
      slow: this.slow,
      crowded: this.crowded,
      canRun: (bots) => ableToRun(this.shares, bots).length > 0,
      hasSlotFor: (bots) => slotFor(bots) !== undefined,
      send: async (lease, pairing) => {
        const share = this.emptiest(this.ableFor(pairing));
        if (share) await this.send(lease, share, pairing);
      },
      cutBatches: async (next) => {
        while (this.emptiest(this.shares) && (await this.cutBatch(await next())));
      },
    };
  }

  private async countInItsLane(lease: Lease): Promise<void> {
    const share = this.shares.find(({ name }) => name === lease.lane);
    if (!share) return;
    this.take(share, lease, lease.kind === 'check' ? undefined : await this.pairingOf(lease));
  }

  /** What went wrong in one lane goes to another if it can, since all of a lane's workers may be broken. */
  private shareFor(lease: Lease, able: readonly Share[]): Share | undefined {
    const others = able.filter(({ name }) => name !== lease.lane);
    return this.emptiest(others.length > 0 ? others : able);
  }

  private async issueCheck(check: CheckLease): Promise<void> {
    const share = this.shareFor(check, ableToRun(this.shares, botsOfCheck(this.evaluation, check)));
    if (!share) return;
    await this.send(check, share);
  }

  private async issueAgain(lease: BatchLease): Promise<void> {
    const pairing = await this.pairingOf(lease);
    const share = this.shareFor(lease, this.ableFor(pairing));
    if (!share) return this.countInItsLane(lease);
    const { reusable, samples } = await this.stretchAt(pairing, lease.firstSample, lease.samples);
    // What a worker left of a batch may be far too long. Once issued a range is fixed, as a report may come late.
    const fitting = Math.min(samples, batchSize(pairing, pairing.samples, 1));
    if (reusable || lease.attempt > 0 || lease.samples <= Math.min(samples, 2 * fitting))
      return this.send(lease, share, pairing, reusable);
    const rest = await this.store.leases.addBatch({
      ...lease,
      firstSample: lease.firstSample + fitting,
      samples: lease.samples - fitting,
    });
    await this.send({ ...lease, samples: fitting }, share, pairing);
    await this.issueAgain(rest);
  }

  private async cutBatch(pairing: StoredPairing | undefined): Promise<boolean> {
    if (!pairing) return false;
    const able = this.ableFor(pairing);
    const share = this.emptiest(able);
    if (!share) return false;
    const firstSample = pairing.nextSample;
    const slots = able.reduce((sum, each) => sum + each.slots, 0);
    const left = pairing.samples - firstSample;
    const stretch = await this.stretchAt(pairing, firstSample, Math.min(left, MAX_BATCH_SAMPLES));
    const samples = Math.min(
      stretch.samples,
      stretch.reusable ? left : batchSize(pairing, left, slots),
    );
    await this.store.pairings.update(pairing, { nextSample: firstSample + samples });
    const lease = await this.store.leases.addBatch({ ...pairing, firstSample, samples });
    await this.send(lease, share, pairing, stretch.reusable);
    return true;
  }

  private send(lease: Lease, share: Share, pairing?: StoredPairing, reuse = false): Promise<void> {
    this.take(share, lease, pairing);
    const urgent = this.crowded;
    const sampleMs = pairing?.sampleMs ?? 0;
    const noted = urgent || sampleMs > FIRST_TURN_MS;
    return this.issue(
      noted ? withHistory(lease, { urgent, sampleMs }) : lease,
      share,
      pairing,
      reuse,
    );
  }

  private async stretchAt(pairing: StoredPairing, first: number, most: number) {
    return (await ReuseSource.of(this.store, this.evaluation, pairing)).stretchAt(first, most);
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
    const taken = this.takenOf(share);
    return taken === 0 ? share.slots > 0 : taken + this.evaluation.width - 1 < share.slots;
  }

  private takenOf(share: Share): number {
    return this.taken.get(share) ?? 0;
  }

  /** A check has no pairing, and takes a whole slot. So does a slow batch of a pairing that used to be quick. */
  private take(share: Share, lease: Lease, pairing: StoredPairing | undefined): void {
    const whole =
      !pairing || this.evaluation.width > 1 || (!share.alone && this.slow.includes(lease));
    const slots = whole ? this.evaluation.width : slotsTaken(pairing, share.alone);
    this.taken.set(share, this.takenOf(share) + slots);
  }

  private async pairingOf(lease: BatchLease): Promise<StoredPairing> {
    const pairing = this.pairings.get(lease.pairing) ?? (await this.store.pairings.get(lease));
    this.pairings.set(lease.pairing, pairing);
    return pairing;
  }
}
