// A bot that stops thinking by the wall clock loses thought for as long as it waits for a core, and nothing in its
// answer shows that. So the waits are measured, and a match with too many is no result.

import type { Answer, Exchange, Seat } from '@ludus/match';
import { MachineError } from '../machine-limits.ts';

/** Of a bot's time for thought in one match. With as many matches as cores, Ludus's own work takes a few percent. */
const MOST_LOST_SHARE = 0.2;
/** Less than this is chance, whatever its share. */
const LEAST_LOST_MS = 100;
/** After so much, the rest of a long match is not waited for. */
const HOPELESS_MS = 1000;
/** A quicker answer was not thought about. It waited to be woken, which is before it looks at the clock. */
const LEAST_THOUGHT_MS = 2;

export class Starved extends MachineError {
  constructor(share: number) {
    super(
      `this machine is too busy for bots that think by the clock: one waited for a core for ${Math.round(100 * share)}% of its time, where ${100 * MOST_LOST_SHARE}% is allowed. Stop other programs, or lower --jobs; engines can also play by --nodes`,
      { code: 'starved' },
    );
  }
}

interface Times {
  thoughtMs: number;
  lostMs: number;
  /** Computed while it was not its turn. */
  asideMs: number;
  /** All that it has answered is one message, which may hold its start-up. */
  isFirst: boolean | undefined;
}

/** The waits of one match. */
export class CoreWatch {
  private readonly seats: Times[];

  /** By seat, whether the bot watches the clock. */
  constructor(private readonly watches: readonly boolean[]) {
    this.seats = watches.map(() => ({ thoughtMs: 0, lostMs: 0, asideMs: 0, isFirst: undefined }));
  }

  /** Throws once the match is past saving. */
  note({ seat, budgetMs, starts }: Omit<Exchange, 'message'>, { cpuMs, waits }: Answer): void {
    const times = this.seats[seat];
    if (!waits || !times) return;
    if (times.isFirst) times.thoughtMs = times.lostMs = 0;
    times.isFirst = times.isFirst === undefined;
    times.asideMs += waits.asideMs;
    if (starts || cpuMs < LEAST_THOUGHT_MS) return;
    times.thoughtMs += cpuMs;
    // It could not have thought for longer than its limit.
    times.lostMs += Math.max(0, Math.min(waits.waitedMs, budgetMs - cpuMs));
    if (!times.isFirst) this.check(seat, HOPELESS_MS);
  }

  /** Throws if the match that has ended was starved. */
  conclude(): void {
    for (const [seat, { isFirst }] of this.seats.entries())
      this.check(seat, isFirst ? 3 * LEAST_LOST_MS : LEAST_LOST_MS);
  }

  private check(seat: Seat, leastMs: number): void {
    const times = this.seats[seat];
    if (!times || !this.watches[seat]) return;
    // Or a bot that is losing could take its opponent's core, and so have the match played again.
    const lostMs = this.seats.reduce(
      (lost, other) => (other === times ? lost : lost - other.asideMs),
      times.lostMs,
    );
    const share = lostMs / (lostMs + times.thoughtMs);
    if (lostMs >= leastMs && share > MOST_LOST_SHARE) throw new Starved(share);
  }
}
