import { readFileSync } from 'node:fs';

/** Linux gives a process's CPU time in hundredths of a second (USER_HZ). */
const TICKS_PER_SECOND = 100;

/** What the packer's two threads share: esbuild's process id, and the limits of the upload in hand. */
export const SLOTS = { esbuild: 0, limitMb: 1, limitCpuMs: 2 } as const;

function usageOfChild(pid: number) {
  try {
    const [, kilobytes = 0] =
      /^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [user, system] = stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11);
    return {
      residentMb: Number(kilobytes) / 1024,
      cpuMs: (1000 * (Number(user) + Number(system))) / TICKS_PER_SECOND,
    };
  } catch {
    // It has ended, or this is not Linux.
    return undefined;
  }
}

/** Of the packer and its esbuild together. */
export function measureUsage(shared: Int32Array): { residentMb: number; cpuMs: number } {
  const pid = Atomics.load(shared, SLOTS.esbuild);
  const child = pid === 0 ? undefined : usageOfChild(pid);
  const { user, system } = process.cpuUsage();
  return {
    residentMb: process.memoryUsage.rss() / 2 ** 20 + (child?.residentMb ?? 0),
    cpuMs: (user + system) / 1000 + (child?.cpuMs ?? 0),
  };
}
