import type { Conditions } from '@ludus/contracts';
import { excerpt, type Fault } from '@ludus/match';
import { MachineError } from '../machine-limits.ts';
import { longReplyFault, memoryFault, timeoutFault } from '../match-record.ts';
import type { Heard } from '../sandbox/answer-reader.ts';
import type { CellEnding } from '../sandbox/sandbox.ts';
import type { Budget } from '../sandbox/supervisor.ts';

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
  /OutOfMemoryError: (Java heap|GC)|^Out of memory\.|System\.OutOfMemoryException|^MemoryError|std::bad_alloc|heap out of memory|runtime: out of memory|^memory allocation of \d+ bytes failed/m;
/** A bot can print these too, so they only earn it a repeat, from which it gains nothing. */
const SHORTAGE =
  /address already in use|temporarily unavailable|cannot (allocate memory|fork)|too many open files|no space left|(start new|create (new )?(native|OS)) thread/i;

const signalOf = (waitStatus: number) => (waitStatus < 0 ? 0 : waitStatus & 0x7f);

export function describeExit(waitStatus: number): string {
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
        /^(?!Emitted 'error')\S/.test(line) &&
        (/error|exception|panic|assert|in use/i.test(line) || OUT_OF_MEMORY.test(line)),
    );
  return lastError === undefined ? '' : `: ${lastError.trim()}`;
}

export const soundsShort = (log: string) => SHORTAGE.test(log) || OUT_OF_MEMORY.test(log);

/**
 * Any bot can print a runtime's words, so they count only with a high peak. A third of the limit must do: the JVM's
 * heap gets three quarters, and a growing list fails once it and its copy do not fit into two thirds of that.
 */
export function statedMemoryFault(
  { log, peakMb }: Heard,
  { limits }: Conditions,
): Fault | undefined {
  if (peakMb < limits.memoryMb / 3 || !OUT_OF_MEMORY.test(log)) return undefined;
  return {
    kind: 'memory',
    message: `failed, saying that it was out of its ${limits.memoryMb} MB of memory`,
  };
}

/** The supervisor has seen it go over a limit, which no shortage of the machine's brings about. */
export const isMeasured = ({ status }: Heard) => ['cpu', 'memory', 'long'].includes(status);

/** Whether the machine, or an earlier match in this cell, could be the cause. */
export function isDoubtful({ status, waitStatus, log }: Heard): boolean {
  return (
    ['asleep', 'overdue', 'memory', 'lost'].includes(status) ||
    (status === 'ended' && (signalOf(waitStatus) === SIGKILL || soundsShort(log)))
  );
}

/** A bot has no way to end its supervisor, but by filling the cell's memory. `ending` is of a lost cell. */
export function machineFailureIn(
  { status, log }: Heard,
  ending: CellEnding | undefined,
): MachineError | undefined {
  if (status === 'unrun')
    return new MachineError(`this machine did not start a bot: ${log.trim()}`);
  if (status === 'starved')
    return new MachineError(
      'this machine ran out of memory, and killed a process that was within its limit. Lower --jobs, or free some memory',
    );
  if (!ending || ending.outOfMemory) return undefined;
  const why = ending.complaint.trim() || 'it was ended from outside, or stopped answering';
  return new MachineError(`a sandbox was lost: ${why}`);
}

/** Only for what is no failure of the machine's. */
export function faultIn(
  heard: Heard,
  budget: Budget,
  conditions: Conditions,
  inLines: boolean,
): Fault {
  const { status, waitStatus, output, log } = heard;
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
  if (status === 'memory' || status === 'lost') return memoryFault(conditions);
  const because = waitStatus === 0 ? '' : causeIn(log);
  const message = excerpt(`${describeExit(waitStatus)}${halfLine}${because}`);
  return statedMemoryFault(heard, conditions) ?? { kind: 'crash', message };
}
