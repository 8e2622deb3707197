import { sampleSeed } from '@ludus/match';
import type { Store, StoredPairing } from '@ludus/store';
import { parseTally } from '../../scoring/tally.ts';
import { loadKeying, type Keying } from '../seeds.ts';
import type { Roster } from './roster.ts';

export interface KnownTable {
  readonly pairing: StoredPairing;
  /** Its matches that repeated earlier ones. */
  readonly copies: number;
}

/** The pairings of a ladder that one transaction has read or opened. Each has one object, which changes in memory. */
export class KnownTables {
  private readonly byNumber = new Map<number, KnownTable>();
  private readonly byEntrant = new Map<number, KnownTable[]>();
  /** The entrants of which it has all. */
  private readonly read = new Set<number>();
  private readonly opened: StoredPairing[] = [];
  private keying: Keying | undefined;

  constructor(
    private readonly store: Store,
    private readonly roster: Roster,
  ) {}

  /** If it has to read them, it also reads those of the entrants that are `likely` to be asked for next. */
  async of(entrant: number, likely: () => readonly number[]): Promise<readonly KnownTable[]> {
    if (!this.read.has(entrant)) {
      const wanted = [entrant, ...likely().filter((other) => !this.read.has(other))];
      for (const pairing of await this.store.pairings.ofEntrants(
        this.roster.evaluation.number,
        wanted,
      ))
        if (!this.byNumber.has(pairing.pairing)) this.add(pairing);
      for (const each of wanted) this.read.add(each);
    }
    return this.byEntrant.get(entrant) ?? [];
  }

  /** With seeds of its own, so that the ladder is not rated on the same few boards. */
  async open(members: number[]): Promise<StoredPairing> {
    const { state, spec, evaluation } = this.roster;
    const number = state.pairings++;
    this.keying ??= await loadKeying(this.store, evaluation);
    const pairing = this.keying<StoredPairing>({
      ...{ evaluation: evaluation.number, pairing: number, members, identity: null, shift: 0 },
      ...{ samples: 0, nextSample: 0, samplesPlayed: 0, sampleMs: null, tally: null },
      setup: spec.seed === null ? {} : { seed: sampleSeed(spec.seed, number) },
    });
    this.add(pairing);
    this.opened.push(pairing);
    return pairing;
  }

  saveOpened(): Promise<void> {
    return this.store.pairings.insert(this.roster.evaluation.number, this.opened);
  }

  private add(pairing: StoredPairing): void {
    const table = { pairing, copies: parseTally(pairing.tally).copies };
    this.byNumber.set(pairing.pairing, table);
    for (const entrant of pairing.members)
      if (!this.byEntrant.get(entrant)?.push(table)) this.byEntrant.set(entrant, [table]);
  }
}
