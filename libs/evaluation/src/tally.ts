import type { Fault, MatchResult } from '@ludus/contracts';
import { FAULT_KINDS, memberInSeat, type FaultKind } from '@ludus/match';
import { hash } from 'node:crypto';

export interface MemberTally {
  wins: number;
  draws: number;
  losses: number;
  faults: Record<FaultKind, number>;
  substitutions: number;
  /** The earliest in schedule order, whichever arrived first. */
  firstFault: { sample: number; rotation: number; fault: Fault } | null;
}

/** One pairing's results, summed. Adding samples in any order gives the same tally. */
export interface Tally {
  matches: number;
  /** Matches in samples that repeat another one exactly. */
  copies: number;
  /** Distinct samples, by the half points that the first member took. */
  counts: number[];
  members: MemberTally[];
}

export function noFaults(): Record<FaultKind, number> {
  return Object.fromEntries(FAULT_KINDS.map((kind) => [kind, 0])) as Record<FaultKind, number>;
}

export function parseTally(text: string | null): Tally {
  if (text !== null) return JSON.parse(text) as Tally;
  const member = () => ({
    wins: 0,
    draws: 0,
    losses: 0,
    faults: noFaults(),
    substitutions: 0,
    firstFault: null,
  });
  return { matches: 0, copies: 0, counts: [0, 0, 0, 0, 0], members: [member(), member()] };
}

/** Equal for samples with the same start, chance draws and actions: a copy is no further evidence. */
export function fingerprintOf(sample: readonly MatchResult[]): string {
  return hash('sha256', sample.map((match) => match.chanceHash + match.actionHash).join()).slice(
    0,
    16,
  );
}

/** A sample that lacks a rotation favours a seat, so it is counted but not rated. */
export function addSample(
  tally: Tally,
  sample: number,
  matches: readonly MatchResult[],
  isCopy: boolean,
): void {
  let halfPoints = 0;
  matches.forEach(({ seats }, rotation) => {
    seats.forEach(({ rank, fault, substitutions }, seat) => {
      const index = memberInSeat(seat, rotation, seats.length);
      const member = tally.members[index];
      const opponent = seats[1 - seat];
      if (!member || !opponent) throw new Error('a tally holds two seats');
      const lead = Math.sign(opponent.rank - rank);
      member[lead > 0 ? 'wins' : lead < 0 ? 'losses' : 'draws']++;
      if (index === 0) halfPoints += lead + 1;
      member.substitutions += substitutions;
      if (!fault) return;
      member.faults[fault.kind]++;
      if (!member.firstFault || sample < member.firstFault.sample)
        member.firstFault = { sample, rotation, fault };
    });
  });
  tally.matches += matches.length;
  if (matches.length < tally.members.length) return;
  if (isCopy) tally.copies += matches.length;
  else tally.counts[halfPoints] = (tally.counts[halfPoints] ?? 0) + 1;
}
