import type { Fault, MatchResult, SeatResult, Standing } from '@ludus/contracts';
import { FAULT_KINDS, addTimes, entrantInSeat, type FaultKind, type MoveTimes } from '@ludus/match';
import type { Moments, Score } from '@ludus/stats';
import { hash } from 'node:crypto';

interface FirstFault {
  sample: number;
  rotation: number;
  fault: Fault;
}

/** Most bots never do these things, so a total has each field only once it counts something. */
export type RareCounts = Pick<Standing, 'gaveUp' | 'strayMatches'>;

export interface MemberTally extends RareCounts {
  /** Matches in which it came first alone, came first with others, and did not come first. All 0 at a table of one. */
  wins: number;
  draws: number;
  losses: number;
  faults: Record<FaultKind, number>;
  substitutions: number;
  /** The earliest in schedule order, whichever arrived first. */
  firstFault: FirstFault | null;
  /** The same for each kind, once there are two. A tally from a release without it may lack some. */
  firstByKind?: Partial<Record<FaultKind, FirstFault>>;
  /** Of the matches that have them. */
  times?: MoveTimes;
}

/** What a pairing of more than two members needs. The grids are by member, then by opponent. */
interface TableTally {
  /** Matches in which the member ranked above the opponent. */
  above: number[][];
  /** In whole samples: 2 for each such match, and 1 for a tie. */
  halfPoints: number[][];
  /** Of each member's half points against all the others. */
  moments: Moments;
}

/** What a game with winnings needs. */
interface WinningsTally {
  /** Each member's net winnings in a sample, and then each one's rounds. */
  totals: Moments;
  /** With two members: 2 for winning more than the other over a sample, and 1 for the same. */
  signs?: Moments;
}

/** With two members: samples by cell, which says how each rotation went. */
export interface SideTally {
  played: number[];
  /** The whole ones. */
  rated: number[];
  /** What is taken off those, in units of `DISCOUNT_SCALE`, because a list's lines that are alike make one sample. */
  discounts?: number[];
}

export const DISCOUNT_SCALE = 2 ** 32;

/** The rated samples by cell. */
export const weightsOf = ({ rated, discounts }: SideTally) =>
  rated.map((count, cell) => count - (discounts?.[cell] ?? 0) / DISCOUNT_SCALE);

/**
 * In a game for one, by sample. Matches with the same `key` were played on the same case or seed. They grow without
 * bound, so they are left out of a stored tally.
 */
export class SampleScores extends Map<number, { key: number | string; score: Score }> {
  /** Any fault is a failure, whatever score the game gives for it. */
  add(sample: number, matches: readonly Pick<MatchResult, 'seed' | 'seats'>[]): void {
    for (const { seed, seats } of matches)
      for (const { fault, score } of seats)
        this.set(sample, { key: seed, score: fault ? null : score });
  }

  toJSON(): undefined {
    return undefined;
  }
}

/** One pairing's results, summed. Adding samples in any order gives the same tally. */
export interface Tally {
  matches: number;
  /** Matches in samples that repeat another one exactly. They count like any other. */
  copies: number;
  /** With two members: samples of two matches, by the half points that the first member took. */
  counts: number[];
  members: MemberTally[];
  /** Missing from a tally that was begun by a release without it. */
  sides?: SideTally;
  table?: TableTally;
  winnings?: WinningsTally;
  scores?: SampleScores;
}

export function noFaults(): Record<FaultKind, number> {
  return Object.fromEntries(FAULT_KINDS.map((kind) => [kind, 0])) as Record<FaultKind, number>;
}

export function addRareCounts(total: RareCounts, added: RareCounts | undefined): void {
  if (added?.gaveUp) total.gaveUp = (total.gaveUp ?? 0) + added.gaveUp;
  if (added?.strayMatches) total.strayMatches = (total.strayMatches ?? 0) + added.strayMatches;
}

function newMember(): MemberTally {
  return { wins: 0, draws: 0, losses: 0, faults: noFaults(), substitutions: 0, firstFault: null };
}

/** An empty one has two members, and grows to fit its first sample. */
export function parseTally(text: string | null): Tally {
  if (text !== null) return JSON.parse(text) as Tally;
  return { matches: 0, copies: 0, counts: [0, 0, 0, 0, 0], members: [newMember(), newMember()] };
}

/** Equal for samples with the same start, chance draws and actions. */
export function fingerprintOf(sample: readonly MatchResult[]): string {
  return hash('sha256', sample.map((match) => match.chanceHash + match.actionHash).join()).slice(
    0,
    16,
  );
}

