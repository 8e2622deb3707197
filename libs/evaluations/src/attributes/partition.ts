// Sums the samples of each part of an evaluation, through its way of scoring. No I/O.

import type { MatchResult } from '@ludus/contracts';
import { MomentSums } from '@ludus/stats';
import type { Run } from '@ludus/store';
import { addSample, type Scoring } from '../scoring/scoring.ts';
import { parseTally, type TalliedPairing, type Tally } from '../scoring/tally.ts';

/** For a match that is in no part. */
export const LEFT_OUT = -1;

/** One sample, as the columns have it. The object and its matches are used again for the next. */
export interface ColumnSample {
  run: Run;
  /** Those that its pairing plays. */
  rotations: readonly number[];
  sample: number;
  /** The place of its first match in the segment. */
  start: number;
  matches: readonly MatchResult[];
  /** Equal for copies. Nothing in an evaluation that has none. */
  fingerprint: number | undefined;
  alike: number | undefined;
}

interface Sums extends TalliedPairing {
  readonly tally: Tally;
  fingerprints?: Set<number>;
}

function isCopy(sums: Sums, fingerprint: number | undefined): boolean {
  if (fingerprint === undefined) return false;
  const { size } = (sums.fingerprints ??= new Set());
  return sums.fingerprints.add(fingerprint).size === size;
}

export class Part {
  /** Its matches whose sample is partly elsewhere. */
  split = 0;
  /** By twice the pairing's number, and one more for its single matches. */
  private readonly sums = new Map<number, Sums>();

  get size(): number {
    return this.sums.size;
  }

  /** In schedule order. */
  get pairings(): TalliedPairing[] {
    return [...this.sums].sort(([one], [other]) => one - other).map(([, sums]) => sums);
  }

  sumsOf({ pairing, members }: Run, ofSingles = false): Sums {
    const key = 2 * pairing + Number(ofSingles);
    const known = this.sums.get(key);
    if (known) return known;
    const sums = { pairing, members, tally: parseTally(null) };
    this.sums.set(key, sums);
    return sums;
  }
}

/** Parts that share no match: the groups, or just what a filter keeps. */
export class Partition {
  private readonly parts: readonly Part[];
  private readonly moments = new MomentSums();

  constructor(
    private readonly scoring: Scoring,
    parts: number,
  ) {
    this.parts = Array.from({ length: parts }, () => new Part());
  }

  /** Its tallies, in all parts. */
  get size(): number {
    return this.parts.reduce((total, { size }) => total + size, 0);
  }

  /** Once every sample has been added. */
  close(): readonly Part[] {
    this.moments.settle();
    return this.parts;
  }

  /** `partOf` is by match in the segment. Returns the part that has all of the sample, if one does. */
  add(given: ColumnSample, partOf: Int8Array): number {
    const { run, rotations, sample, start, matches, fingerprint, alike } = given;
    const first = partOf[start] ?? LEFT_OUT;
    let isTogether = true;
    for (let at = 1; at < matches.length; at++) isTogether &&= partOf[start + at] === first;
    if (!isTogether) {
      matches.forEach((match, at) => {
        const part = this.parts[partOf[start + at] ?? LEFT_OUT];
        if (part) this.addSingle(part, given, match, at);
      });
      return LEFT_OUT;
    }
    if (first === LEFT_OUT) return first;
    const sums = this.parts[first]?.sumsOf(run);
    if (!sums) throw new Error(`there is no part ${first}`);
    const facts = {
      isCopy: isCopy(sums, fingerprint),
      rotations,
      alike,
      addMoments: this.moments.add,
    };
    addSample(this.scoring, sums.tally, sample, matches, facts);
    return first;
  }

  /**
   * Nothing cancels this match's seating out. Where the seats' worth can be fitted it is a sample of its own, and
   * elsewhere an incomplete one, which is counted but not rated.
   */
  private addSingle(part: Part, given: ColumnSample, match: MatchResult, at: number): void {
    const { scoring } = this;
    const { run, rotations, sample, fingerprint } = given;
    const isRated = scoring.ratesSingleMatches;
    const sums = part.sumsOf(run, isRated);
    const rotation = run.firstRotation + at;
    part.split++;
    addSample(scoring, sums.tally, sample, [match], {
      isCopy: isRated && isCopy(sums, fingerprint === undefined ? fingerprint : fingerprint + at),
      rotations: isRated ? [rotation] : rotations.map((_, later) => rotation + later),
      alike: undefined,
      addMoments: this.moments.add,
    });
  }
}
