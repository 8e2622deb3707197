// A thread of the isolate host. It runs on when a bot has hung the main thread, and needs no /proc.

import { parentPort, workerData } from 'node:worker_threads';
import { GAUGE, HEARTBEAT_MS, type Notice } from '../wire.ts';
import { processCpuMs } from './cpu-meter.ts';
import { rssMb, sendNotice } from './guard.ts';

const POLL_MS = 20;
/** The backstop for a call that uses no CPU time. Counted in polls, which stop while a laptop sleeps. */
const STALLED_POLLS = 30_000 / POLL_MS;
const STALL_FACTOR = 100;

const gauge = workerData as Int32Array;
const read = (cell: number) => Atomics.load(gauge, cell);
const endHost = () => process.kill(process.pid, 'SIGKILL');

function tellParent(notice: Notice): void {
  try {
    sendNotice(notice);
  } catch {
    // The parent has died, and nobody else would end this process.
    endHost();
  }
}

let watched = { call: 0, cpuMs: 0, polls: 0 };

function findCause(): Extract<Notice, { kind: 'alarm' }>['cause'] | undefined {
  const call = read(GAUGE.calls);
  if ((call & 1) === 0) return undefined;
  const cpuMs = processCpuMs();
  if (call !== watched.call) watched = { call, cpuMs, polls: 0 };
  const allowedMs = read(GAUGE.callCpuMs);
  let cause: ReturnType<typeof findCause>;
  if (rssMb() > read(GAUGE.rssCeilingMb)) cause = 'memory';
  else if (cpuMs - watched.cpuMs > allowedMs) cause = 'timeout';
  else if (++watched.polls > STALLED_POLLS + (STALL_FACTOR * allowedMs) / POLL_MS)
    cause = 'timeout';
  // The readings count only if they were all taken during one call.
  return read(GAUGE.calls) === call ? cause : undefined;
}

parentPort?.postMessage('watching');
let beatAt = 0;
for (;;) {
  const busy = read(GAUGE.busy);
  Atomics.wait(gauge, GAUGE.busy, busy, busy ? POLL_MS : HEARTBEAT_MS);
  const cause = findCause();
  if (cause) {
    tellParent({ kind: 'alarm', cause });
    endHost();
  }
  if (performance.now() - beatAt >= HEARTBEAT_MS) {
    beatAt = performance.now();
    tellParent({ kind: 'alive' });
  }
}
