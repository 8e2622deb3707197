// The log of results again, as columns: a filter over a million matches reads a few arrays of numbers, and no rows.
// A segment holds some batches of one evaluation. Its JSON is a stored format.

import type { MatchResult, SeatResult } from '@ludus/contracts';
import { entrantInSeat, type AttributeValue, type Attributes, type FaultKind } from '@ludus/match';

/** Samples of one pairing without a gap. Only the last may lack matches. */
export interface Run {
  readonly pairing: number;
  readonly members: readonly number[];
  readonly firstSample: number;
  readonly firstRotation: number;
  /** The matches in a whole sample. */
  readonly rotations: number;
  readonly matches: number;
  /** Its cells stay in the columns, and must be skipped. */
  readonly voided?: true;
}

export const samplesIn = ({ matches, rotations }: Run) => Math.ceil(matches / rotations);

/** Each lists the cells of one run after another. */
export const FIGURES = [
  // A cell for each match.
  'turns',
  'seeds',
  // For each seat.
  'outcomes',
  'scores',
  'rounds',
  // For each sample: its fingerprint, which is equal for copies.
  'prints',
] as const;
export type Figure = (typeof FIGURES)[number];

/** The source of what a game or its referee says. That of a log is its entrant. */
export const GAME = -1;

/** What one source has said under one key, either of matches or of seats. */
export interface AttributeColumn {
  readonly key: string;
  readonly source: number;
  readonly of: 'match' | 'seat';
  /** For each value, the place of its match in the segment. A bot with several seats may have several values. */
  readonly matches: number[];
  /** For the game's attributes of seats: whose each value is. */
  readonly entrants: number[];
  readonly values: AttributeValue[];
}

/** Before the key in the name of a column about seats. No key begins with it. */
const OF_SEATS = ':';

export const nameOf = ({ key, of }: Pick<AttributeColumn, 'key' | 'of'>) =>
  of === 'seat' ? OF_SEATS + key : key;

export const parseName = (name: string): Pick<AttributeColumn, 'key' | 'of'> =>
  name.startsWith(OF_SEATS) ? { key: name.slice(1), of: 'seat' } : { key: name, of: 'match' };

export interface Segment {
  readonly runs: Run[];
  readonly figures: Record<Figure, number[]>;
  readonly attributes: AttributeColumn[];
}

export interface SegmentBatch extends Pick<Run, 'pairing' | 'members' | 'firstSample'> {
  /** Of each sample's first match; 0 by default. */
  readonly firstRotation?: number | undefined;
  /** By sample, then by rotation. */
  readonly samples: readonly (readonly MatchResult[])[];
}

const FAULT_CODES: Record<FaultKind, number> = { timeout: 1, memory: 2, crash: 3, illegal: 4 };
/** What each part of an outcome is multiplied by. The rank is what remains. */
const PLACES = { fault: 2 ** 5, gaveUp: 2 ** 8, stray: 2 ** 9, substitutions: 2 ** 10 };

const makeOutcome = ({ rank, fault, gaveUp, strayTurn, substitutions }: SeatResult) =>
  rank +
  PLACES.fault * (fault ? FAULT_CODES[fault.kind] : 0) +
  PLACES.gaveUp * Number(gaveUp ?? false) +
  PLACES.stray * Number(strayTurn !== undefined) +
  PLACES.substitutions * substitutions;

/** As much of a seat's result as is counted. A fault has only its kind, and the score is another column's. */
export function parseOutcome(outcome: number): SeatResult {
  const code = Math.floor((outcome % PLACES.gaveUp) / PLACES.fault);
  const kind = (Object.keys(FAULT_CODES) as FaultKind[]).find((each) => FAULT_CODES[each] === code);
  return {
    rank: outcome % PLACES.fault,
    score: 0,
    rounds: 0,
    fault: kind ? { kind, message: '', turn: 0 } : null,
    gaveUp: outcome & PLACES.gaveUp ? true : undefined,
    strayTurn: outcome & PLACES.stray ? 0 : undefined,
    substitutions: Math.floor(outcome / PLACES.substitutions),
  };
}

const HASH_DIGITS = 16;

/** 52 bits of a sample's hashes, which a number holds exactly. */
function fingerprintOf(sample: readonly MatchResult[]): number {
  let [high, low] = [1, 1];
  for (const { actionHash, chanceHash } of sample) {
    for (let at = 0; at < HASH_DIGITS; at++) {
      const digits = (actionHash.charCodeAt(at) << 8) | chanceHash.charCodeAt(at);
      high = Math.imul(high ^ (high >>> 15) ^ digits, 0x85ebca6b);
      low = Math.imul(low ^ (low >>> 13) ^ digits, 0xc2b2ae35);
    }
  }
  return (high >>> 6) * 2 ** 26 + (low >>> 6);
}

