import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { requireInherited } from './machine-limits.ts';

const NEEDS = { dataMb: 1000, fileMb: 64, cpuSeconds: 100, openFiles: 1024 };
const onLinux = it.runIf(process.platform === 'linux');
const under = (limit) =>
  String(execFileSync('bash', ['-c', `ulimit ${limit}; cat /proc/self/limits`]));

onLinux.each([
  ['-v 2048000', 'address space to 2,000 MB (ulimit -v), and bots may need 9,192 MB'],
  ['-d 512000', 'data size to 500 MB'],
  ['-S -s 1024', 'stack size to 1 MB'],
  ['-f 10240', 'file size to 10 MB'],
  ['-t 99', 'cpu time to 99 s'],
  ['-n 1000', 'open files to 1,000 (ulimit -n)'],
])('names ulimit %s as too low', (limit, words) => {
  expect(() => requireInherited(under(limit), NEEDS)).toThrow(words);
});

onLinux.each(['-v 10000000', '-t 100', '-S -n 256'])('accepts ulimit %s', (limit) => {
  expect(() => requireInherited(under(limit), NEEDS)).not.toThrow();
});