/** One member's results in a sample, by rotation. */
export type Played = readonly SeatResult[];

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export function byMember(matches: readonly MatchResult[], firstRotation: number): Played[] {
  const seats = matches[0]?.seats.length ?? 0;
  const members = new Array<SeatResult[]>(seats);
  for (let member = 0; member < seats; member++)
    members[member] = new Array<SeatResult>(matches.length);
  for (let offset = 0; offset < matches.length; offset++) {
    for (let seat = 0; seat < seats; seat++) {
      const own = members[entrantInSeat(seat, firstRotation + offset, seats)];
      const result = matches[offset]?.seats[seat];
      if (!own || !result) throw new Error('the matches of a sample differ in their seats');
      own[offset] = result;
    }
  }
  return members;
}

export function timesAbove(own: Played, other: Played): number {
  let times = 0;
  for (let offset = 0; offset < own.length; offset++)
    times += Number((own[offset]?.rank ?? NaN) < (other[offset]?.rank ?? NaN));
  return times;
}

function halfPointsAgainst(own: Played, other: Played): number {
  return own === other ? 0 : own.length + timesAbove(own, other) - timesAbove(other, own);
}

export function halfPointsOfFirst(members: readonly Played[]): number {
  const own = members[0] ?? [];
  let points = 0;
  for (const other of members) points += halfPointsAgainst(own, other);
  return points;
}

export function firstFaultOf({ firstFault, firstByKind }: MemberTally, kind: FaultKind) {
  return firstFault?.fault.kind === kind ? firstFault : firstByKind?.[kind];
}

function noteFault(member: MemberTally, added: FirstFault): void {
  const earlier = (known: FirstFault | null | undefined) =>
    known && known.sample <= added.sample ? known : added;
  const [{ firstFault }, { kind }] = [member, added.fault];
  if (firstFault && firstFault.fault.kind !== kind)
    member.firstByKind ??= { [firstFault.fault.kind]: firstFault };
  if (member.firstByKind) member.firstByKind[kind] = earlier(member.firstByKind[kind]);
  member.firstFault = earlier(firstFault);
}

export function addRecords(
  tally: Tally,
  sample: number,
  members: readonly Played[],
  firstRotation: number,
): void {
  for (let offset = 0; offset < (members[0]?.length ?? 0); offset++) {
    let best = Infinity;
    let firsts = 0;
    for (let index = 0; index < members.length; index++) {
      const { rank } = members[index]?.[offset] as SeatResult;
      if (rank < best) firsts = 0;
      if (rank <= best) firsts++;
      best = Math.min(best, rank);
    }
    for (let index = 0; index < members.length; index++) {
      const member = (tally.members[index] ??= newMember());
      const result = members[index]?.[offset] as SeatResult;
      const { rank, fault, gaveUp, strayTurn, substitutions, times } = result;
      if (rank > best) member.losses++;
      else if (firsts > 1) member.draws++;
      else if (members.length > 1) member.wins++;
      member.substitutions += substitutions;
      if (times) member.times = addTimes(member.times, times);
      if (gaveUp) addRareCounts(member, { gaveUp: 1 });
      if (strayTurn !== undefined) addRareCounts(member, { strayMatches: 1 });
      if (!fault) continue;
      member.faults[fault.kind]++;
      noteFault(member, { sample, rotation: firstRotation + offset, fault });
    }
  }
}

/** The rated samples that copy no other. */
export function distinctIn({ matches, copies, counts, sides, table, members }: Tally): number {
  if (members.length === 1) return matches - copies;
  if (table) return table.moments.samples - copies / members.length;
  const pairs = sum(counts);
  if (pairs > 0 || !sides) return Math.max(0, pairs - copies / 2);
  return Math.max(0, Math.min(sum(sides.rated) - copies, Math.round(sum(weightsOf(sides)))));
}

/** How one member ranked against another, over all matches. */
export function recordAgainst({ matches, members, table }: Tally, member: number, other: number) {
  const above = (one: number, two: number) =>
    (table ? table.above[one]?.[two] : members[one]?.wins) ?? 0;
  const [wins, losses] = [above(member, other), above(other, member)];
  return { wins, draws: matches - wins - losses, losses };
}

export interface TalliedPairing {
  readonly pairing: number;
  readonly members: readonly number[];
  readonly tally: Tally;
  /** No other pairing plays its seeds, so it shares no luck with them. */
  readonly ownSeeds?: boolean;
}
