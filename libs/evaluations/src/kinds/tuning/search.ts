// What a tuning plays next, and what it makes of a generation's results. No I/O.

import {
  HISTORY_POINTS,
  STANDARD_SEED,
  isTunable,
  makeMatchId,
  rotationsIn,
  valuesOf,
  type ParameterValues,
  type TuneSpec,
  type Tuning,
} from '@ludus/contracts';
import { createRandom, entrantInSeat, sampleSeed } from '@ludus/match';
import { toSamples } from '@ludus/scheduling';
import { Spsa, relativeDifference, type SpsaState } from '@ludus/stats';
import type { StoredResult } from '@ludus/store';
import { withoutWords } from '../../bots/anonymous-names.ts';
import type { Scoring } from '../../scoring/scoring.ts';
import { signOf } from '../../scoring/solo.ts';
import { byMember, sum } from '../../scoring/tally.ts';
import { scoreOfSample } from '../comparison/score-evidence.ts';
import type { Opened, PlannedPairing } from '../kind.ts';
import { tableOf } from '../tables.ts';

/** No sample has these numbers, so a closing comparison on the same seed meets no match of the tuning. */
const STREAMS = { matches: -1, probes: -2 };

/** How much of the last generation's scale is kept, and how far above its own a generation's may lie. */
const SCALE = { kept: 0.8, most: 4 };

type Shape = Pick<TuneSpec, 'entrants' | 'seats'>;

interface State extends Omit<Tuning, 'generations' | 'values'> {
  spsa: SpsaState;
  /** In a game for one: the relative difference that counted as a win in the last generation. */
  scale?: number;
}

/** The members of a probe's pairings. The values under test are those of the first member. */
export function tablesOf({ entrants, seats }: Shape, probe: number): number[][] {
  if (seats === 1) return [[0], [1]];
  if (entrants.length === 2) return [tableOf(0, 1, seats)];
  const opponent = 2 + (probe % (entrants.length - 2));
  return [tableOf(0, opponent, seats), tableOf(1, opponent, seats)];
}

/** With one sample in each pairing. */
export function matchesOfProbes(shape: Shape, probes: number): number {
  return Array.from({ length: probes }, (_, probe) => tablesOf(shape, probe))
    .flat()
    .reduce((sum, members) => sum + rotationsIn(shape, members).length, 0);
}

interface PlayedProbe {
  readonly signs: readonly number[];
  /** Its pairings. */
  readonly sides: readonly { members: readonly number[]; played: readonly StoredResult[] }[];
}

export class Search {
  private readonly spec: TuneSpec;
  private readonly scoring: Scoring;
  private readonly axes;
  private readonly spsa: Spsa;
  private readonly state: State;

  constructor({
    spec,
    scoring,
    state: stored,
  }: Pick<Opened<TuneSpec>, 'spec' | 'scoring' | 'state'>) {
    [this.spec, this.scoring] = [spec, scoring];
    this.axes = spec.parameters.filter(isTunable);
    this.spsa = new Spsa(this.axes, spec.generations);
    this.state = stored
      ? (JSON.parse(stored) as State)
      : { spsa: this.spsa.start(), decisive: 0, faults: 0, firstFault: null, comparison: null };
  }

  get generations(): number {
    return this.state.spsa.generations;
  }

  toText(): string {
    return JSON.stringify(this.state);
  }

  describe(): Tuning {
    const { spsa, scale: _scale, ...figures } = this.state;
    const values = this.named(this.spsa.valuesAt(spsa));
    return { generations: spsa.generations, values, ...figures };
  }

  /** Those of the generation under way. */
  pairings(): PlannedPairing[] {
    return this.probes().flatMap(({ pairings }) => pairings);
  }

  /** Ends the generation under way, given its results by pairing. */
  advance(id: string, results: ReadonlyMap<number, readonly StoredResult[]>): void {
    const probes = this.probes().map(({ signs, pairings }) => ({
      signs,
      sides: pairings.map(({ pairing, members }) => ({
        members,
        played: results.get(pairing) ?? [],
      })),
    }));
    for (const { members, played } of probes.flatMap(({ sides }) => sides))
      for (const match of played) this.noteFaults(id, members, match);
    const leads = this.spec.seats === 1 ? this.leadsInScore(probes) : this.leadsInPoints(probes);
    this.state.decisive += leads.filter(({ lead }) => lead !== 0).length;
    this.state.spsa = this.spsa.advance(this.state.spsa, leads);
    this.noteValues();
  }

