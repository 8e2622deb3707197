import type { Conditions } from '@ludus/contracts';
import type { Seeding } from '@ludus/match/node';
import type { Grants, Played } from './match-record.ts';

/** Some matches of one pairing. */
export interface MatchRange extends Grants {
  readonly conditions: Conditions;
  readonly seed: Seeding;
  /** Numbers of matches; `end` is not played. */
  readonly first: number;
  readonly end: number;
  /** In place of `CUT_SHORT_MS`. */
  readonly limitMs?: number | undefined;
}

/** What a batch may still take. The bytes are those of its replays. */
export interface Allowance {
  readonly ms: number;
  readonly bytes: number;
}

/** A batch is cut short here, whatever its size: a wrong estimate must not hold up other work. */
export const CUT_SHORT_MS = 2000;
const CUT_SHORT_BYTES = 4 * 2 ** 20;

/** Plays a range in order: all of it, or at least one whole sample. */
export class Batch {
  /** The number of the match to play now. */
  next: number;
  private readonly played: Played[] = [];
  private readonly stopAt: number;
  private bytes: number;

  constructor(
    private readonly range: Pick<MatchRange, 'seed' | 'first' | 'end' | 'limitMs'>,
    private readonly seats: number,
    { ms, bytes }: Allowance = { ms: range.limitMs ?? CUT_SHORT_MS, bytes: CUT_SHORT_BYTES },
  ) {
    this.next = range.first;
    this.stopAt = performance.now() + ms;
    this.bytes = bytes;
  }

  get allowance(): Allowance {
    return { ms: this.stopAt - performance.now(), bytes: this.bytes };
  }

  /** Each call of `playOn` adds one match or more. Returns those that were added. */
  async play(playOn: () => Promise<void>): Promise<Played[]> {
    const { seed, first, end } = this.range;
    while (this.next < end) {
      const isSpent = this.bytes < 0 || performance.now() > this.stopAt;
      const startsSample = typeof seed === 'object' || this.next % this.seats === 0;
      if (isSpent && startsSample && this.next > first) break;
      await playOn();
    }
    return this.played;
  }

  /** Where the sample of the next match ends. With a seed for each match, each is one. */
  get sampleEnd(): number {
    const { seed, end } = this.range;
    const size = typeof seed === 'object' ? 1 : this.seats;
    return Math.min(end, this.next - (this.next % size) + size);
  }

  add(match: Played): void {
    this.played.push(match);
    this.count(match);
  }

  /** In place of `add`, for a match that is sent on and not kept. */
  count({ replay, result }: Played): void {
    this.next++;
    this.bytes -= replay.length;
    for (const { logged } of result.seats) if (logged) this.bytes -= JSON.stringify(logged).length;
  }
}
