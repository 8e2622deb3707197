import type { Need } from '@ludus/contracts';
import {
  MAX_BATCH_SAMPLES,
  batchSize,
  historyOf,
  slotsTaken,
  withHistory,
} from '@ludus/scheduling';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { steeringOf } from '../kinds/index.ts';
import type { Capacity } from './kind.ts';
import { ableToRun, botsOfPairing, needsOfCheck, nextCheck, type Share } from './lanes.ts';
import { ReuseSource } from './reuse.ts';
import { ADMINS, FIRST_TURN_MS, isSlow, widthOf } from './sharing/bids.ts';
import { nextQuickPairing, slowOnLadder } from './sharing/slow-bots.ts';

/** Sends a lease's job to a lane, or has it filled from stored results. A check has no pairing. */
type Issue = (lease: Lease, lane: Share, pairing?: StoredPairing, reuse?: boolean) => Promise<void>;

const isDue = ({ issued, deadline }: Lease) => !issued && deadline <= Date.now();

/** The jobs that one evaluation has out in each lane. It lasts for one transaction on the evaluation. */
export class JobWindow {
  private readonly taken = new Map<Share, number>();
  private readonly pairings = new Map<number | null, StoredPairing>();
  private readonly width: number;
  private slow: readonly Lease[] = [];
  /** Members' slow bots have all of its slots, so it orders only urgent matches of other bots. */
  private crowded = false;

  constructor(
    private readonly store: Store,
    private readonly evaluation: StoredEvaluation,
    private readonly shares: readonly Share[],
    private readonly issue: Issue,
  ) {
    this.width = widthOf(evaluation.owner ?? ADMINS, evaluation.spec);
  }

  /** For a ladder's checks that go on a member's share. */
  async fillWithChecks(checks: readonly Lease[]): Promise<void> {
    await this.reissue(checks, new Set(checks.filter(isDue)));
  }

  async fill(leases: readonly Lease[], hostsMembers: boolean): Promise<void> {
    const { spec, number } = this.evaluation;
    const due = new Set(leases.filter(isDue));
    const openEnded = steeringOf(spec)?.openEnded;
    const check = nextCheck(leases);
    if (check && !openEnded) {
      if (due.has(check)) await this.issueCheck(check);
      return;
    }

    const now = Date.now();
    this.slow = leases.filter((lease) => isSlow(lease, now));
    const mixed = hostsMembers && (spec.kind === 'ladder' || spec.kind === 'judge');
    this.crowded = mixed && this.slow.length >= this.slots;
    // The slot that a slow job has left is for the quick ones, and not for the next slow one.
    const pausing = mixed && this.slow.some((lease) => !lease.issued && !due.has(lease));
    const others = pausing
      ? leases.filter((lease) => lease.issued || !this.slow.includes(lease))
      : leases;
    await this.reissue(others, due);
    if (this.crowded && !leases.some((lease) => this.isUrgent(lease))) this.admitOneMore();

    if (openEnded) {
      const all = await this.store.leases.all(number);
      return openEnded.supply(this.store, this.evaluation, all, await this.room());
    }
    while (this.emptiest(this.shares) && (await this.issueNext()));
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
      await (lease.pairing === null ? this.issueCheck(lease) : this.issueAgain(lease));
    }
  }

  private isUrgent(lease: Lease): boolean {
    return historyOf(lease).urgent && !this.slow.includes(lease);
  }

  private admitOneMore(): void {
    for (const share of this.shares)
      if (share.slots > 0) this.taken.set(share, Math.min(this.takenOf(share), share.slots - 0.5));
  }

  private async room(): Promise<Capacity> {
    const tables = [];
    for (const lease of this.crowded ? this.slow : [])
      if (lease.pairing !== null) tables.push(await this.pairingOf(lease));
    const isBarred = this.crowded ? slowOnLadder(this.evaluation, this.slow, tables) : undefined;
    const slotFor = (bots: readonly Need[]) => this.emptiest(ableToRun(this.shares, bots));
    return {
      // A ladder takes any new bot to be slow, and would keep it out of a room that slow jobs have filled.
      slots: isBarred ? Infinity : this.slots,
      canRun: (bots) => ableToRun(this.shares, bots).length > 0,
      hasSlotFor: (bots) => !isBarred?.(bots) && slotFor(bots) !== undefined,
      send: async (lease, pairing) => {
        const share = slotFor(botsOfPairing(this.evaluation, pairing));
        if (share) await this.send(lease, share, pairing);
      },
    };
  }

  private async countInItsLane(lease: Lease): Promise<void> {
    const share = this.shares.find(({ name }) => name === lease.lane);
    if (!share) return;
    this.take(share, lease, lease.pairing === null ? undefined : await this.pairingOf(lease));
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
    await this.send(check, share);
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

  /**
   * No pairing overtakes the one that is furthest behind, even if that one has to wait for a lane.
   * But each mark of a judging stands by itself, and does not wait for a slow bot's.
   */
  private async nextPairing(): Promise<StoredPairing | undefined> {
    const { store, evaluation, slow } = this;
    const next = await store.pairings.nextToPlay(evaluation.number);
    if (!next || evaluation.spec.kind !== 'judge') return next;
    if (slow.length === 0 && (next.sampleMs ?? 0) <= FIRST_TURN_MS) return next;
    return (await nextQuickPairing(store, evaluation, slow)) ?? (this.crowded ? undefined : next);
  }

  private async issueNext(): Promise<boolean> {
    const pairing = await this.nextPairing();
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
    return taken === 0 ? share.slots > 0 : taken + this.width - 1 < share.slots;
  }

  private takenOf(share: Share): number {
    return this.taken.get(share) ?? 0;
  }

  /** A check has no pairing, and takes a whole slot. So does a slow batch of a pairing that used to be quick. */
  private take(share: Share, lease: Lease, pairing: StoredPairing | undefined): void {
    const whole = !pairing || this.width > 1 || (!share.alone && this.slow.includes(lease));
    const slots = whole ? this.width : slotsTaken(pairing, share.alone);
    this.taken.set(share, this.takenOf(share) + slots);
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
