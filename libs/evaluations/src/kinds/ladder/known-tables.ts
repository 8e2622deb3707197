import { rotationsIn } from '@ludus/contracts';
import { sampleSeed } from '@ludus/match';
import type { Lease, Store, StoredPairing } from '@ludus/store';
import { parseTally } from '../../scoring/tally.ts';
import { loadKeying, type Keying } from '../seeds.ts';
import type { Roster } from './roster.ts';

export interface KnownTable {
  readonly pairing: StoredPairing;
  /** Its matches that repeated earlier ones. */
  readonly copies: number;
}

/** One that is under way. */
export interface Batch {
  readonly entrants: readonly number[];
  readonly matches: number;
}

export async function loadBatches(
  store: Store,
  { evaluation, spec }: Roster,
  leases: readonly Lease[],
): Promise<Batch[]> {
  const out = leases.filter((lease) => lease.kind === 'batch');
  const pairings = await store.pairings.getAll(
    evaluation.number,
    out.map(({ pairing }) => pairing),
  );
  return out.map(({ pairing, samples }) => {
    const entrants = pairings.get(pairing)?.members ?? [];
    return { entrants, matches: samples * rotationsIn(spec, entrants).length };
  });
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

  /** The pairing on which these entrants play on, in this order. It is looked for among the tables of `own`. */
  async at(
    members: number[],
    likely: () => readonly number[] = () => [],
    own = members[0] ?? -1,
  ): Promise<StoredPairing> {
    const { firstKeyedPairing = 0 } = this.roster.spec;
    const goesOn = ({ pairing }: KnownTable) =>
      pairing.pairing >= firstKeyedPairing && pairing.members.join() === members.join();
    return (await this.of(own, likely)).find(goesOn)?.pairing ?? this.open(members);
  }

  saveOpened(): Promise<void> {
    return this.store.pairings.insert(this.roster.evaluation.number, this.opened);
  }

  /**
   * With seeds of its own, so that the ladder is not rated on the same few boards. In a game for one all have the
   * same, which therefore depend on no entrant.
   */
  private async open(members: number[]): Promise<StoredPairing> {
    const { state, spec, evaluation, isForOne } = this.roster;
    const number = state.pairings++;
    this.keying ??= await loadKeying(this.store, evaluation);
    const pairing = this.keying<StoredPairing>({
      evaluation: evaluation.number,
      pairing: number,
      members,
      identity: null,
      shift: 0,
      samples: 0,
      nextSample: 0,
      samplesPlayed: 0,
      sampleMs: null,
      tally: null,
      setup: spec.seed === null || isForOne ? {} : { seed: sampleSeed(spec.seed, number) },
    });
    this.add(pairing);
    this.opened.push(pairing);
    return pairing;
  }

  private add(pairing: StoredPairing): void {
    const table = { pairing, copies: parseTally(pairing.tally).copies };
    this.byNumber.set(pairing.pairing, table);
    for (const entrant of new Set(pairing.members))
      if (!this.byEntrant.get(entrant)?.push(table)) this.byEntrant.set(entrant, [table]);
  }
}
