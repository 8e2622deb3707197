// A thread, since the packer's own may be inside one call to a parser for as long as the memory lasts.

import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { SLOTS, measureUsage, type Excess } from './packer-protocol.ts';

const CHECK_MS = 5;

const shared = workerData as Int32Array;

function endPacker(excess: Excess): void {
  try {
    writeSync(1, excess);
  } finally {
    // Its process group, which esbuild is in.
    process.kill(-process.pid, 'SIGKILL');
  }
}

parentPort?.postMessage('watching');
for (;;) {
  const limitMb = Atomics.load(shared, SLOTS.limitMb);
  Atomics.wait(shared, SLOTS.limitMb, limitMb, limitMb === 0 ? Infinity : CHECK_MS);
  if (limitMb === 0) continue;
  const { residentMb, cpuMs } = measureUsage(shared);
  if (residentMb > limitMb) endPacker('packingMb');
  if (cpuMs > Atomics.load(shared, SLOTS.limitCpuMs)) endPacker('packingSeconds');
}
