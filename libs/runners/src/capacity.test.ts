// On trees of plain files. `npm run test:deploy` tries real containers.

import { tempFolder } from '#test/files.ts';
import { expect, it } from 'vitest';
import { readCapacity, slotsThatFit } from './capacity.ts';

const GB = 2 ** 30;

function capacityOf(cgroup, mounts, files) {
  const folders = Object.keys(files).map((name) => [name.replace(/[^/]+$/, 'cgroup.procs'), '']);
  const root = tempFolder({ ...Object.fromEntries(folders), ...files });
  const mountinfo = mounts.map(
    ([inside, folder, rest]) => `30 20 0:26 ${inside} ${root}/${folder} rw - ${rest}\n`,
  );
  return readCapacity(tempFolder({ cgroup, mountinfo: mountinfo.join('') }));
}

const V2 = [['/', 'fs', 'cgroup2 cgroup2 rw']];
const V1 = [
  ['/docker/a', 'cpu', 'cgroup cgroup rw,cpu,cpuacct'],
  ['/docker/a', 'memory', 'cgroup cgroup rw,memory'],
];

it('reads the limits of a container under cgroup v2', () => {
  const files = { 'fs/cpu.max': '250000 100000\n', 'fs/memory.max': `${2 * GB}\n` };
  expect(capacityOf('0::/\n', V2, files)).toEqual({ cores: 2.5, memoryMb: 2048 });
});

it("takes a pod's limit where it is tighter than the container's", () => {
  const files = {
    'fs/pod/cpu.max': '300000 100000\n',
    'fs/pod/memory.max': `${GB}\n`,
    'fs/pod/worker/cpu.max': 'max 100000\n',
    'fs/pod/worker/memory.max': `${4 * GB}\n`,
  };
  expect(capacityOf('0::/pod/worker\n', V2, files)).toEqual({ cores: 3, memoryMb: 1024 });
});

it.each([
  ['50000', 0.5],
  ['-1', Infinity],
])('reads a quota of %s under cgroup v1', (quota, cores) => {
  const files = {
    'cpu/cpu.cfs_quota_us': `${quota}\n`,
    'cpu/cpu.cfs_period_us': '100000\n',
    'memory/memory.limit_in_bytes': `${GB}\n`,
  };
  const cgroup = '4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n';
  expect(capacityOf(cgroup, V1, files)).toEqual({ cores, memoryMb: 1024 });
});

it('finds no limit where there are no cgroups', () => {
  expect(readCapacity(tempFolder())).toEqual({ cores: Infinity, memoryMb: Infinity });
});

it.each([
  [Infinity, Infinity, undefined, 64],
  [2.5, Infinity, undefined, 2],
  [0.5, Infinity, undefined, 1],
  [8, 1280, undefined, 2],
  [8, 1279, undefined, 1],
  [8, 128, undefined, 1],
  [8, 4096, '1280', 3],
])('on 64 cores gives %d cores and %d MB, at %s MB a slot, %d', (cores, memoryMb, each, slots) => {
  expect(slotsThatFit(each, { cores, memoryMb }, 64)).toBe(slots);
});

it.each(['0', '1Gi', '-5'])('refuses LUDUS_SLOT_MB=%s', (text) => {
  expect(() => slotsThatFit(text)).toThrow('LUDUS_SLOT_MB must be a whole number');
});
