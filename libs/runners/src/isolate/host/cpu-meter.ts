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
