import type { Limits } from '@ludus/contracts';
import type { Seat } from '@ludus/match';
import { writeFileSync } from 'node:fs';
// The global of this name is a getter, which costs as much as the clock itself.
import { performance } from 'node:perf_hooks';
import {
  GAUGE,
  NOTICE_FD,
  allowanceMbOf,
  sendFrame,
  type Call,
  type Mode,
  type Notice,
} from '../wire.ts';

/**
 * isolated-vm keeps a call's timer until it runs out, which for quick bots comes to hundreds of MB, and
 * takes longer than their move. So in fast mode only an order's first calls get one, and the rest rely on
 * the watchdog. That ends the host, so more get one in a host where a bot has been seen to loop.
 */
const TIMED_CALLS_WHEN_FAST = { atFirst: 300, afterTimeout: 2000 };
let timedCallsWhenFast = TIMED_CALLS_WHEN_FAST.atFirst;

/** A repeated call was in time once. It does the same work again, however long that takes now, within reason. */
export const REPEAT_SLACK = 2;

/** Only this thread writes the gauge's count, so a plain store will do. */
let calls = 0;

export const rssMb = () => process.memoryUsage.rss() / 2 ** 20;

export function sendNotice(notice: Notice): void {
  writeFileSync(NOTICE_FD, `${JSON.stringify(notice)}\n`);
}

/** While busy, the watchdog looks more often. */
export function setBusy(gauge: Int32Array, busy: boolean): void {
  Atomics.store(gauge, GAUGE.busy, Number(busy));
  if (busy) Atomics.notify(gauge, GAUGE.busy);
}

/** The main thread's side of the watchdog, for the length of one order. */
export class Guard {
  /**
   * isolated-vm's own timeout, which is by the wall clock. It spares the host in the common case of
   * a plain loop. A careful play has none, so that a busy machine cannot cut it short.
   */
  wallTimeoutMs = 0;
  readonly careful: boolean;
  private timedCallsLeft: number;
  private repeating = false;
  /** In a careful play, the call under way. */
  private call: Call | undefined;
  private readonly logKb: number;
  private readonly allowanceMb: number;
  private readonly grownMb = new Map<Seat, number>();
  private rssBeforeMb = 0;

  constructor(
    private readonly gauge: Int32Array,
    { memoryMb, logKb }: Limits,
    mode: Mode,
  ) {
    this.logKb = logKb;
    this.careful = mode === 'careful';
    this.timedCallsLeft = { fast: timedCallsWhenFast, eager: Infinity, careful: 0 }[mode];
    this.allowanceMb = allowanceMbOf(memoryMb);
    gauge[GAUGE.rssCeilingMb] = rssMb() + this.allowanceMb;
    setBusy(gauge, true);
  }

  /** isolated-vm's options for the next call. */
  callOptions(): { timeout: number } | undefined {
    if (this.repeating) return undefined;
    return this.timedCallsLeft-- > 0 ? { timeout: this.wallTimeoutMs } : undefined;
  }

  noteTimeout(): void {
    timedCallsWhenFast = TIMED_CALLS_WHEN_FAST.afterTimeout;
  }

  enter(call: Call, repeating: boolean): void {
    const { seat, budgetMs } = call;
    this.repeating = repeating;
    this.wallTimeoutMs = this.careful ? 0 : Math.ceil(budgetMs * 1.2) + 20;
    const callCpuMs = Math.max(budgetMs, this.wallTimeoutMs) + 100;
    this.gauge[GAUGE.callCpuMs] = callCpuMs * (repeating ? 1 + REPEAT_SLACK : 1);
    if (this.careful) {
      // Each seat answers for its own growth, or a hoarder's opponent could be the one to go over.
      this.rssBeforeMb = rssMb();
      this.gauge[GAUGE.rssCeilingMb] =
        this.rssBeforeMb + this.allowanceMb - (this.grownMb.get(seat) ?? 0);
      this.call = call;
      sendNotice({ kind: 'call', call });
    }
    this.gauge[GAUGE.calls] = ++calls;
  }

  /** The watchdog stops a careful call by ending the host, so its log must be with the parent by then. */
  relayLog(text: string): void {
    const { call, logKb } = this;
    if (call && !this.repeating) sendFrame({ kind: 'log', call, text, logKb });
  }

  /** Says whether the seat is still within its memory, as far as the process shows. */
  leave(seat: Seat): boolean {
    this.gauge[GAUGE.calls] = ++calls;
    if (!this.careful) return true;
    sendNotice({ kind: 'call', call: null });
    const grownMb = Math.max(0, (this.grownMb.get(seat) ?? 0) + rssMb() - this.rssBeforeMb);
    this.grownMb.set(seat, grownMb);
    return grownMb <= this.allowanceMb;
  }

  close(): void {
    setBusy(this.gauge, false);
  }
}

/** Below this, a call's wall time stands for its CPU time, of which it is an upper bound. */
const BRIEF_CALL_MS = 0.1;
/** How old the last reading of the CPU clock may be when a call starts; also the most a call gains. */
const MAX_READING_AGE_MS = 0.5;

/**
 * The whole process's, because a thread's own clock moves in scheduler ticks of up to 4 ms. The host
 * runs V8 with --single-threaded, so collecting and compiling happen within the call that causes them.
 */
export function processCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Times one call at a time. Reading the CPU clock costs as much as a quick move, so it is rationed. */
export class CpuMeter {
  private readAt = -Infinity;
  private readCpuMs = 0;
  private startedAt = 0;

  start(): void {
    this.startedAt = performance.now();
    if (this.startedAt - this.readAt > MAX_READING_AGE_MS) {
      this.readCpuMs = processCpuMs();
      this.readAt = this.startedAt;
    }
  }

  wallMs(): number {
    return performance.now() - this.startedAt;
  }

  elapsedMs(): number {
    const wallMs = this.wallMs();
    if (wallMs < BRIEF_CALL_MS) return wallMs;
    const cpuMs = processCpuMs() - this.readCpuMs - (this.startedAt - this.readAt);
    return Math.min(wallMs, Math.max(cpuMs, BRIEF_CALL_MS));
  }
}
