import { messageOf } from '@ludus/contracts';
import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { rmdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MachineError } from '../../machine-limits.ts';
import { ownName, sweep } from '../leftovers.ts';
import type { Bind } from './jail.ts';

interface Place {
  readonly folder: string;
  readonly version: 1 | 2;
}

/** For each job, a cgroup under which we may make our own. A machine may mix the two versions. */
export interface CgroupLayout {
  readonly cpu?: Place | undefined;
  readonly memory?: Place | undefined;
  readonly pids?: Place | undefined;
}

interface Limits {
  readonly memoryMb: number;
  readonly threads: number;
}

/** Where Docker shows a container its own counters, and so where the supervisor looks. */
const COUNTERS = {
  cpu: { 1: 'cpuacct/cpuacct.usage', 2: 'cpu.stat' },
  memory: { 1: 'memory/memory.oom_control', 2: 'memory.events' },
};
/** Version 1 counts no times at the limit, so its peak must show them. The first that is there. */
const PEAKS = ['memory/memory.memsw.max_usage_in_bytes', 'memory/memory.max_usage_in_bytes'];
/** As in metering.pl. */
const PEAK_SLACK_BYTES = 2 ** 20;
const REMOVE_TRIES = 200;
const MOVE_ROUNDS = 5;
/** In a delegated cgroup, the one below it that takes over its processes. */
const LEAF = 'main';
export const IN_DELEGATED_SCOPE = 'systemd-run --user --scope -p Delegate=yes';
const WITHOUT = 'LUDUS_CGROUP=off does without cgroups';

const read = (...steps: string[]) =>
  existsSync(path.join(...steps)) ? readFileSync(path.join(...steps), 'utf8') : '';

const hasEnded = (error: unknown) => (error as NodeJS.ErrnoException).code === 'ESRCH';

