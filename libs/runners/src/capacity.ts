// How many matches fit into this process's container, or whatever else limits its cgroup.

import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { ownCgroup } from './sandbox/bubblewrap/cgroups.ts';
import { parseCount } from './sandbox/settings.ts';

/** For the process that hands out the matches. */
const RESERVED_MB = 256;
/** An isolate host and two bots of 128 MB. A limit of 512 MB is seldom used up, and deployments allow for it. */
const SLOT_MB = 512;

export interface Capacity {
  readonly cores: number;
  readonly memoryMb: number;
}

function numbersIn(folder: string, name: string): number[] {
  try {
    return readFileSync(path.join(folder, name), 'utf8').trim().split(' ').map(Number);
  } catch {
    return [];
  }
}

/** A parent's limit binds its children, as a pod's does its containers. */
function withAncestors(folder: string | undefined): string[] {
  if (folder === undefined || numbersIn(folder, 'cgroup.procs').length === 0) return [];
  return [folder, ...(folder === '/' ? [] : withAncestors(path.dirname(folder)))];
}

/** No limit reads as "max" in v2, and as -1 or a huge number in v1. */
const tightest = (limits: number[]) => Math.min(...limits.filter((limit) => limit > 0));
const ratio = ([quota = NaN, period = NaN]: number[]) => quota / period;

/** Each is Infinity where no cgroup limits it. Node 20 knows nothing of a CPU quota. */
export function readCapacity(proc = '/proc/self'): Capacity {
  const folders = (controller: string) => withAncestors(ownCgroup(proc, controller));
  const unified = folders('');
  const cores = tightest([
    ...unified.map((folder) => ratio(numbersIn(folder, 'cpu.max'))),
    ...folders('cpu').map((folder) =>
      ratio(['cpu.cfs_quota_us', 'cpu.cfs_period_us'].flatMap((name) => numbersIn(folder, name))),
    ),
  ]);
  const bytes = tightest([
    ...unified.flatMap((folder) => numbersIn(folder, 'memory.max')),
    ...folders('memory').flatMap((folder) => numbersIn(folder, 'memory.limit_in_bytes')),
  ]);
  return { cores, memoryMb: bytes / 2 ** 20 };
}

/** One for each whole core, as far as the memory goes, and never none. `slotMb` is LUDUS_SLOT_MB. */
export function slotsThatFit(
  slotMb = String(SLOT_MB),
  { cores, memoryMb } = readCapacity(),
  machineCores = availableParallelism(),
): number {
  const byMemory = (memoryMb - RESERVED_MB) / parseCount('LUDUS_SLOT_MB', slotMb);
  return Math.max(1, Math.floor(Math.min(machineCores, cores, byMemory)));
}
