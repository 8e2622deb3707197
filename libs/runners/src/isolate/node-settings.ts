// How an isolate host's Node is started. The benchmark gives its bare loop the same.

/** The host's own, and the least that an isolate has. */
export const SEMI_SPACE_MB = 2;

/**
 * Optimized code is lost with its context, so it pays only for much hotter functions than usual. Without
 * Maglev, V8's middle tier, a function would wait for TurboFan in code that is many times slower.
 */
const LATE_OPTIMIZING = [
  '--invocation-count-for-maglev=2000',
  '--invocation-count-for-turbofan=40000',
];
const HAS_MAGLEV = parseInt(process.versions.node) >= 24;

export const NODE_FLAGS = [
  '--no-node-snapshot',
  // So that the process's CPU time is the bot's: see CpuMeter in host/guard.ts.
  '--single-threaded',
  // Left alone, the host's young generation grows to over 100 MB, which would pass for a bot's memory.
  `--min-semi-space-size=${SEMI_SPACE_MB}`,
  `--max-semi-space-size=${SEMI_SPACE_MB}`,
  // Makes a context sooner. A bot that exploits the fixed hash seed only wastes its own time.
  '--no-rehash-snapshot',
  // No isolate lives long enough to gain by it.
  '--no-flush-bytecode',
  ...(HAS_MAGLEV ? LATE_OPTIMIZING : []),
];

export const ENVIRONMENT = {
  TZ: 'UTC',
  // glibc would return the compiler's scratch memory after each function, and fault it in again for the next.
  // Both figures are below those to which it raises them by itself.
  MALLOC_TRIM_THRESHOLD_: String(16 * 2 ** 20),
  MALLOC_MMAP_THRESHOLD_: String(4 * 2 ** 20),
};
