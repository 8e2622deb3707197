import type { QuickPairings, Store, StoredPairing } from '@ludus/store';
import type { Scheduled } from './kind.ts';
import { ReuseSource } from './reuse.ts';

const isAhead = (one: StoredPairing, other: StoredPairing) =>
  (one.nextSample - other.nextSample || one.pairing - other.pairing) > 0;

/** The pairings from which one transaction cuts batches. They are read and written in bulk, and change in memory between. */
export class OpenPairings {
  private readonly known = new Map<number, StoredPairing>();
  private readonly candidates = new Map<QuickPairings | undefined, StoredPairing[]>();
  /** Those that are known to have nothing to reuse. */
  private readonly twinless = new Set<number>();
  private readonly sources = new Map<number, ReuseSource>();
  private readonly advanced = new Set<StoredPairing>();
  private unleased: number | undefined;
  private leased = 0;

  constructor(
    private readonly store: Store,
    private readonly evaluation: Scheduled,
  ) {}

  /** So that `get` needs no query. */
  async load(numbers: readonly number[]): Promise<void> {
    const missing = numbers.filter((number) => !this.known.has(number));
    for (const [number, pairing] of await this.store.pairings.getAll(
      this.evaluation.number,
      missing,
    ))
      this.known.set(number, pairing);
  }

  async get(pairing: number): Promise<StoredPairing> {
    const key = { evaluation: this.evaluation.number, pairing };
    return this.known.get(pairing) ?? this.keep(await this.store.pairings.get(key));
  }

  /**
   * The one that is furthest behind. No more than `room` batches will be cut in all, so no pairing beyond
   * the first so many can come to be that one.
   */
  async next(room: number, quick?: QuickPairings): Promise<StoredPairing | undefined> {
    const candidates = this.candidates.get(quick) ?? (await this.loadCandidates(room, quick));
    this.candidates.set(quick, candidates);
    let last: StoredPairing | undefined;
    for (const each of candidates)
      if (each.nextSample < each.samples && (!last || isAhead(last, each))) last = each;
    return last;
  }

  /** Of all pairings, as far as it matters to so many slots. */
  async countUnleased(slots: number): Promise<number> {
    this.unleased ??= await this.store.pairings.countUnleased(this.evaluation.number, 2 * slots);
    return this.unleased - this.leased;
  }

  /** Moves its next samples under a lease. An endless evaluation's pairing grows to have them. */
  advance(pairing: StoredPairing, samples: number): void {
    pairing.nextSample += samples;
    pairing.samples = Math.max(pairing.samples, pairing.nextSample);
    this.leased += samples;
    this.advanced.add(pairing);
  }

  /** Whether the samples from `first` on can be reused, and for how many of the next `most` that holds. */
  async stretchAt(pairing: StoredPairing, first: number, most: number) {
    if (this.twinless.has(pairing.pairing)) return { reusable: false, samples: most };
    const source =
      this.sources.get(pairing.pairing) ??
      (await ReuseSource.of(this.store, this.evaluation, pairing));
    this.sources.set(pairing.pairing, source);
    return source.stretchAt(first, most);
  }

  save(): Promise<void> {
    return this.store.pairings.save(this.advanced, 'samples', 'nextSample');
  }

  private async loadCandidates(room: number, quick?: QuickPairings): Promise<StoredPairing[]> {
    const { store, evaluation } = this;
    const rows = await store.pairings.nextToPlay(evaluation.number, room, quick);
    if (!quick && rows.length < room)
      this.unleased ??= rows.reduce((sum, row) => sum + row.samples - row.nextSample, 0);
    const twinned = await store.pairings.withTwins(evaluation.spec.fresh ? [] : rows);
    for (const { pairing } of rows) if (!twinned.has(pairing)) this.twinless.add(pairing);
    return rows.map((row) => this.known.get(row.pairing) ?? this.keep(row));
  }

  private keep(pairing: StoredPairing): StoredPairing {
    this.known.set(pairing.pairing, pairing);
    return pairing;
  }
}
