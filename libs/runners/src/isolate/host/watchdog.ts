// A thread of the isolate host. It runs on when a bot has hung the main thread, and needs no /proc.

import { parentPort, workerData } from 'node:worker_threads';
import { GAUGE, HEARTBEAT_MS, SEED_RADIX, type Notice } from '../wire.ts';
import { processCpuMs, rssMb, sendNotice } from './guard.ts';

const POLL_MS = 20;
/** The backstop for a call that uses no CPU time. Counted in polls, which stop while a laptop sleeps. */
const STALLED_POLLS = 30_000 / POLL_MS;
const STALL_FACTOR = 100;
/** Well short of where V8 would end the process without a word on who was to blame. */
const GAME_CALL_MB = 256;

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

const isStalled = (polls: number, allowedMs: number) =>
  polls > STALLED_POLLS + (STALL_FACTOR * allowedMs) / POLL_MS;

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
  else if (isStalled(++watched.polls, allowedMs)) cause = 'timeout';
  // The readings count only if they were all taken during one call.
  return read(GAUGE.calls) === call ? cause : undefined;
}

let inGame = { call: 0, cpuMs: 0, rssMb: 0, polls: 0 };

function findStuckGame(): Notice | undefined {
  const call = read(GAUGE.gameCalls);
  if ((call & 1) === 0) return undefined;
  const now = { call, cpuMs: processCpuMs(), rssMb: rssMb(), polls: 0 };
  if (call !== inGame.call) inGame = now;
  const allowedMs = read(GAUGE.gameCallMs);
  let how: string | undefined;
  if (now.rssMb - inGame.rssMb > GAME_CALL_MB)
    how = `took over ${GAME_CALL_MB} MB of memory, and did not return`;
  else if (now.cpuMs - inGame.cpuMs > allowedMs || isStalled(++inGame.polls, allowedMs))
    how = `did not return within ${allowedMs} ms of CPU time (a slower game raises limits.callMs)`;
  const seed = read(GAUGE.seedHigh) * SEED_RADIX + read(GAUGE.seedLow);
  const inside = read(GAUGE.gameFunction);
  return how && read(GAUGE.gameCalls) === call ? { kind: 'stuck', inside, how, seed } : undefined;
}

parentPort?.postMessage('watching');
let [beatAt, callsAtBeat] = [0, 0];
for (;;) {
  const busy = read(GAUGE.busy);
  Atomics.wait(gauge, GAUGE.busy, busy, busy ? POLL_MS : HEARTBEAT_MS);
  const cause = findCause();
  const alarm: Notice | undefined = cause ? { kind: 'alarm', cause } : findStuckGame();
  if (alarm) {
    tellParent(alarm);
    endHost();
  }
  if (performance.now() - beatAt >= HEARTBEAT_MS) {
    beatAt = performance.now();
    const calls = read(GAUGE.calls);
    tellParent({ kind: 'alive', moved: calls !== callsAtBeat });
    callsAtBeat = calls;
  }
}