const noFigures = (): Segment['figures'] => ({
  turns: [],
  seeds: [],
  outcomes: [],
  scores: [],
  rounds: [],
  prints: [],
});

class AttributeColumns {
  private readonly columns = new Map<string, AttributeColumn>();

  at(key: string, source: number, of: AttributeColumn['of']): AttributeColumn {
    const name = `${source} ${of} ${key}`;
    const known = this.columns.get(name);
    if (known) return known;
    const column = { key, source, of, matches: [], entrants: [], values: [] };
    this.columns.set(name, column);
    return column;
  }

  add(attributes: Attributes | undefined, match: number, source: number, entrant?: number): void {
    if (!attributes) return;
    for (const [key, value] of Object.entries(attributes)) {
      const column = this.at(key, source, entrant === undefined ? 'match' : 'seat');
      column.matches.push(match);
      column.values.push(value);
      if (source === GAME && entrant !== undefined) column.entrants.push(entrant);
    }
  }

  get all(): AttributeColumn[] {
    return [...this.columns.values()];
  }
}

export function toSegment(batch: SegmentBatch): Segment {
  const { pairing, members, firstSample, firstRotation = 0, samples } = batch;
  const [figures, attributes] = [noFigures(), new AttributeColumns()];
  for (const sample of samples) {
    figures.prints.push(fingerprintOf(sample));
    sample.forEach(({ turns, seed, seats, attributes: ofMatch }, offset) => {
      const match = figures.turns.push(turns) - 1;
      figures.seeds.push(seed);
      attributes.add(ofMatch, match, GAME);
      seats.forEach((result, seat) => {
        const entrant = members[entrantInSeat(seat, firstRotation + offset, seats.length)];
        if (entrant === undefined) throw new Error(`pairing ${pairing} has no seat ${seat}`);
        figures.outcomes.push(makeOutcome(result));
        figures.scores.push(result.score);
        figures.rounds.push(result.rounds ?? 0);
        attributes.add(result.attributes, match, GAME, entrant);
        attributes.add(result.logged?.match, match, entrant);
        attributes.add(result.logged?.own, match, entrant, entrant);
      });
    });
  }
  const [rotations, matches] = [samples[0]?.length ?? 1, figures.turns.length];
  const runs = [{ pairing, members, firstSample, firstRotation, rotations, matches }];
  return { runs, figures, attributes: attributes.all };
}

const continues = (run: Run, next: Run) =>
  run.pairing === next.pairing &&
  run.rotations === next.rotations &&
  (next.firstSample - run.firstSample) * run.rotations === run.matches;

/** Given in schedule order, batches that follow each other become one run. */
export function joinSegments(parts: Iterable<Segment>): Segment {
  const [runs, figures, attributes] = [[] as Run[], noFigures(), new AttributeColumns()];
  for (const part of parts) {
    const offset = figures.turns.length;
    for (const run of part.runs) {
      const last = runs.at(-1);
      if (last && continues(last, run))
        runs[runs.length - 1] = { ...last, matches: last.matches + run.matches };
      else runs.push(run);
    }
    for (const name of FIGURES) for (const cell of part.figures[name]) figures[name].push(cell);
    for (const { key, source, of, matches, entrants, values } of part.attributes) {
      const column = attributes.at(key, source, of);
      for (const match of matches) column.matches.push(offset + match);
      for (const entrant of entrants) column.entrants.push(entrant);
      for (const value of values) column.values.push(value);
    }
  }
  return { runs, figures, attributes: attributes.all };
}

/** The run in pieces, of which the one that has these samples is voided. */
export function voidSamples(run: Run, first: number, end: number): Run[] {
  const [own, ownEnd] = [run.firstSample, run.firstSample + samplesIn(run)];
  if (run.voided || end <= own || first >= ownEnd) return [run];
  const piece = (from: number, to: number): Run => ({
    ...run,
    firstSample: from,
    matches: Math.min((to - own) * run.rotations, run.matches) - (from - own) * run.rotations,
  });
  const [from, to] = [Math.max(first, own), Math.min(end, ownEnd)];
  return [
    piece(own, from),
    { ...piece(from, to), voided: true as const },
    piece(to, ownEnd),
  ].filter(({ matches }) => matches > 0);
}
