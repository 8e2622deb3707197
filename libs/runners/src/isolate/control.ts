// V8 ends in the same way whether a bot has asked for too much or the machine has too little. So before
// such a fault counts, a fresh host must get from the machine what the limits promise.

import { messageOf, type Conditions } from '@ludus/contracts';
import { MachineError, ownLimits, requireInherited } from '../machine-limits.ts';
import { HostProcess } from './host-process.ts';
import type { HostLauncher } from './launcher.ts';
import { allowanceMbOf } from './wire.ts';

/** Node's own, with its threads' stacks. */
const HOST_DATA_MB = 1024;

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
    .run({ kind: 'control', memoryMb, seats }, () => undefined)
    .then((ending) => (ending.done ? undefined : ending.reason), messageOf);
  await host.end('it was closed');
  if (problem !== undefined)
    throw new MachineError(
      `this machine cannot give an isolate its ${memoryMb} MB of memory, since a harmless one failed: ${problem}`,
    );
}
