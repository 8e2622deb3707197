// A machine has one layout, so the others are tried on a tree of plain files.

import { tempFolder, writeFiles } from '#test/files.ts';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { ownName } from '../leftovers.ts';
import { Cgroup, findCgroups, sweepCgroups } from './cgroups.ts';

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

it('stays under its own cgroup if the setting says so', () => {
  const { root, find } = desktop();
  const folder = `${root}/fs/app.slice/terminal.scope`;
  writeFiles(folder, { 'cgroup.controllers': 'cpu memory pids\n' });
  const place = { folder, version: 2 };
  expect(find('own')).toEqual({ cpu: place, memory: place, pids: place });
});

it('takes the cgroup that the setting names, or none', () => {
  const { root, find } = desktop();
  const folder = `${root}/fs/app.slice/terminal.scope`;
  expect(find(folder).memory).toEqual({ folder, version: 2 });
  expect(readFileSync(`${folder}/cgroup.subtree_control`, 'utf8')).toBe('+memory +pids');
  expect(find('off')).toEqual({});
  expect(() => find(root)).toThrow('ENOENT');
});

const delegated = (own) =>
  machine(`0::/system.slice/${own}\n`, [['/', 'fs', 'cgroup2 cgroup2 rw']], {
    'fs/system.slice/ludus.service/cgroup.type': 'domain\n',
    'fs/system.slice/ludus.service/cgroup.controllers': 'cpu memory pids\n',
    'fs/system.slice/ludus.service/cgroup.subtree_control': '',
  });

it.each([
  ['Delegate=yes', 'ludus.service', { 'cgroup.procs': '77\n' }, 'main'],
  [
    'DelegateSubgroup=own',
    'ludus.service/own',
    { 'cgroup.procs': '', 'own/cgroup.procs': '77', 'own/cgroup.controllers': '' },
    'own',
  ],
])('enables the controllers under %s, and runs a level below', (_, own, files, leaf) => {
  const { root, find } = delegated(own);
  const folder = `${root}/fs/system.slice/ludus.service`;
  writeFiles(folder, files);
  const place = { folder, version: 2 };
  expect(find()).toEqual({ cpu: place, memory: place, pids: place });
  expect(readFileSync(`${folder}/cgroup.subtree_control`, 'utf8')).toBe('+memory +pids');
  expect(readFileSync(`${folder}/${leaf}/cgroup.procs`, 'utf8')).toBe('77');
});

it('says how to get into a delegated cgroup that it cannot move a sandbox to', async () => {
  const { root, find } = desktop();
  const cgroup = new Cgroup(find());
  cgroup.create({ memoryMb: 3, threads: 7 });
  rmSync(`${root}/fs/app.slice`, { recursive: true });
  await expect(cgroup.admit(1234)).rejects.toThrow(/over SSH.*systemd-run --user --scope/);
});

it("removes a dead process's cgroups, and leaves those of a living one", async () => {
  const folder = tempFolder();
  const living = ownName();
  const ofDead = () => ownName().replace(`-${process.pid}-`, `-${spawnSync('true').pid}-`);
  for (const name of [living, ofDead(), ofDead()]) mkdirSync(path.join(folder, name));
  await sweepCgroups({ pids: { folder, version: 2 } });
  expect(readdirSync(folder)).toEqual([living]);
});
