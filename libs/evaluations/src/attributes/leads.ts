// A comparison's question for each part of its matches: does the candidate lead the baseline there?

import type { CandidateLead, CompareSpec } from '@ludus/contracts';
import {
  MIN_SAMPLES,
  addPaired,
  changeOf,
  estimateMean,
  noPairedSums,
  relativeDifference,
} from '@ludus/stats';
import type { Opened } from '../kinds/kind.ts';
import { round, significant } from '../scoring/figures.ts';
import { signOf } from '../scoring/solo.ts';
import { byMember } from '../scoring/tally.ts';
import { widened } from './intervals.ts';
import { LEFT_OUT, type ColumnSample } from './partition.ts';

/** One pairing's samples: the part that has each whole, and its half points or its score. NaN is a failure. */
interface Samples {
  readonly parts: Int8Array;
  readonly values: Float64Array;
  readonly most: number;
}

type Lead = Omit<CandidateLead, 'change'>;

/** As in a verdict, a few games that are played over and over cannot make the candidate better. */
function judged(lead: Lead, distinct: number): CandidateLead {
  const isScarce = Math.min(distinct, lead.samples) < MIN_SAMPLES;
  const isBetter = !isScarce && lead.low !== null && lead.low > 0;
  const isWorse = lead.high !== null && lead.high < 0;
  return {
    ...lead,
    provisional: lead.provisional || isScarce,
    change: isBetter ? 'better' : isWorse ? 'worse' : 'unclear',
  };
}

export class Leads {
  private readonly pairings: Samples[] = [];

  constructor(
    private readonly evaluation: Opened<CompareSpec>,
    private readonly endSample: number,
  ) {}

  add({ run, rotations, sample, matches }: ColumnSample, part: number): void {
    if (part === LEFT_OUT) return;
    const { scoring, spec } = this.evaluation;
    const own = (this.pairings[run.pairing] ??= {
      parts: new Int8Array(this.endSample).fill(LEFT_OUT),
      values: new Float64Array(this.endSample),
      most: 2 * scoring.games(rotations.length) * (spec.seats - 1),
    });
    const alone = spec.seats === 1 ? matches[0]?.seats[0] : undefined;
    own.parts[sample] = part;
    if (alone) own.values[sample] = alone.fault ? NaN : alone.score;
    else own.values[sample] = scoring.points(byMember(matches, run.firstRotation));
  }

  /** Its interval is one of so many that hold together. Nothing if the part has no seed whole. */
  of(part: number, intervals: number, distinct: number): CandidateLead | undefined {
    const lead =
      this.evaluation.spec.seats === 1
        ? this.inScore(part, intervals)
        : this.inElo(part, intervals);
    return lead && judged(lead, distinct);
  }

  private inScore(part: number, intervals: number): Lead | undefined {
    const [candidate, baseline] = this.pairings;
    const scoreOf = ({ values }: Samples, sample: number) =>
      Number.isNaN(values[sample]) ? null : (values[sample] ?? null);
    const sign = signOf(this.evaluation.spec);
    const differences: number[] = [];
    candidate?.parts.forEach((own, sample) => {
      if (own === part && baseline?.parts[sample] === part)
        differences.push(
          relativeDifference(scoreOf(candidate, sample), scoreOf(baseline, sample), sign),
        );
    });
    const estimate = estimateMean(differences);
    if (!estimate) return undefined;
    const { mean, low, high, samples } = widened(estimate, estimate.samples, intervals);
    const trimmed = (value: number) => significant(Math.max(-1, Math.min(1, value)), 6);
    return {
      unit: 'relative',
      mean: trimmed(mean),
      samples,
      provisional: low === null,
      low: low === null ? null : trimmed(low),
      high: high === null ? null : trimmed(high),
    };
  }

  private inElo(part: number, intervals: number): Lead | undefined {
    const { pairings, evaluation } = this;
    const isDirect = evaluation.spec.entrants.length === 2;
    const sums = noPairedSums();
    for (let sample = 0; sample < this.endSample; sample++) {
      let [candidate, baseline, most] = [0, 0, 0];
      // Each opponent has a pairing with the candidate, and then one with the baseline.
      for (let pairing = 0; pairing < pairings.length; pairing += 2) {
        const own = pairings[pairing];
        const other = isDirect ? own : pairings[pairing + 1];
        if (own?.parts[sample] !== part || other?.parts[sample] !== part) continue;
        const [points, theirs] = [own.values[sample] ?? NaN, other.values[sample] ?? NaN];
        candidate += points;
        baseline += isDirect ? own.most - points : theirs;
        most += own.most;
      }
      if (most > 0) addPaired(sums, candidate, baseline, most);
    }
    if (sums.samples === 0) return undefined;
    const { elo, eloLow, eloHigh, provisional, ...scores } = changeOf(sums, intervals);
    const extreme = (score: number) => Number(score === 1) - Number(score === 0);
    const gap = extreme(scores.candidateScore) - extreme(scores.baselineScore);
    // Where the two meet, each one's performance is already the whole lead.
    const figure = (value: number) => round(isDirect ? value / 2 : value, 2);
    const end = (value: number) => (sums.samples > 1 ? figure(value) : null);
    const { samples } = sums;
    return {
      unit: 'elo',
      mean: figure(elo),
      low: end(eloLow),
      high: end(eloHigh),
      ...(gap !== 0 && { bound: gap > 0 ? 'lower' : 'upper' }),
      samples,
      provisional,
    };
  }
}
