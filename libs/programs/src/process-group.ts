import type { ChildProcess } from 'node:child_process';

/** Of a child that was spawned `detached`. Its id is safe to use only up to its 'exit' event. */
export function killGroup({ pid }: Pick<ChildProcess, 'pid'>): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing of it is left.
  }
}
