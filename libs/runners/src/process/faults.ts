import type { Conditions } from '@ludus/contracts';
import { excerpt, type Fault } from '@ludus/match';
import { longReplyFault, memoryFault, timeoutFault } from '../match-record.ts';
import type { CellEnding } from '../sandbox/sandbox.ts';
import type { Budget, Heard } from '../sandbox/supervisor.ts';

const SIGKILL = 9;
/** By Linux's numbers, which for these but 7 are also macOS's. */
const SIGNALS: Readonly<Partial<Record<number, string>>> = {
  4: 'an illegal instruction',
  6: 'an abort',
  7: 'a bus error',
  8: 'an arithmetic error',
  11: 'a segmentation fault',
};
/** What runtimes say when they stop at a limit of their own, before the sandbox's. */
const OUT_OF_MEMORY =
  /OutOfMemoryError: (Java heap|GC)|^MemoryError|std::bad_alloc|heap out of memory|runtime: out of memory|^memory allocation of \d+ bytes failed/m;
const PORT_TAKEN = /address already in use/i;

const signalOf = (waitStatus: number) => (waitStatus < 0 ? 0 : waitStatus & 0x7f);

function describeExit(waitStatus: number): string {
  const signal = signalOf(waitStatus);
  return signal === 0
    ? `exited with status ${waitStatus >> 8}`
    : `died of ${SIGNALS[signal] ?? `signal ${signal}`}`;
}

/** The log's last line that reads like the cause of a failure, as the end of a message. */
export function causeIn(log: string): string {
  const lastError = log
    .split('\n')
    .findLast(
      (line) =>
        /^(?!Emitted 'error')\S/.test(line) && /error|exception|panic|assert|in use/i.test(line),
    );
  return lastError === undefined ? '' : `: ${lastError.trim()}`;
}

export const ranOutOfMemory = (log: string) => OUT_OF_MEMORY.test(log);

/** Whether the machine, or an earlier match in this cell, could be the cause. */
export function isDoubtful({ status, waitStatus, log }: Heard): boolean {
  return (
    ['asleep', 'overdue', 'memory', 'lost'].includes(status) ||
    (status === 'ended' && (signalOf(waitStatus) === SIGKILL || PORT_TAKEN.test(log)))
  );
}

export function faultIn(
  { status, waitStatus, output, log }: Heard,
  budget: Budget,
  conditions: Conditions,
  inLines: boolean,
): Fault {
  const halfLine =
    inLines && output.length > 0 && !output.includes('\n')
      ? `, after ${JSON.stringify(output.toString())} with no newline`
      : '';
  if (status === 'cpu') return timeoutFault(budget.cpuMs);
  if (status === 'overdue')
    return { kind: 'timeout', message: 'ran far past its time by the clock without answering' };
  if (status === 'long') return longReplyFault(conditions);
  if (status === 'deaf')
    return { kind: 'timeout', message: 'listens on no port; a server should take the one in PORT' };
  if (status === 'asleep' || status === 'stuck') {
    const what =
      status === 'stuck'
        ? 'waits for input when its answer is due'
        : `sat idle for ${budget.idleMs} ms without answering`;
    const hint = inLines ? '; does it flush its output?' : '';
    return { kind: 'timeout', message: what + (halfLine || hint) };
  }
  if (status === 'memory' || ranOutOfMemory(log)) return memoryFault(conditions);
  const because = waitStatus === 0 ? '' : causeIn(log);
  return { kind: 'crash', message: excerpt(`${describeExit(waitStatus)}${halfLine}${because}`) };
}

export function lostCellFault({ outOfMemory }: CellEnding, conditions: Conditions): Fault {
  return outOfMemory
    ? memoryFault(conditions)
    : { kind: 'crash', message: 'brought its sandbox down' };
}
