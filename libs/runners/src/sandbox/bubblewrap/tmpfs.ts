import { machine } from 'node:os';
import { MachineError } from '../../machine-limits.ts';
import { syscallsOf } from '../seccomp.ts';
import type { JailSpec } from './jail.ts';
import MOUNT_TMPFS from './tmpfs.pl?raw';

/** Every Linux has this folder, and nothing is bound from it: a sandbox gets terminals of its own. */
const MOUNT_POINT = '/dev/pts';

interface Tmpfs {
  readonly folder: string;
  readonly mb: number;
}

type TmpfsPlan = Pick<JailSpec, 'options' | 'launcher'>;

const bytesOf = ({ mb }: Tmpfs) => String(mb * 2 ** 20);

/**
 * Bubblewrap can limit the size of a tmpfs only since 0.7, and Ubuntu 22.04 has 0.6.1. For an older
 * one, tmpfs.pl mounts them just before it starts, and it binds them.
 */
export function planTmpfs(mounts: readonly Tmpfs[], hasSizeOption: boolean): TmpfsPlan {
  if (hasSizeOption) {
    const optionsFor = (mount: Tmpfs) => [
      ...['--size', bytesOf(mount)],
      ...['--perms', '1777', '--tmpfs', mount.folder],
    ];
    return { options: mounts.flatMap(optionsFor) };
  }
  const numbers = syscallsOf(machine())?.numbers;
  if (!numbers) throw new MachineError(`there is no seccomp filter for ${machine()}`);
  const calls = [numbers.unshare, numbers.mount].map(String);
  return {
    options: mounts.flatMap(({ folder }, index) => ['--bind', `${MOUNT_POINT}/${index}`, folder]),
    launcher: ['perl', '-e', MOUNT_TMPFS, ...calls, MOUNT_POINT, mounts.map(bytesOf).join()],
  };
}
