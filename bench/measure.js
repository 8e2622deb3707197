import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const run = promisify(execFile);
const SAMPLE_MS = 250;

async function treeRssMb(root) {
  const { stdout } = await run('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const processes = stdout
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) =>
    processes
      .filter(([, ppid]) => ppid === parent)
      .reduce((sum, [pid, , rssKb]) => sum + rssKb + below(pid), 0);
  return below(root) / 1024;
}

/** Runs a command, and measures it together with every process that it starts. */
export async function measure(command, args) {
  const startedAt = performance.now();
  // The shell's `times` has the CPU time of all descendants, which Node cannot ask for.
  const running = run('sh', ['-c', '"$@" && times >&2', 'sh', command, ...args], {
    maxBuffer: 2 ** 30,
  });
  let ended;
  const finished = running.finally(() => (ended = performance.now()));
  let peakMb = 0;
  while (!ended) {
    peakMb = Math.max(peakMb, await treeRssMb(running.child.pid));
    await Promise.race([finished, sleep(SAMPLE_MS)]);
  }
  const { stdout, stderr } = await finished;
  const [user, system] = [...stderr.matchAll(/(\d+)m([\d.]+)s/g)]
    .slice(-2)
    .map(([, minutes, seconds]) => minutes * 60 + Number(seconds));
  return { stdout, peakMb, cpuSeconds: user + system, wallSeconds: (ended - startedAt) / 1000 };
}
