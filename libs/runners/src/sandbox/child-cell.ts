import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Cell } from './sandbox.ts';

/** A cell that is a child of this process. `cleanUp` runs once it has gone, and says whether memory ran out. */
export function cellOf(
  child: ChildProcessWithoutNullStreams,
  end: () => void,
  cleanUp: () => Promise<boolean>,
): Cell {
  let complaint = '';
  child.on('error', (error) => (complaint = error.message));
  child.stderr.on('data', (chunk) => (complaint = (complaint + String(chunk)).slice(0, 2000)));
  const ending = new Promise((resolve) => child.on('close', resolve)).then(async () => ({
    outOfMemory: await cleanUp(),
    complaint,
  }));
  return {
    input: child.stdin,
    output: child.stdout,
    close() {
      child.stdin.destroy();
      child.stdout.resume();
      end();
      return ending;
    },
  };
}
