// What a bot is charged with when its host is lost.
//
// V8 ends in the same way whether a bot has asked for too much or the machine has too little. So before
// such a fault counts, a fresh host must get from the machine what the limits promise.

import { messageOf, type Conditions } from '@ludus/contracts';
import type { Answer, Fault } from '@ludus/match';
import { MachineError, ownLimits, requireInherited } from '../machine-limits.ts';
import { memoryFault, timeoutFault } from '../match-record.ts';
import { HostProcess, type Cause, type Lost } from './host-process.ts';
import type { HostLauncher } from './launcher.ts';
import { allowanceMbOf } from './wire.ts';

/** Node's own, with its threads' stacks. */
const HOST_DATA_MB = 1024;

/** For the call that was under way, unless a repeat clears it. */
export function suspectedFault(
  { suspicion }: Lost,
  budgetMs: number,
  conditions: Conditions,
): Fault | undefined {
  return suspicion?.fault ?? (suspicion?.cause && faultOf(suspicion.cause, budgetMs, conditions));
}

export function faultOf(cause: Cause, budgetMs: number, conditions: Conditions): Fault {
  if (cause === 'crash') return { kind: 'crash', message: 'it crashed the JavaScript engine' };
  return cause === 'memory' ? memoryFault(conditions) : timeoutFault(budgetMs);
}

/** In place of the one that the call never gave. */
export function answerWith(fault: Fault, budgetMs: number, log = ''): Answer {
  return { reply: '', cpuMs: fault.kind === 'timeout' ? budgetMs : 0, log, fault };
}

/** Throws a MachineError if a host would inherit less than these bots may use. */
export function requireRoomForIsolates(memoryMb: number, seats: number): void {
  requireInherited(ownLimits(), { dataMb: HOST_DATA_MB + seats * allowanceMbOf(memoryMb) });
}

/** Throws a MachineError if the machine is short of something. */
export async function runControl(
  launcher: HostLauncher,
  { limits: { memoryMb } }: Conditions,
  seats: number,
): Promise<void> {
  const host = new HostProcess(launcher);
  const problem = await host
    .run({ kind: 'control', memoryMb, seats })
    .then((ending) => (ending.done ? undefined : ending.reason), messageOf);
  await host.end('it was closed');
  if (problem !== undefined)
    throw new MachineError(
      `this machine cannot give an isolate its ${memoryMb} MB of memory, since a harmless one failed: ${problem}`,
    );
}