  close(comparison: string | null): void {
    this.state.comparison = comparison;
  }

  /** The tuned bot is deleted, and its values and words go with it. */
  erase(): void {
    this.state.spsa = { generations: this.generations, point: [], estimate: [] };
    delete this.state.history;
    this.state.firstFault &&= withoutWords(this.state.firstFault);
  }

  private noteValues(): void {
    const { generations, spec, state } = this;
    // Counted from the end, so that the last generation is among them.
    if ((spec.generations - generations) % Math.ceil(spec.generations / HISTORY_POINTS) !== 0)
      return;
    const earlier = new Map(Object.entries(state.history?.values ?? {}));
    const now = this.spsa.valuesAt(state.spsa);
    const values = this.axes.map(
      ({ name }, at) => [name, (earlier.get(name) ?? []).concat(now.slice(at, at + 1))] as const,
    );
    state.history = {
      generations: [...(state.history?.generations ?? []), generations],
      values: Object.fromEntries(values),
    };
  }

  private named(values: readonly number[]): ParameterValues {
    const entries = this.axes.map(({ name }, at) => [name, values[at] ?? 0] as const);
    return valuesOf(this.spec.parameters, Object.fromEntries(entries));
  }

  private probes() {
    const { spec } = this;
    const root = spec.seed ?? STANDARD_SEED;
    return Array.from({ length: spec.probes }, (_, offset) => {
      const probe = this.generations * spec.probes + offset;
      const random = createRandom(sampleSeed(root, STREAMS.probes), probe);
      const { signs, plus, minus } = this.spsa.probe(this.state.spsa, random);
      const seed = sampleSeed(sampleSeed(root, STREAMS.matches), probe);
      const sides = [this.named(plus), this.named(minus)];
      const pairings = tablesOf(spec, probe).map((members, index, { length }) => ({
        pairing: probe * length + index,
        members,
        samples: spec.samples,
        // Opponents come last, and keep their own values.
        setup: {
          seed,
          parameters: members.flatMap((entrant) => sides.slice(entrant, entrant + 1)),
        },
      }));
      return { signs, pairings };
    });
  }

  private leadsInPoints(probes: readonly PlayedProbe[]) {
    return probes.map(({ signs, sides }) => {
      const [plus = 0, minus] = sides.map(({ members, played }) => this.shareOf(members, played));
      // A gap in strength shows half as much against a third bot as between the two.
      return { signs, lead: 2 * (plus - (minus ?? 0.5)) };
    });
  }

  /**
   * In the measure of the closing comparison. Scores may differ by 50% or by 0.01%, so a typical difference counts
   * as a win does. The scale follows the differences down slowly, so that the steps shrink near the best values.
   */
  private leadsInScore(probes: readonly PlayedProbe[]) {
    const sign = signOf(this.spec.closing);
    const compared = probes.map(({ signs, sides }) => {
      const [plus = [], minus = []] = sides.map(({ played }) => toSamples(played, 1));
      const differences = plus.map((sample, at) =>
        relativeDifference(scoreOfSample(sample), scoreOfSample(minus[at]), sign),
      );
      return { signs, differences };
    });
    const squares = compared.flatMap(({ differences }) => differences.map((each) => each ** 2));
    const typical = Math.sqrt(sum(squares) / squares.length);
    const kept = SCALE.kept * (this.state.scale ?? 0);
    const scale = (this.state.scale = Math.min(Math.max(typical, kept), SCALE.most * typical));
    return compared.map(({ signs, differences }) => ({
      signs,
      lead: scale && sum(differences) / differences.length / scale,
    }));
  }

  /** The first member's share of the points, counted as in a comparison. */
  private shareOf(members: readonly number[], played: readonly StoredResult[]): number {
    const rotations = rotationsIn(this.spec, members);
    const samples = toSamples(played, rotations.length);
    const points = samples.reduce(
      (sum, sample) => sum + this.scoring.points(byMember(sample, rotations[0] ?? 0)),
      0,
    );
    return (
      points / (2 * samples.length * this.scoring.games(rotations.length) * (members.length - 1))
    );
  }

  private noteFaults(id: string, members: readonly number[], match: StoredResult): void {
    match.seats.forEach(({ fault }, seat) => {
      const entrant = members[entrantInSeat(seat, match.rotation, members.length)] ?? 0;
      if (!fault || entrant > 1) return;
      this.state.faults++;
      this.state.firstFault ??= { ...fault, match: makeMatchId(id, match) };
    });
  }
}
