// Folders and cgroups are named for the process that made them, so that what a killed one left
// behind can be told from what a running one uses.

import { randomBytes } from 'node:crypto';
import { lstatSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';

/** Containers may share a folder, and each counts its processes from 1. */
const prefix = () => `ludus-${statSync('/proc/self/ns/pid', { throwIfNoEntry: false })?.ino ?? 0}-`;

export const ownName = () => `${prefix()}${process.pid}-${randomBytes(6).toString('hex')}`;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

export async function sweep(
  folder: string,
  remove: (leftover: string) => Promise<unknown>,
): Promise<void> {
  const pattern = new RegExp(`^${prefix()}(\\d+)-[0-9a-f]{12}$`);
  const leftovers = readdirSync(folder)
    .filter((name) => pattern.test(name) && !isRunning(Number(pattern.exec(name)?.[1])))
    .map((name) => path.join(folder, name))
    .filter((found) => lstatSync(found, { throwIfNoEntry: false })?.uid === process.getuid?.());
  await Promise.allSettled(leftovers.map((leftover) => remove(leftover)));
}
