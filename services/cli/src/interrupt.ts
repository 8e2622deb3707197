import { EXIT } from './exit-status.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** A terminal signals the whole process group, and npm passes the same signal on a moment later. */
const ECHO_MS = 200;

/** The first Ctrl-C or SIGTERM asks for a clean stop; the second ends the process at once. */
export function onInterrupt(stop: () => void): void {
  let firstAt: number | undefined;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (firstAt === undefined) {
        firstAt = performance.now();
        stop();
      } else if (performance.now() - firstAt > ECHO_MS) {
        // Isolate hosts notice that their parent has gone, and end themselves.
        process.exit(EXIT.interrupted);
      }
    });
  }
}
