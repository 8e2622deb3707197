// A machine has one layout, so the others are tried on a tree of plain files.

import { tempFolder, writeFiles } from '#test/files.ts';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { Cgroup, findCgroups } from './cgroups.ts';

function machine(cgroup, mounts, files) {
  const root = tempFolder(files);
  const mountinfo = mounts.map(
    ([inside, folder, rest]) => `30 20 0:26 ${inside} ${root}/${folder} rw shared:4 - ${rest}\n`,
  );
  const proc = tempFolder({ cgroup, mountinfo: mountinfo.join('') });
  return { root, find: (setting) => findCgroups(setting, proc) };
}

const desktop = () =>
  machine('0::/app.slice/terminal.scope\n', [['/', 'fs', 'cgroup2 cgroup2 rw']], {
    'fs/app.slice/cgroup.procs': '',
    'fs/app.slice/cgroup.subtree_control': 'memory pids\n',
    'fs/app.slice/terminal.scope/cgroup.procs': '',
    'fs/app.slice/terminal.scope/cgroup.subtree_control': '\n',
  });

it('under v2 makes a cgroup beside its own, with the limits and the counters', async () => {
  const { root, find } = desktop();
  const cgroup = new Cgroup(find());
  cgroup.create({ memoryMb: 3, threads: 7 });
  await cgroup.admit(1234);

  const slice = path.join(root, 'fs/app.slice');
  const made = path.join(
    slice,
    readdirSync(slice).find((name) => name.startsWith('ludus-')),
  );
  const written = readdirSync(made).map((name) => [
    name,
    readFileSync(path.join(made, name), 'utf8'),
  ]);
  expect(Object.fromEntries(written)).toEqual({
    'cgroup.procs': '1234',
    'memory.max': '3145728',
    'pids.max': '7',
  });
  expect(cgroup.counters.map(({ target }) => target)).toEqual([
    '/sys/fs/cgroup/cpu.stat',
    '/sys/fs/cgroup/memory.events',
  ]);
  expect(cgroup.ranOutOfMemory()).toBe(false);
  writeFiles(made, { 'memory.events': 'max 9\noom 1\noom_kill 1\n' });
  expect(cgroup.ranOutOfMemory()).toBe(true);
});

it('under v1 finds each controller, also where a container sees only its own part', () => {
  const { root, find } = machine(
    '3:cpu,cpuacct:/docker/1\n2:memory:/docker/1\n1:pids:/docker/1\n',
    [
      ['/docker/1', 'cpu', 'cgroup cgroup rw,cpu,cpuacct'],
      ['/', 'memory', 'cgroup cgroup rw,memory'],
    ],
    { 'cpu/cgroup.procs': '', 'memory/docker/1/cgroup.procs': '' },
  );
  expect(find()).toEqual({
    cpu: { folder: `${root}/cpu`, version: 1 },
    memory: { folder: `${root}/memory/docker/1`, version: 1 },
  });
});

it('only counts CPU time in a v2 cgroup that hands no controllers down', () => {
  const { root, find } = machine('0::/\n', [['/', 'fs', 'cgroup2 cgroup2 rw']], {
    'fs/cgroup.procs': '',
  });
  expect(find()).toEqual({ cpu: { folder: `${root}/fs`, version: 2 } });
});

it('takes the cgroup that the setting names, or none', () => {
  const { root, find } = desktop();
  const folder = `${root}/fs/app.slice/terminal.scope`;
  expect(find(folder).memory).toEqual({ folder, version: 2 });
  expect(readFileSync(`${folder}/cgroup.subtree_control`, 'utf8')).toBe('+memory +pids');
  expect(find('off')).toEqual({});
  expect(() => find(root)).toThrow('ENOENT');
});
