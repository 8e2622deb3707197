import type { Need } from '@ludus/contracts';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { MAX_BATCH_SAMPLES, batchSize, slotsTaken } from './batching.ts';
import { ableToRun, botsOfPairing, needsOfCheck, nextCheck, type Share } from './lanes.ts';
import { Twins } from './reuse/twins.ts';
import type { Room } from './steering.ts';
import { steeringOf } from './steerings.ts';

/** Sends a lease's job to a lane, or has it filled from stored results. A check has no pairing. */
type Issue = (
  lease: Lease,
  lane: string,
  pairing?: StoredPairing,
  reuse?: boolean,
) => Promise<void>;

/** The jobs that one evaluation has out in each lane. It lasts for one transaction on the evaluation. */
export class JobWindow {
  private readonly taken = new Map<Share, number>();
  private readonly pairings = new Map<number | null, StoredPairing>();

  constructor(
    private readonly store: Store,
    private readonly evaluation: StoredEvaluation,
    private readonly shares: readonly Share[],
    private readonly issue: Issue,
  ) {}

  async fill(leases: readonly Lease[]): Promise<void> {
    const due = new Set(leases.filter((lease) => !lease.issued && lease.deadline <= Date.now()));
    const openEnded = steeringOf(this.evaluation.spec)?.openEnded;
    const check = nextCheck(leases);
    if (check && !openEnded) {
      if (due.has(check)) await this.issueCheck(check);
      return;
    }

    // Batches that wait out a failure count too, or a broken worker would be fed the whole evaluation.
    for (const lease of leases) if (!due.has(lease)) await this.countInItsLane(lease);
    for (const lease of due) {
      if (!this.emptiest(this.shares)) break;
      await (lease.pairing === null ? this.issueCheck(lease) : this.issueAgain(lease));
    }
    if (openEnded)
      return openEnded.supply(
        this.store,
        this.evaluation,
        await this.store.leases.all(this.evaluation.number),
        this.room(),
      );
    while (this.emptiest(this.shares) && (await this.issueNext()));
  }

  private room(): Room {
    const slotFor = (bots: readonly Need[]) => this.emptiest(ableToRun(this.shares, bots));
    return {
      slots: this.shares.reduce((sum, { slots }) => sum + slots, 0),
      canRun: (bots) => ableToRun(this.shares, bots).length > 0,
      hasSlotFor: (bots) => slotFor(bots) !== undefined,
      send: async (lease, pairing) => {
        const share = slotFor(botsOfPairing(this.evaluation, pairing));
        if (share) await this.send(lease, share, pairing);
      },
    };
  }

  private async countInItsLane(lease: Lease): Promise<void> {
    const share = this.shares.find(({ name }) => name === lease.lane);
    if (share) this.take(share, lease.pairing === null ? undefined : await this.pairingOf(lease));
  }

  /** What went wrong in one lane goes to another if it can, since all of a lane's workers may be broken. */
  private shareFor(lease: Lease, able: readonly Share[]): Share | undefined {
    const others = able.filter(({ name }) => name !== lease.lane);
    return this.emptiest(others.length > 0 ? others : able);
  }

  private async issueCheck(check: Lease): Promise<void> {
    const share = this.shareFor(
      check,
      ableToRun(this.shares, needsOfCheck(this.evaluation, check)),
    );
    if (!share) return;
    this.take(share, undefined);
    await this.issue(check, share.name);
  }

  private async issueAgain(lease: Lease): Promise<void> {
    const pairing = await this.pairingOf(lease);
    const share = this.shareFor(lease, this.ableFor(pairing));
    if (!share) return this.countInItsLane(lease);
    const { reusable, samples } = await this.stretchAt(pairing, lease.firstSample, lease.samples);
    // What a worker left of a batch may be far too long. Once issued a range is fixed, as a report may come late.
    const fitting = Math.min(samples, batchSize(pairing, pairing.samples, 1));
    if (reusable || lease.attempt > 0 || lease.samples <= Math.min(samples, 2 * fitting))
      return this.send(lease, share, pairing, reusable);
    const rest = await this.store.leases.add({
      ...lease,
      firstSample: lease.firstSample + fitting,
      samples: lease.samples - fitting,
    });
    await this.send({ ...lease, samples: fitting }, share, pairing);
    await this.issueAgain(rest);
  }

  /** No pairing overtakes the one that is furthest behind, even if that one has to wait for a lane. */
  private async issueNext(): Promise<boolean> {
    const pairing = await this.store.pairings.nextToPlay(this.evaluation.number);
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
    const lease = await this.store.leases.add({ ...pairing, firstSample, samples });
    await this.send(lease, share, pairing, stretch.reusable);
    return true;
  }

  private send(lease: Lease, share: Share, pairing: StoredPairing, reuse = false): Promise<void> {
    this.take(share, pairing);
    return this.issue(lease, share.name, pairing, reuse);
  }

  private async stretchAt(pairing: StoredPairing, first: number, most: number) {
    return (await Twins.of(this.store, this.evaluation, pairing)).stretchAt(first, most);
  }

  private ableFor(pairing: StoredPairing): Share[] {
    return ableToRun(this.shares, botsOfPairing(this.evaluation, pairing));
  }

  /** Of those with room, the one that another batch would leave least full. */
  private emptiest(shares: readonly Share[]): Share | undefined {
    const fullness = (share: Share) => (this.takenOf(share) + 1) / share.slots;
    return shares
      .filter((share) => this.takenOf(share) < share.slots)
      .sort((one, other) => fullness(one) - fullness(other))[0];
  }

  private takenOf(share: Share): number {
    return this.taken.get(share) ?? 0;
  }

  /** A check has no pairing, and takes a whole slot. */
  private take(share: Share, pairing: StoredPairing | undefined): void {
    this.taken.set(share, this.takenOf(share) + (pairing ? slotsTaken(pairing, share.alone) : 1));
  }

  private async pairingOf({ evaluation, pairing: number }: Lease): Promise<StoredPairing> {
    const pairing =
      this.pairings.get(number) ?? (await this.store.pairings.find(evaluation, number ?? -1));
    if (!pairing)
      throw new Error(`evaluation ${this.evaluation.id} has no pairing ${String(number)}`);
    this.pairings.set(number, pairing);
    return pairing;
  }
}
