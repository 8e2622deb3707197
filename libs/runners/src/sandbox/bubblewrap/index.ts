import { ServiceError, messageOf } from '@ludus/contracts';
import { killWithGroup } from '@ludus/programs';
import { execFile } from 'node:child_process';
import { chmod, chown, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { promisify } from 'node:util';
import which from 'which';
import { MachineError } from '../../machine-limits.ts';
import { makeCellFolder, removeFolder, sweepCellFolders } from '../cell-folder.ts';
import { HostToolchains } from '../host-toolchains.ts';
import {
  BOT_FOLDER,
  SANDBOX_USER,
  SCRATCH_FOLDER,
  SHARED_MEMORY_MB,
  cellOf,
  type Cell,
  type CellSpec,
  type Found,
  type Lack,
  type Sandbox,
} from '../sandbox.ts';
import type { SandboxSettings } from '../settings.ts';
import { Supervisor, UnheldLimits } from '../supervisor.ts';
import { adviceOn } from './advice.ts';
import {
  Cgroup,
  IN_DELEGATED_SCOPE,
  findCgroups,
  sweepCgroups,
  type CgroupLayout,
} from './cgroups.ts';
import { inPlace, isRoot, jail } from './jail.ts';
import { planTmpfs } from './tmpfs.ts';

const HOSTS = '127.0.0.1 localhost ludus\n';
const GET_CGROUPS = `Give Ludus cgroups (run it as root, or under "${IN_DELEGATED_SCOPE}"), or use Docker`;
const TRIAL = {
  language: 'executable',
  files: [],
  mirror: [],
  memoryMb: 64,
  threads: 8,
  scratchMb: 1,
  logKb: 0,
  cpuSeconds: 0,
} as const;

interface Bwrap {
  readonly file: string;
  readonly version: string;
  readonly hasSizeOption: boolean;
}

function describeLimits({ cpu, memory, pids }: CgroupLayout, traces: boolean): string {
  const by = (place: CgroupLayout['cpu'], otherwise: string) =>
    place ? `cgroup v${place.version}` : otherwise;
  const watch = traces ? 'ptrace and /proc' : '/proc, which a bot can evade';
  return `namespaces, seccomp; CPU time by ${by(cpu, watch)}, memory by ${by(memory, watch)}, threads by ${by(pids, 'rlimit')}`;
}

/** Before Linux 5.14 the rlimit counts all of the user's processes, in every sandbox and outside. */
function gapInThreads({ pids }: CgroupLayout): string | undefined {
  const [major = 0, minor = 0] = release().split('.').map(Number);
  return pids || major * 1000 + minor >= 5014
    ? undefined
    : 'the limit on threads cannot be held: there is no cgroup for it, and an rlimit needs Linux 5.14';
}

class Bubblewrap implements Sandbox {
  readonly name = 'bubblewrap';
  readonly description: string;
  readonly gap: string | undefined;
  private readonly toolchains = new HostToolchains();

  constructor(
    private readonly bwrap: Bwrap,
    private readonly layout: CgroupLayout,
    unheld?: UnheldLimits,
  ) {
    const gap = unheld?.message ?? gapInThreads(layout);
    this.gap = gap && `${gap}. ${GET_CGROUPS}`;
    this.description = `${bwrap.version}: ${describeLimits(layout, unheld === undefined)}`;
  }

  lacks(language: CellSpec['language']): Promise<Lack | undefined> {
    return this.toolchains.lacks(language);
  }

  async prepare(language: CellSpec['language']): Promise<string> {
    return (await this.toolchains.get(language)).stamp;
  }

  async open(spec: CellSpec): Promise<Cell> {
    const toolchain = await this.toolchains.get(spec.language);
    const { root, bot } = await makeCellFolder(spec.files);
    const cgroup = new Cgroup(this.layout);
    const cleanUp = async () => {
      const outOfMemory = cgroup.ranOutOfMemory();
      await Promise.all([cgroup.remove(), removeFolder(root)]);
      return outOfMemory;
    };
    let cell: Cell | undefined;
    try {
      if (isRoot()) await chown(root, 0, SANDBOX_USER).then(() => chmod(root, 0o710));
      const hosts = { source: `${root}/hosts`, target: '/etc/hosts' };
      if (spec.serves) await writeFile(hosts.source, HOSTS).then(() => chmod(hosts.source, 0o644));
      cgroup.create(spec);
      const mounts = [
        { folder: SCRATCH_FOLDER, mb: spec.scratchMb },
        { folder: '/dev/shm', mb: SHARED_MEMORY_MB },
      ];
      const { options, launcher } = planTmpfs(mounts, this.bwrap.hasSizeOption);
      const jailed = jail(this.bwrap.file, {
        binds: [
          ...toolchain.folders.map(inPlace),
          ...cgroup.counters,
          ...(spec.serves ? [hosts] : []),
          { source: bot, target: BOT_FOLDER },
        ],
        options: ['--as-pid-1', ...options],
        launcher,
        environment: { PATH: toolchain.path },
        command: spec.command,
        pipes: 3,
      });
      const { child } = jailed;
      cell = cellOf(child, () => killWithGroup(child), cleanUp);
      // The shell between the two bubblewraps is none of the bot's threads.
      if (jailed.staged) cgroup.limitThreads(spec.threads + 1);
      if (child.pid !== undefined) await cgroup.admit(child.pid);
      jailed.release();
    } catch (error) {
      await (cell ? cell.close() : cleanUp());
      if (error instanceof MachineError) throw error;
      throw new ServiceError(`bubblewrap cannot start a sandbox: ${messageOf(error)}`);
    }
    return {
      ...cell,
      unlimited: [
        ...(cgroup.holdsMemory ? [] : (['memory'] as const)),
        ...(this.layout.pids ? [] : (['threads'] as const)),
      ],
    };
  }
}

async function inspectBwrap(file: string): Promise<Bwrap> {
  const ask = async (option: string) => (await promisify(execFile)(file, [option])).stdout;
  const [version, help] = await Promise.all([ask('--version'), ask('--help')]);
  return { file, version: version.trim(), hasSizeOption: help.includes('--size') };
}

export async function findBubblewrap({ cgroup }: SandboxSettings): Promise<Found> {
  if (process.platform !== 'linux') return { problem: 'bubblewrap runs only on Linux' };
  const file = await which('bwrap', { nothrow: true });
  if (file === null)
    return { problem: 'bubblewrap is not installed (on Debian or Ubuntu: apt install bubblewrap)' };
  let layout: CgroupLayout;
  try {
    layout = findCgroups(cgroup);
  } catch (error) {
    return {
      problem: `bubblewrap cannot use the cgroup that LUDUS_CGROUP names: ${messageOf(error)}`,
    };
  }
  try {
    const [bwrap] = await Promise.all([
      inspectBwrap(file),
      sweepCellFolders(),
      sweepCgroups(layout),
    ]);
    const tryOut = async (unheld?: UnheldLimits) => {
      const sandbox = new Bubblewrap(bwrap, layout, unheld);
      await (await Supervisor.open(sandbox, TRIAL)).close();
      return sandbox;
    };
    return await tryOut().catch((error: unknown) => {
      if (error instanceof UnheldLimits) return tryOut(error);
      throw error;
    });
  } catch (error) {
    if (error instanceof MachineError) return { problem: error.message };
    const complaint = messageOf(error);
    return { problem: `${complaint.replace(/\.$/, '')}. ${adviceOn(complaint, file)}` };
  }
}
