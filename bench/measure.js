// What a process costs. Reads /proc, so the benchmarks need Linux.

import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { promisify } from 'node:util';

const SAMPLE_MS = 250;
const TICKS_PER_SECOND = 100;
const PAGE_MB = Number(execFileSync('getconf', ['PAGESIZE'])) / 2 ** 20;

const ownCores = () =>
  /Cpus_allowed_list:\s*(.*)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];

/** The first two that this process may use. */
export const CORES = ownCores()
  .split(',')
  .flatMap((range) => {
    const [first, last = first] = range.split('-').map(Number);
    return first < last ? [first, first + 1] : first;
  })
  .slice(0, 2);

/** Whatever `start` spawns stays on these cores. */
export async function onCores(cores, start) {
  const keepTo = (list) => execFileSync('taskset', ['-pc', list, String(process.pid)]);
  const before = ownCores();
  keepTo(cores.join());
  return start().finally(() => keepTo(before));
}

/** Spent on these cores so far by anything at all, so that no sandbox, server or kernel thread is missed. */
export function busySeconds(cores) {
  const lines = readFileSync('/proc/stat', 'utf8').split('\n');
  const ticks = cores.map((core) => {
    const line = lines.find((each) => each.startsWith(`cpu${core} `));
    const [, user, nice, system, , , irq, softIrq] = line.split(' ').map(Number);
    return user + nice + system + irq + softIrq;
  });
  return ticks.reduce((sum, each) => sum + each) / TICKS_PER_SECOND;
}

function readProcess(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
    const ticks = fields.slice(11, 15).reduce((sum, each) => sum + Number(each), 0);
    return { pid: Number(pid), parent: Number(fields[1]), ticks, pages: Number(fields[21]) };
  } catch {
    return [];
  }
}

/** Of a living process and all below it. */
export function usageOf(root) {
  const all = readdirSync('/proc').filter(Number).flatMap(readProcess);
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  const total = (key) => tree.reduce((sum, each) => sum + each[key], 0);
  return { cpuSeconds: total('ticks') / TICKS_PER_SECOND, rssMb: total('pages') * PAGE_MB };
}

/** Runs a command on these cores, which must have nothing else to do. It may end with `status` as well as 0. */
export async function measure(
  command,
  args,
  { cores = CORES, watchMemory, status, ...options } = {},
) {
  const [startedAt, busyBefore] = [performance.now(), busySeconds(cores)];
  const words = ['-c', cores.join(), command, ...args];
  const running = promisify(execFile)('taskset', words, { maxBuffer: 2 ** 30, ...options });
  let peakMb = 0;
  const sample = () => (peakMb = Math.max(peakMb, usageOf(running.child.pid).rssMb));
  const sampler = watchMemory && setInterval(sample, SAMPLE_MS);
  const { stdout } = await running
    .catch((failure) => (failure.code === status ? failure : Promise.reject(failure)))
    .finally(() => clearInterval(sampler));
  const wallSeconds = (performance.now() - startedAt) / 1000;
  return { stdout, peakMb, wallSeconds, cpuSeconds: busySeconds(cores) - busyBefore };
}