function isWritable(folder: string): boolean {
  try {
    for (const name of ['.', 'cgroup.procs']) accessSync(path.join(folder, name), constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** This process's cgroup for a v1 controller, or with '' in the v2 tree. */
export function ownCgroup(proc: string, controller: string): string | undefined {
  const memberships = read(proc, 'cgroup')
    .split('\n')
    .map((line) => /^\d+:([^:]*):(.*)/.exec(line) ?? []);
  const own = memberships.find(([, names]) => names?.split(',').includes(controller))?.[2];
  for (const line of read(proc, 'mountinfo').split('\n')) {
    const [, root = '', point = '', type, options] =
      /^\S+ \S+ \S+ (\S+) (\S+) .* - (\S+) \S+ (\S+)$/.exec(line) ?? [];
    const fits =
      controller === ''
        ? type === 'cgroup2'
        : type === 'cgroup' && options?.split(',').includes(controller);
    if (own === undefined || !fits) continue;
    const inside = path.relative(root, own);
    if (!inside.startsWith('..')) return path.join(point, inside);
  }
  return undefined;
}

const lists = (folder: string, file: string, controller: string) =>
  new RegExp(`\\b${controller}\\b`).test(read(folder, file));
const handsDown = (folder: string, controller: string) =>
  lists(folder, 'cgroup.subtree_control', controller);

function handDown(folder: string, controllers: readonly string[]): void {
  const change = controllers.map((controller) => `+${controller}`).join(' ');
  writeFileSync(path.join(folder, 'cgroup.subtree_control'), change, { flag: 'r+' });
}

function moveProcessesToLeaf(folder: string): void {
  mkdirSync(path.join(folder, LEAF), { recursive: true });
  // One that is still to be moved may fork, as an isolate host's bubblewrap does while it starts.
  for (let round = 0; round < MOVE_ROUNDS; round++) {
    for (const pid of read(folder, 'cgroup.procs').match(/\d+/g) ?? []) {
      try {
        writeFileSync(path.join(folder, LEAF, 'cgroup.procs'), pid);
      } catch (error) {
        if (!hasEnded(error)) throw error;
      }
    }
  }
}

/**
 * A delegated cgroup comes with its controllers available but off, and the kernel turns them on only
 * once it holds no processes. So those of our `own` move down a level, and keep their limits.
 */
function enableControllers(folder: string, own: boolean): boolean {
  const offered = ['memory', 'pids'].filter((name) => lists(folder, 'cgroup.controllers', name));
  if (!offered.includes('memory')) return false;
  try {
    // The machine's root has no such file, and may keep its processes.
    if (own && existsSync(path.join(folder, 'cgroup.type'))) moveProcessesToLeaf(folder);
    handDown(folder, offered);
    return true;
  } catch {
    return false;
  }
}

export function findCgroups(setting: string | undefined, proc = '/proc/self'): CgroupLayout {
  if (setting === 'off') return {};
  if (setting !== undefined && setting !== 'own') {
    handDown(setting, ['memory', 'pids']);
    const place = { folder: setting, version: 2 } as const;
    return { cpu: place, memory: place, pids: place };
  }
  const own = ownCgroup(proc, '');
  // In v2 a cgroup that holds processes hands no controllers down, so ours mostly go beside our own.
  const beside = own === undefined || setting === 'own' ? [] : [path.dirname(own)];
  const unified = (own === undefined ? [] : [own, ...beside]).filter(isWritable);
  const v2 = (folder: string | undefined) =>
    folder === undefined ? undefined : ({ folder, version: 2 } as const);
  const v1 = (controller: string) => {
    const folder = ownCgroup(proc, controller);
    return folder !== undefined && isWritable(folder)
      ? ({ folder, version: 1 } as const)
      : undefined;
  };
  // A process has one place in the v2 tree, so all that is done there is done in one folder.
  const folder =
    unified.find((each) => handsDown(each, 'memory')) ??
    unified.find((each) => enableControllers(each, each === own)) ??
    unified[0];
  const limiting = (controller: string) =>
    folder !== undefined && handsDown(folder, controller) ? v2(folder) : v1(controller);
  return { cpu: v2(folder) ?? v1('cpuacct'), memory: limiting('memory'), pids: limiting('pids') };
}

const foldersOf = ({ cpu, memory, pids }: CgroupLayout) => [
  ...new Set([cpu, memory, pids].flatMap((place) => place?.folder ?? [])),
];

export async function sweepCgroups(layout: CgroupLayout): Promise<void> {
  await Promise.all(foldersOf(layout).map((folder) => sweep(folder, rmdir)));
}

/** One cell's cgroup, in each hierarchy that the layout uses. */
export class Cgroup {
  /** Set by `create`. A cgroup that cannot limit swap holds memory only on a machine that has none. */
  holdsMemory = false;
  private readonly name = ownName();
  private limitBytes = 0;

  constructor(private readonly layout: CgroupLayout) {}

  get counters(): Bind[] {
    const { cpu, memory } = this.layout;
    return [
      ...(cpu ? [this.counter(cpu, COUNTERS.cpu[cpu.version])] : []),
      ...(memory ? [this.counter(memory, COUNTERS.memory[memory.version])] : []),
      ...(this.peak ? [this.peak] : []),
    ];
  }

  private get peak(): Bind | undefined {
    const { memory } = this.layout;
    if (memory?.version !== 1) return undefined;
    return PEAKS.map((name) => this.counter(memory, name)).find(({ source }) => existsSync(source));
  }

  create(limits: Limits): void {
    try {
      this.makeFolders(limits);
    } catch (error) {
      throw new MachineError(`bubblewrap cannot make a cgroup: ${messageOf(error)}. ${WITHOUT}`);
    }
  }

  limitThreads(threads: number): void {
    const { pids } = this.layout;
    if (pids) writeFileSync(this.file(pids.folder, 'pids.max'), String(threads));
  }

  private makeFolders({ memoryMb, threads }: Limits): void {
    const { memory } = this.layout;
    for (const folder of foldersOf(this.layout)) mkdirSync(this.file(folder, '.'), { mode: 0o755 });
    this.limitThreads(threads);
    if (!memory) return;
    const bytes = String((this.limitBytes = memoryMb * 2 ** 20));
    const [limit, swap, swapLimit] =
      memory.version === 2
        ? ['memory.max', 'memory.swap.max', '0']
        : ['memory.limit_in_bytes', 'memory.memsw.limit_in_bytes', bytes];
    writeFileSync(this.file(memory.folder, limit), bytes);
    // Only a kernel that accounts for swap has the file.
    const limitsSwap = existsSync(this.file(memory.folder, swap));
    if (limitsSwap) writeFileSync(this.file(memory.folder, swap), swapLimit);
    this.holdsMemory = limitsSwap || !/^\//m.test(read('/proc/swaps'));
  }

  /** Not synchronous: the kernel takes some milliseconds over it. */
  async admit(pid: number): Promise<void> {
    const enter = async (folder: string) => {
      try {
        await writeFile(this.file(folder, 'cgroup.procs'), String(pid));
      } catch (error) {
        // It has ended already, and its own words say why.
        if (hasEnded(error)) return;
        // In v2 a move takes the right to write to the nearest cgroup above both its ends.
        throw new MachineError(
          `bubblewrap cannot move a sandbox into a cgroup under ${folder}: ${messageOf(error)}. Ludus must itself run inside the delegated cgroup, which a login over SSH does not: start it with "${IN_DELEGATED_SCOPE}". ${WITHOUT}`,
        );
      }
    };
    await Promise.all(foldersOf(this.layout).map(enter));
  }

  /** At its own limit. The count of kills includes those for which the whole machine had too little. */
  ranOutOfMemory(): boolean {
    const { peak } = this;
    const events = this.counters.map(({ source }) => read(source)).join('');
    const atLimit = peak
      ? Number(read(peak.source)) > this.limitBytes - PEAK_SLACK_BYTES
      : /^oom [1-9]/m.test(events);
    return atLimit && /^oom_kill [1-9]/m.test(events);
  }

  /** What is still busy after that is left to a later sweep. */
  async remove(): Promise<void> {
    for (const folder of foldersOf(this.layout).map((each) => this.file(each, '.'))) {
      for (let tries = 0; tries < REMOVE_TRIES && existsSync(folder); tries++)
        await rmdir(folder).catch(() => sleep(10));
    }
  }

  private counter({ folder }: Place, name: string): Bind {
    return { source: this.file(folder, path.basename(name)), target: `/sys/fs/cgroup/${name}` };
  }

  private file(folder: string, name: string): string {
    return path.join(folder, this.name, name);
  }
}
