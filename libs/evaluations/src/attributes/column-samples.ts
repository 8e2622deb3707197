// Turns a segment's columns back into samples, as far as a way of scoring looks at them.

import type { MatchResult, SeatResult } from '@ludus/contracts';
import { parseOutcome, samplesIn, type Figure, type SegmentPart, type Store } from '@ludus/store';
import type { Opened } from '../kinds/kind.ts';
import { LEFT_OUT, type ColumnSample } from './partition.ts';

export interface Needs {
  /** The scoring looks at scores, and not only at ranks. */
  readonly scores: boolean;
  /** The evaluation may have copies. */
  readonly fingerprints: boolean;
}

export const figuresFor = ({ scoring }: Opened, { scores, fingerprints }: Needs): Figure[] => [
  'outcomes',
  ...(scores ? (['scores', 'rounds'] as const) : []),
  ...(scoring.needsScores ? (['seeds'] as const) : []),
  ...(fingerprints ? (['prints'] as const) : []),
];

const blankMatch = (): MatchResult => ({
  seed: 0,
  turns: 0,
  actionHash: '',
  chanceHash: '',
  seats: [],
});

function cell(column: readonly number[], at: number): number {
  const value = column[at];
  if (value === undefined) throw new Error("a segment's column is shorter than its runs");
  return value;
}

export class ColumnSamples {
  private readonly outcomes = new Map<number, SeatResult>();
  private readonly rotations = new Map<number, number[]>();

  constructor(
    private readonly store: Store,
    private readonly evaluation: Opened,
    private readonly needs: Needs,
  ) {}

  /** Those with a match that `partOf` does not leave out. */
  async visit(
    { runs, figures }: SegmentPart,
    partOf: Int8Array,
    visit: (sample: ColumnSample) => void,
  ): Promise<void> {
    const { store, evaluation } = this;
    const { kind, spec } = evaluation;
    const at = { match: 0, seat: 0, sample: 0 };
    for (const run of runs) {
      const { pairing, members, firstSample, matches } = run;
      const samples = samplesIn(run);
      if (partOf.subarray(at.match, at.match + matches).some((part) => part !== LEFT_OUT)) {
        const rotations = this.rotations.get(pairing) ?? kind.rotationsOf(spec, members);
        this.rotations.set(pairing, rotations);
        const inputs = await kind.loadInputs(store, evaluation, { pairing, firstSample, samples });
        const reused: ColumnSample = {
          run,
          rotations,
          sample: 0,
          start: 0,
          matches: [],
          fingerprint: undefined,
          alike: undefined,
        };
        this.visitRun(reused, figures, at, partOf, inputs, visit);
      }
      at.match += matches;
      at.seat += matches * members.length;
      at.sample += samples;
    }
  }

  private visitRun(
    sample: ColumnSample,
    figures: SegmentPart['figures'],
    at: { readonly match: number; readonly seat: number; readonly sample: number },
    partOf: Int8Array,
    inputs: readonly { readonly alike?: number | undefined }[],
    visit: (sample: ColumnSample) => void,
  ): void {
    const { firstSample, rotations, matches, members } = sample.run;
    const whole = Array.from({ length: rotations }, blankMatch);
    for (let first = 0, offset = 0; first < matches; first += rotations, offset++) {
      const own = first + rotations > matches ? whole.slice(0, matches - first) : whole;
      const start = at.match + first;
      let isWanted = false;
      for (let index = 0; index < own.length; index++)
        isWanted ||= partOf[start + index] !== LEFT_OUT;
      if (!isWanted) continue;
      let [match, seat] = [start, at.seat + first * members.length];
      for (const result of own) {
        if (figures.seeds.length > 0) result.seed = cell(figures.seeds, match++);
        for (let index = 0; index < members.length; index++)
          result.seats[index] = this.seatAt(figures, seat++);
      }
      sample.sample = firstSample + offset;
      sample.start = start;
      sample.matches = own;
      sample.fingerprint = this.needs.fingerprints
        ? cell(figures.prints, at.sample + offset)
        : undefined;
      sample.alike = offset < inputs.length ? inputs[offset]?.alike : undefined;
      visit(sample);
    }
  }

  private seatAt({ outcomes, scores, rounds }: SegmentPart['figures'], at: number): SeatResult {
    const outcome = cell(outcomes, at);
    let result = this.outcomes.get(outcome);
    if (!result) this.outcomes.set(outcome, (result = parseOutcome(outcome)));
    if (!this.needs.scores) return result;
    const { rank, fault, gaveUp, strayTurn, substitutions } = result;
    const [score, played] = [cell(scores, at), cell(rounds, at)];
    return { rank, score, rounds: played, fault, gaveUp, strayTurn, substitutions };
  }
}
