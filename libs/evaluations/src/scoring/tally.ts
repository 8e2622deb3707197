import type { Fault, MatchResult, SeatResult, Standing } from '@ludus/contracts';
import { FAULT_KINDS, memberInSeat, type FaultKind } from '@ludus/match';
import { addToMoments, noMoments, type Moments } from '@ludus/stats';
import { hash } from 'node:crypto';

/** Winnings are kept in millionths, since only whole numbers add up alike in any order. */
export const WINNINGS_SCALE = 1e6;

interface FirstFault {
  sample: number;
  rotation: number;
  fault: Fault;
}

/** Most bots never do these things, so a total has each field only once it counts something. */
export type RareCounts = Pick<Standing, 'gaveUp' | 'strayMatches'>;

export interface MemberTally extends RareCounts {
  /** Matches in which it came first alone, came first with others, and did not come first. */
  wins: number;
  draws: number;
  losses: number;
  faults: Record<FaultKind, number>;
  substitutions: number;
  /** The earliest in schedule order, whichever arrived first. */
  firstFault: FirstFault | null;
  /** The same for each kind, once there are two. A tally from a release without it may lack some. */
  firstByKind?: Partial<Record<FaultKind, FirstFault>>;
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
interface SideTally {
  played: number[];
  /** The whole ones. */
  rated: number[];
  /** What is taken off those, in units of `DISCOUNT_SCALE`, because a list's lines that are alike make one sample. */
  discounts?: number[];
}

const DISCOUNT_SCALE = 2 ** 32;

/** The rated samples by cell. */
export const weightsOf = ({ rated, discounts }: SideTally) =>
  rated.map((count, cell) => count - (discounts?.[cell] ?? 0) / DISCOUNT_SCALE);

/** A cell has a digit in base 4 for each rotation: the first member's half points, or this. */
const UNPLAYED = 3;

export const halfPointsIn = (cell: number) =>
  [cell % 4, Math.floor(cell / 4)].map((half) => (half === UNPLAYED ? undefined : half));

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
type Played = readonly SeatResult[];

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

function byMember(matches: readonly MatchResult[], firstRotation: number): Played[] {
  const members: SeatResult[][] = [];
  matches.forEach(({ seats }, rotation) => {
    seats.forEach((result, seat) =>
      (members[memberInSeat(seat, firstRotation + rotation, seats.length)] ??= []).push(result),
    );
  });
  return members;
}

function timesAbove(own: Played, other: Played): number {
  return own.filter(({ rank }, rotation) => rank < (other[rotation]?.rank ?? 0)).length;
}

function halfPointsAgainst(own: Played, other: Played): number {
  return own === other ? 0 : own.length + timesAbove(own, other) - timesAbove(other, own);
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

function addRecords(
  tally: Tally,
  sample: number,
  members: readonly Played[],
  firstRotation: number,
): void {
  members.forEach((own, index) => {
    const member = (tally.members[index] ??= newMember());
    const others = members.filter((other) => other !== own);
    own.forEach(({ rank, fault, gaveUp, strayTurn, substitutions }, rotation) => {
      const lead = Math.min(...others.map((other) => other[rotation]?.rank ?? 0)) - rank;
      member[lead > 0 ? 'wins' : lead < 0 ? 'losses' : 'draws']++;
      member.substitutions += substitutions;
      addRareCounts(member, { gaveUp: gaveUp && 1, strayMatches: strayTurn === undefined ? 0 : 1 });
      if (!fault) return;
      member.faults[fault.kind]++;
      noteFault(member, { sample, rotation: firstRotation + rotation, fault });
    });
  });
}

function addToGrid(
  grid: readonly (readonly number[])[],
  members: readonly Played[],
  amountOf: (own: Played, other: Played) => number,
): number[][] {
  return members.map((own, row) =>
    members.map((other, column) => (grid[row]?.[column] ?? 0) + amountOf(own, other)),
  );
}

function winningsOf(own: Played): number {
  const total = WINNINGS_SCALE * sum(own.map(({ score }) => score));
  // Halves round away from 0, so that what one member wins is what the other loses.
  return Math.sign(total) * Math.round(Math.abs(total));
}

/** A forfeit before the first round takes one. */
const roundsOf = (own: Played) => Math.max(1, sum(own.map(({ rounds }) => rounds ?? 0)));

/** In half points: against every other member in every match, or for the sign of its winnings. */
export function firstMembersPoints(
  sample: readonly MatchResult[],
  firstRotation: number,
  bySign: boolean,
): number {
  const [own = [], ...others] = byMember(sample, firstRotation);
  if (bySign) return 1 + Math.sign(winningsOf(own) - winningsOf(others[0] ?? []));
  return sum(others.map((other) => halfPointsAgainst(own, other)));
}

function addWinnings(tally: Tally, sample: number, members: readonly Played[]) {
  const amounts = members.map(winningsOf);
  const winnings = (tally.winnings ??= { totals: noMoments() });
  addToMoments(winnings.totals, sample, [...amounts, ...members.map(roundsOf)]);
  if (members.length > 2) return;
  const [first = 0, second = 0] = amounts;
  const sign = Math.sign(first - second);
  addToMoments((winnings.signs ??= noMoments()), sample, [1 + sign, 1 - sign]);
}

function cellOf([own = [], other = []]: readonly Played[], firstRotation: number): number {
  const digitOf = (rotation: number) => {
    const [mine, theirs] = [own[rotation - firstRotation], other[rotation - firstRotation]];
    return mine && theirs ? 1 + Math.sign(theirs.rank - mine.rank) : UNPLAYED;
  };
  return digitOf(0) + 4 * digitOf(1);
}

const noCells = () => new Array<number>(16).fill(0);

function countIn(cells: number[] | undefined, cell: number, amount = 1): void {
  if (cells) cells[cell] = (cells[cell] ?? 0) + amount;
}

/**
 * `rotations` are those that the pairing plays; by default all. A sample that lacks one of them favours
 * a seat, so it is counted but not rated. Each of a list's `alike` lines is that share of a sample.
 */
export function addSample(
  tally: Tally,
  sample: number,
  matches: readonly MatchResult[],
  isCopy = false,
  rotations?: readonly number[],
  alike = 1,
): void {
  const firstRotation = rotations?.[0] ?? 0;
  const members = byMember(matches, firstRotation);
  const [first = [], second = []] = members;
  if (tally.matches === 0 && members.length === 2)
    tally.sides = { played: noCells(), rated: noCells() };
  const cell = cellOf(members, firstRotation);
  countIn(tally.sides?.played, cell);
  tally.matches += matches.length;
  addRecords(tally, sample, members, firstRotation);
  if (members.length > 2) {
    tally.table ??= { above: [], halfPoints: [], moments: noMoments() };
    tally.table.above = addToGrid(tally.table.above, members, timesAbove);
  }
  if (matches.length < (rotations ?? tally.members).length) return;

  if (isCopy) tally.copies += matches.length;
  if (first[0]?.rounds !== undefined) addWinnings(tally, sample, members);
  const { table } = tally;
  if (table) {
    const totals = addToGrid([], members, halfPointsAgainst).map(sum);
    addToMoments(table.moments, sample, totals);
    table.halfPoints = addToGrid(table.halfPoints, members, halfPointsAgainst);
  } else {
    countIn(tally.sides?.rated, cell);
    // Rounded down, so that the shares of a sample never add up to less than one.
    if (tally.sides && alike > 1)
      countIn(
        (tally.sides.discounts ??= noCells()),
        cell,
        Math.floor(DISCOUNT_SCALE * (1 - 1 / alike)),
      );
    if (matches.length === 2) countIn(tally.counts, halfPointsAgainst(first, second));
  }
}

/** The rated samples that copy no other. */
export function distinctIn({ copies, counts, sides, table, members }: Tally): number {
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
