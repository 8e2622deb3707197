// A process inherits the rlimits of whoever started Ludus. One that is below a bot's own limits would
// end the bot in ways that look like its fault, so nothing is played under it.

import { ServiceError } from '@ludus/contracts';
import { existsSync, readFileSync } from 'node:fs';

const MB = 2 ** 20;
/** V8, the JVM and Go reserve gigabytes that they never touch. */
const RESERVED_MB = 8192;
/** Linux's default, and so what bots are written for. */
const STACK_MB = 8;

/** The machine cannot give a bot what its limits promise. The message says what to change. */
export class MachineError extends ServiceError {}

export interface Needs {
  /** What one process may map for writing. */
  readonly dataMb: number;
  readonly fileMb?: number;
  readonly cpuSeconds?: number;
  readonly openFiles?: number;
}

/** Empty where there is no /proc. */
export const ownLimits = () =>
  existsSync('/proc/self/limits') ? readFileSync('/proc/self/limits', 'utf8') : '';

/** `limits` has the text of /proc/PID/limits in it. */
export function requireInherited(limits: string, needs: Needs): void {
  const { dataMb, fileMb = 0, cpuSeconds = 0, openFiles = 0 } = needs;
  const rows = [
    { name: 'address space', flag: 'v', unit: ' MB', need: dataMb + RESERVED_MB },
    { name: 'data size', flag: 'd', unit: ' MB', need: dataMb },
    { name: 'stack size', flag: 's', unit: ' MB', need: STACK_MB },
    { name: 'file size', flag: 'f', unit: ' MB', need: fileMb },
    { name: 'cpu time', flag: 't', unit: ' s', need: cpuSeconds },
    { name: 'open files', flag: 'n', unit: '', need: openFiles },
  ];
  for (const { name, flag, unit, need } of rows) {
    const [, soft, hard] = new RegExp(`^Max ${name} +(\\S+) +(\\S+)`, 'm').exec(limits) ?? [];
    // The supervisor sets the number of open files itself, which only the hard limit can prevent.
    const limit = Number(flag === 'n' ? hard : soft) / (unit === ' MB' ? MB : 1);
    // "unlimited" is no number.
    if (Number.isNaN(limit) || limit >= need) continue;
    const amount = (value: number) => Math.floor(value).toLocaleString('en') + unit;
    throw new MachineError(
      `this machine limits each process's ${name} to ${amount(limit)} (ulimit -${flag}), and bots may need ${amount(need)}. Raise or remove that limit`,
    );
  }
}
