// What a comparison's samples say, fed one seed at a time in schedule order. No I/O.

import {
  rotationsOf,
  type CompareSpec,
  type Comparison,
  type TestProgress,
} from '@ludus/contracts';
import { findGame } from '@ludus/games';
import {
  addPaired,
  changeOf,
  leadOf,
  noPairedSums,
  scaleOf,
  sequentialTest,
  type PairedSums,
  type Scale,
  type TestResult,
} from '@ludus/stats';
import type { Sample } from '../batch-store.ts';
import { round, rounded } from '../rounding.ts';
import { firstMembersPoints } from '../tally.ts';

/** One seed's samples against one opponent: the candidate's, then the baseline's if it has its own. */
export interface Duel {
  readonly samples: readonly Sample[];
  readonly isCopy: boolean;
}

interface State extends TestResult {
  /** The seeds that have been fed. */
  next: number;
  matches: number;
  copies: number;
  copiesInARow: number;
  counts: number[];
  /** Matches and LLR, after every `stride` seeds. */
  trace: [number, number][];
  stride: number;
  overall: PairedSums;
  byOpponent: PairedSums[];
}

const MAX_TRACE_POINTS = 200;

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export class Evidence {
  private readonly state: State;
  private readonly scale: Scale;
  private readonly bySign: boolean;
  /** For each duel. `most` is in half points. */
  private readonly shapes: { rotations: number[]; games: number; most: number }[];
  private readonly opponents: CompareSpec['entrants'];

  constructor(
    private readonly spec: CompareSpec,
    stored: string | null,
  ) {
    const { conditions, entrants, seats, test } = spec;
    const rules = findGame(conditions.game)?.rules;
    // Heads-up, good cards win each match. Only the sum over both seatings says who played them better.
    this.bySign = rules?.winnings !== undefined && rules.seats.max === 2;
    this.opponents = entrants.slice(2);
    const direct = this.opponents.length === 0;
    this.shapes = entrants.slice(direct ? 1 : 2).map((opponent) => {
      const rotations = rotationsOf([
        entrants[0] ?? {},
        ...new Array<typeof opponent>(seats - 1).fill(opponent),
      ]);
      const games = this.bySign ? 1 : rotations.length;
      return { rotations, games, most: 2 * games * (seats - 1) };
    });
    const [games, most] = [
      sum(this.shapes.map((shape) => shape.games)),
      sum(this.shapes.map((shape) => shape.most)),
    ];
    // With opponents, a seed's score is one half plus the candidate's less the baseline's. That is as
    // noisy as the mean of half of one version's games.
    this.scale = direct ? scaleOf(most + 1, games) : scaleOf(2 * most + 1, games / 2, 1);
    const counts = this.scale.values.map(() => 0);
    this.state = stored
      ? (JSON.parse(stored) as State)
      : {
          ...sequentialTest(counts, this.scale, test),
          ...{ next: 0, matches: 0, copies: 0, copiesInARow: 0, counts, trace: [], stride: 1 },
          overall: noPairedSums(),
          byOpponent: this.opponents.map(noPairedSums),
        };
  }

  get next(): number {
    return this.state.next;
  }

  /** The first crossing of a bound is final. */
  get isOver(): boolean {
    const { decision, copiesInARow } = this.state;
    return decision !== 'continue' || copiesInARow >= (this.spec.patience ?? Infinity);
  }

  get progress(): TestProgress {
    const { llr, lowerBound, upperBound } = this.state;
    return { llr, lowerBound, upperBound };
  }

  toText(): string {
    return JSON.stringify(this.state);
  }

  add(duels: readonly Duel[]): void {
    const { state } = this;
    const total = { candidate: 0, baseline: 0, most: 0 };
    duels.forEach(({ samples, isCopy }, index) => {
      const matches = sum(samples.map(({ length }) => length));
      state.matches += matches;
      if (isCopy) state.copies += matches;
      const shape = this.shapes[index];
      if (isCopy || !shape) return;
      const [candidate = 0, baseline = 0] = samples.map((sample) =>
        firstMembersPoints(sample, shape.rotations[0] ?? 0, this.bySign),
      );
      const own = state.byOpponent[index];
      if (own) addPaired(own, candidate, baseline, shape.most);
      total.candidate += candidate;
      total.baseline += baseline;
      total.most += shape.most;
    });
    state.next++;
    state.copiesInARow = total.most === 0 ? state.copiesInARow + 1 : 0;
    if (total.most === 0) return;

    const middle = this.opponents.length > 0 ? (state.counts.length - 1) / 2 : 0;
    const cell = middle + total.candidate - total.baseline;
    state.counts[cell] = (state.counts[cell] ?? 0) + 1;
    addPaired(state.overall, total.candidate, total.baseline, total.most);
    Object.assign(state, sequentialTest(state.counts, this.scale, this.spec.test));
    if (state.overall.samples % state.stride === 0)
      state.trace.push([state.matches, round(state.llr, 3)]);
    if (state.trace.length < MAX_TRACE_POINTS) return;
    state.trace = state.trace.filter((_, index) => index % 2 === 1);
    state.stride *= 2;
  }

  describe(): Comparison {
    const { decision, matches, copies, counts, overall, byOpponent, trace } = this.state;
    const { score, elo, eloLow, eloHigh, nElo, los, provisional } = leadOf(counts, this.scale);
    const opponents = byOpponent.map((sums, index) => {
      const change = rounded(changeOf(sums, byOpponent.length));
      return {
        opponent: this.opponents[index]?.name ?? '',
        samples: sums.samples,
        ...change,
        change: change.eloLow > 0 ? 'better' : change.eloHigh < 0 ? 'worse' : 'unclear',
      } as const;
    });
    return {
      verdict: ({ H1: 'stronger', H0: 'not-stronger', continue: 'inconclusive' } as const)[
        decision
      ],
      matches,
      counts,
      ...this.progress,
      ...rounded(
        opponents.length > 0
          ? changeOf(overall, 1)
          : { elo, eloLow, eloHigh, candidateScore: score, baselineScore: 1 - score, provisional },
      ),
      nElo: round(nElo, 2),
      los,
      copies,
      trace,
      ...(opponents.length > 0 && { opponents }),
    };
  }
}
