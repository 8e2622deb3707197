import type { ChildProcess } from 'node:child_process';

/** Of a child that was spawned `detached`. Call it no later than just after the child's end, since the id of an empty group is given out again. */
export function killGroup({ pid }: Pick<ChildProcess, 'pid'>): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing of it is left.
  }
}

/** Does nothing once the child has ended. */
export function killWithGroup(child: ChildProcess): void {
  if (child.kill('SIGKILL')) killGroup(child);
}
